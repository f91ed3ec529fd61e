import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { openProfile } from 'warplens';
import { race, rounded } from './support/measure.mjs';
import { denseTrace, trainingTrace } from './support/traces.mjs';

export const title =
  'A PyTorch trace in Node, in ms: to its kernel table alone, and to its overview with everything read';

const MEGABYTES = 200;

const DEPTHS = {
  kernels: { options: { detail: 'kernels' }, ask: (profile) => profile.kernels() },
  everything: { options: {}, ask: (profile) => profile.overview() },
};

async function read(bytes, { options, ask }) {
  const profile = await openProfile(bytes, options);
  ask(profile);
  profile.free();
}

async function compare(name, bytes) {
  const gzipped = gzipSync(bytes);
  const ours = (input) => Object.values(DEPTHS).map((depth) => () => read(input, depth));
  const [parse, ...plain] = await race([() => JSON.parse(bytes.toString()), ...ours(bytes)]);
  // Large pieces suit Node's zlib best.
  const [inflate, ...fromGzip] = await race([
    () => gunzipSync(gzipped, { chunkSize: 1 << 20 }),
    ...ours(gzipped),
  ]);
  return Object.keys(DEPTHS).map((depth, index) => [
    `${name}, ${depth}`,
    {
      MB: rounded(bytes.length / 1e6),
      plain: rounded(plain[index]),
      'JSON.parse': rounded(parse),
      'times as fast': rounded(parse / plain[index]),
      'from gzip': rounded(fromGzip[index]),
      gunzipSync: rounded(inflate),
      'times as long': rounded(fromGzip[index] / inflate),
    },
  ]);
}

export async function measure({ trace }) {
  if (trace) return Object.fromEntries(await compare(basename(trace), readFileSync(trace)));
  return Object.fromEntries([
    ...(await compare('training', Buffer.concat([...trainingTrace(MEGABYTES)]))),
    ...(await compare('dense', Buffer.concat([...denseTrace(MEGABYTES)]))),
  ]);
}
