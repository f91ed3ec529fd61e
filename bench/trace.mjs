import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { openProfile } from 'warplens';
import { race, rounded } from './support/measure.mjs';
import { denseTrace, trainingTrace } from './support/traces.mjs';

export const title = 'A PyTorch trace to its kernel table in Node, in ms';

const MEGABYTES = 200;

async function toTable(bytes) {
  const profile = await openProfile(bytes);
  profile.kernels();
  profile.free();
}

async function compare(bytes) {
  const gzipped = gzipSync(bytes);
  const [table, parse] = await race([() => toTable(bytes), () => JSON.parse(bytes.toString())]);
  // Large pieces suit Node's zlib best.
  const [fromGzip, inflate] = await race([
    () => toTable(gzipped),
    () => gunzipSync(gzipped, { chunkSize: 1 << 20 }),
  ]);
  const figures = {
    MB: bytes.length / 1e6,
    table,
    'JSON.parse': parse,
    'times as fast': parse / table,
    'from gzip': fromGzip,
    gunzipSync: inflate,
    'times as long': fromGzip / inflate,
  };
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, rounded(value)]));
}

export async function measure({ trace }) {
  if (trace) return { [basename(trace)]: await compare(readFileSync(trace)) };
  return {
    training: await compare(Buffer.concat([...trainingTrace(MEGABYTES)])),
    dense: await compare(Buffer.concat([...denseTrace(MEGABYTES)])),
  };
}
