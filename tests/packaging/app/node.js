import { createReadStream } from 'node:fs';
import { openProfile } from 'warplens';

const profile = await openProfile(createReadStream(process.argv[2]));
console.log(profile.kernels()[0].name);
