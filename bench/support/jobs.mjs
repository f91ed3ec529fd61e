// The jobs that `inProcess` runs. Usage: jobs.mjs JOB FILE
import { createReadStream } from 'node:fs';
import { compare, openProfile } from 'warplens';
import { peakMbOf, timed } from './measure.mjs';

const FEWEST_RUNS = 3;
const LEAST_MS = 1000;
const CANCEL_AFTER_MS = 500;

const open = (path, options) => openProfile(createReadStream(path, { highWaterMark: 1 << 20 }), options);
// On Linux, `maxRSS` starts at the parent's.
const peakMb = () =>
  process.platform === 'linux' ? peakMbOf('self') : (process.resourceUsage().maxRSS * 1024) / 1e6;

/** The least processor time of a few runs, as the first ones also compile; and the memory that the first one adds. */
async function cost(job) {
  const before = peakMb();
  const runs = [];
  while (runs.length < FEWEST_RUNS || runs.reduce((sum, { ms }) => sum + ms, 0) < LEAST_MS) {
    const start = process.cpuUsage();
    const count = await job();
    const { user, system } = process.cpuUsage(start);
    runs.push({ count, ms: (user + system) / 1000, mb: peakMb() - before });
  }
  return { ...runs[0], ms: Math.min(...runs.map(({ ms }) => ms)) };
}

async function library(path, device) {
  let [reports, kernels] = [0, 0];
  const ms = await timed(async () => {
    const profile = await open(path, { device, onProgress: () => reports++ });
    profile.report({ kernels: { limit: 50 } });
    kernels = profile.summary().kernelCount;
  });
  return { ms, mb: peakMb(), reports, kernels };
}

const JOBS = {
  library,
  oneTarget: (path) => library(path, 'sm_90'),

  read: (path) =>
    cost(async () => {
      const profile = await open(path);
      profile.kernels({ limit: 50 });
      const { recordCount, kernelCount } = profile.summary();
      profile.free();
      return recordCount || kernelCount;
    }),

  analyse: (path) =>
    cost(async () => {
      const profile = await open(path);
      profile.report({ format: 'json' });
      profile.callTree();
      const { recordCount } = profile.summary();
      profile.free();
      return recordCount;
    }),

  async compare(path) {
    const [base, next] = [await open(path), await open(path)];
    return cost(() => compare(base, next).unchanged.length);
  },

  async database(path) {
    let launches;
    const ms = await timed(async () => {
      const profile = await open(path);
      profile.kernels();
      launches = profile.summary().launchCount;
    });
    return { ms, mb: peakMb(), launches };
  },

  async huge(path) {
    let reports = 0;
    const ms = await timed(async () => {
      const profile = await open(path, { onProgress: () => reports++ });
      profile.kernels();
      profile.free();
    });
    const mb = peakMb();
    const signal = AbortSignal.timeout(CANCEL_AFTER_MS);
    const cancelled = () =>
      open(path, { signal }).then(
        () => Promise.reject(new Error('The signal was ignored.')),
        (error) => error === signal.reason || Promise.reject(error),
      );
    return { ms, mb, reports, cancelMs: (await timed(cancelled)) - CANCEL_AFTER_MS };
  },
};

const [job, path] = process.argv.slice(2);
console.log(JSON.stringify(await JOBS[job](path)));
