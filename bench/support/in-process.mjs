import { fileURLToPath } from 'node:url';
import { run } from '../../scripts/process.mjs';

const JOBS = fileURLToPath(new URL('jobs.mjs', import.meta.url));

/** Runs one of `jobs.mjs` in a new process, whose peak memory is then that of the job. */
export const inProcess = (job, path) =>
  JSON.parse(run(process.execPath, [JOBS, job, path], { stdio: 'pipe' }));
