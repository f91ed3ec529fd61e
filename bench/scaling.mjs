import { pytorch, READERS } from './support/formats.mjs';
import { inProcess } from './support/in-process.mjs';
import { rounded } from './support/measure.mjs';
import { trainingTrace } from './support/traces.mjs';

export const title =
  'Ten times the input: processor time and added peak memory at the larger size, and their growth';

const COMPARED_LAUNCHES = 8000;
const ANALYSED_MEGABYTES = 20;

async function growth(job, [count, make], files) {
  const costOf = async (count) => inProcess(job, files.write('input', await make(count)));
  const [small, large] = [await costOf(count), await costOf(10 * count)];
  return {
    records: large.count,
    ms: rounded(large.ms),
    'time ×': rounded(large.ms / small.ms),
    MB: rounded(large.mb),
    'memory ×': rounded(large.mb / small.mb),
  };
}

export async function measure({ files }) {
  const rows = {};
  for (const [name, input] of Object.entries(READERS)) rows[name] = await growth('read', input, files);
  const training = (megabytes) => Buffer.concat([...trainingTrace(megabytes)]);
  rows['all answers about a run'] = await growth('analyse', [ANALYSED_MEGABYTES, training], files);
  return { ...rows, comparison: await growth('compare', [COMPARED_LAUNCHES, pytorch], files) };
}
