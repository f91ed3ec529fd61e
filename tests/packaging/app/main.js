import { occupancy } from 'warplens/calculator';
import { openProfile } from 'warplens';
import { mountViewer } from 'warplens/viewer';

if (occupancy({ arch: 'sm_90', blockSize: 1024 }).activeBlocks !== 2) throw new Error('Wrong occupancy');

const viewer = mountViewer(document.querySelector('div'));
const input = document.querySelector('input');
input.onchange = async () => {
  const profile = await openProfile(input.files[0]);
  document.querySelector('output').value = profile.kernels()[0].name;
  await viewer.open(input.files[0]);
};
input.disabled = false;
