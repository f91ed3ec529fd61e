// Linux only. Without --rank-trace, the trace is a made-up one.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { CLI } from '../tests/support/command.mjs';
import { FIXTURES } from '../tests/support/fixtures.mjs';
import { rounded, timed } from './support/measure.mjs';

export const title = 'warplens report --json on many ranks, made from one gzipped trace';

const RANKS = 1024;
/** Prints the peak memory and the processor time of the whole process, with its threads. */
const USAGE = `import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));`;

/** Gzip files may be joined, so only the start of each, with its rank, is compressed anew. */
function writeRanks(trace, files) {
  const text = gunzipSync(trace).toString();
  const { 0: info, index } = text.match(/"distributedInfo":\s*\{[^}]*?"world_size":\s*\d+/);
  const [head, rest] = [text.slice(0, index), gzipSync(text.slice(index + info.length))];
  return Array.from({ length: RANKS }, (_, rank) => {
    const own = `${head}"distributedInfo": {"rank": ${rank}, "world_size": ${RANKS}`;
    return files.write(`rank-${rank}.json.gz`, Buffer.concat([gzipSync(own), rest]));
  });
}

export async function measure({ 'rank-trace': path, files }) {
  const paths = writeRanks(
    path ? readFileSync(path) : FIXTURES['made-up-training-rank0.pt.trace.json.gz'],
    files,
  );
  const node = [process.execPath, '--import', files.write('usage.mjs', USAGE), CLI];

  async function report(cores, ...args) {
    let result;
    const command = ['--cpu-list', `0-${cores - 1}`, ...node, 'report', ...args];
    const ms = await timed(
      async () => (result = await promisify(execFile)('taskset', command, { maxBuffer: Infinity })),
    );
    return { ms, text: result.stdout, ...JSON.parse(result.stderr) };
  }

  const rows = [];
  for (const [ranks, cores] of [
    [RANKS / 4, 1],
    [RANKS / 4, 2],
    [RANKS, 2],
  ]) {
    const { ms, text, maxRSS, userCPUTime, systemCPUTime } = await report(
      cores,
      '--json',
      ...paths.slice(0, ranks),
    );
    const markdown = await report(cores, '--markdown', files.write('report.json', text));
    rows.push({
      ranks: JSON.parse(text).summary.devices.length,
      cores,
      seconds: rounded(ms / 1e3),
      'processor seconds': rounded((userCPUTime + systemCPUTime) / 1e6),
      'peak MB': rounded((maxRSS * 1024) / 1e6),
      'report MB': rounded(Buffer.byteLength(text) / 1e6),
      'Markdown characters': markdown.text.length,
    });
  }
  return rows;
}
