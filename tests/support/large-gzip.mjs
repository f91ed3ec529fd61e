import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { A100, launch } from './pytorch.mjs';

const LAUNCHES = 3500;

/** A trace that is large enough to be inflated by a helper, in pieces that end after an event. */
export const LARGE_GZIP_PIECES = [
  `{"deviceProperties":[${JSON.stringify(A100)}],"traceEvents":[`,
  ...Array.from({ length: LAUNCHES }, (_, at) => {
    const noise = createHash('shake256', { outputLength: 5000 }).update(String(at)).digest('base64');
    const events = launch({ name: `k${at % 7}`, ts: 1000 + 50 * at, dur: 1 + (at % 13) });
    return `${JSON.stringify([{ ph: 'M', name: 'note', args: { noise } }, ...events]).slice(1, -1)},`;
  }),
  '{}]}',
];

/** One gzip member. */
export const gzipOf = (pieces = LARGE_GZIP_PIECES) => gzipSync(pieces.join(''));
