// A small made-up file of every format that the core reads by itself.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/process.mjs';
import { streamedZip, tar } from './archives.mjs';
import { message, traceOf, TRICKY_PACKETS } from './compute-trace.mjs';
import { THREE_KERNELS, trace } from './pytorch.mjs';
import { XPLANE } from './xplane.mjs';

const MADE_UP = join(ROOT, 'tests/fixtures/made-up');

export function uint32(value) {
  return Buffer.from(Uint32Array.of(value).buffer);
}

export const framed = (bytes) => Buffer.concat([uint32(bytes.length), bytes]);

/** An Nsight Compute report with a block for each name. */
export function ncuReport(names, { moduleBytes = 8, ids = ['gpu__time_duration.sum'] } = {}) {
  const blocks = names.flatMap((name, index) => {
    const sizes = (x) => ({ 1: x, 2: 1, 3: 1 });
    const metrics = ids.map((_, id) => ({ 1: id, 2: { 5: 4200 + index } }));
    const result = message({ 7: name, 10: sizes(90), 11: sizes(256), 13: metrics });
    const payload = Buffer.concat([framed(Buffer.alloc(moduleBytes)), framed(result)]);
    return [framed(message({ 1: 1, 2: 1, 4: { 1: index ? [] : ids }, 5: payload.length })), payload];
  });
  return Buffer.concat([Buffer.from('NVR\0'), framed(message({ 1: 7 })), ...blocks]);
}

/** A Zstandard frame. A block is bytes to store, or `{ repeat, count }`. `window` is the header's code for its size. */
export function zstd(blocks, window = 0x38) {
  const encoded = blocks.flatMap((block, index) => {
    const [type, size, bytes] = 'count' in block ? [1, block.count, block.repeat] : [0, block.length, block];
    const header = (size << 3) | (type << 1) | Number(index === blocks.length - 1);
    return [uint32(header).subarray(0, 3), Buffer.from(bytes)];
  });
  return Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, window), ...encoded]);
}

const rankOf = (rank) => trace(THREE_KERNELS.slice(rank, rank + 1), { distributedInfo: { rank } });
export const TWO_RANKS = { 'run/0.json': rankOf(0), 'run/1.json': rankOf(1) };

/** By file name. A file that is added to `fixtures/made-up` is here too. */
export const FILES = {
  ...Object.fromEntries(readdirSync(MADE_UP).map((name) => [name, readFileSync(join(MADE_UP, name))])),
  'pytorch.json': trace(THREE_KERNELS),
  'compute.pftrace': traceOf(TRICKY_PACKETS),
  'report.ncu-rep': ncuReport(['scale', 'copy']),
  'xla.xplane.pb': XPLANE,
  'ranks.tar': tar(TWO_RANKS),
  'ranks.zip': streamedZip(TWO_RANKS),
};
