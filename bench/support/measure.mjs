import { readFileSync } from 'node:fs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const rounded = (value) => Number(value.toPrecision(3));

export async function timed(job) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

/** The median milliseconds of each job. They take turns, so that a busy spell of the machine hits all alike. */
export async function race(jobs, runs = 5) {
  const times = jobs.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, job] of jobs.entries()) times[index].push(await timed(job));
  }
  return times.map(median);
}

/** Returns a function that gives whole numbers below its argument, the same ones in every run. */
export function seededRandom() {
  let state = 1;
  return (limit) => Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * limit);
}

/** Linux only. */
export const peakMbOf = (pid) =>
  (/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] * 1024) / 1e6;
