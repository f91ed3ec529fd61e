import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/process.mjs';
import { NVVP, RPD } from './databases.mjs';
import { FILES } from './formats.mjs';
import { databaseOf, EXPORT, launches } from './nsys.mjs';
import { ROCPD } from './rocpd.mjs';

const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(join(ROOT, folder)).map((name) => [name, readFileSync(join(ROOT, folder, name))]),
  );

/** Every made-up profile, by file name: also the samples, the stored reports and the databases. */
export const FIXTURES = {
  ...FILES,
  ...filesIn('www/public/samples'),
  ...filesIn('tests/fixtures/stored'),
  'nsys.sqlite': databaseOf(EXPORT + launches(3, 1000)),
  'rocpd.db': databaseOf(ROCPD),
  'nvprof.nvvp': databaseOf(NVVP),
  'trace.rpd': databaseOf(RPD),
};
