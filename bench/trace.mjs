// A PyTorch trace to its kernel table, beside JSON.parse of the same bytes. Usage: pytorch.mjs [TRACE.json]
import { readFileSync } from 'node:fs';
import { openProfile } from 'warplens';
import { launch, trace } from '../tests/support/pytorch.mjs';
import { median } from './median.mjs';

const RUNS = 5;

/** About 200 MB, with several operators and flow events for each kernel, as real traces have. */
function madeUpTrace() {
  const step = (_, index) => {
    const [operator, call, kernel] = launch({
      name: `void made_up::kernel_${index % 50}<float>(float*)`,
      ts: 4e12 + index * 50.125,
      dur: 9.5,
    });
    const flow = { ph: 'f', id: index, pid: 0, tid: 7, ts: kernel.ts, cat: 'ac2g', name: 'ac2g', bp: 'e' };
    return [...Array(5).fill(operator), call, kernel, ...Array(4).fill(flow)];
  };
  return trace(Array.from({ length: 136_000 }, step));
}

async function timed(job) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

const bytes = process.argv[2] ? readFileSync(process.argv[2]) : madeUpTrace();
const [ours, theirs] = [[], []];
while (ours.length < RUNS) {
  ours.push(
    await timed(async () => {
      const profile = await openProfile(bytes);
      profile.kernels();
      profile.free();
    }),
  );
  theirs.push(await timed(() => JSON.parse(bytes.toString())));
}
const [table, parse] = [ours, theirs].map(median);
console.log(
  `${(bytes.length / 1e6).toFixed(0)} MB: table ${table.toFixed(0)} ms, JSON.parse ${parse.toFixed(0)} ms, ${(parse / table).toFixed(1)}×`,
);
