import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { ROOT } from '../scripts/process.mjs';

export const title = 'The WebAssembly modules, as they are shipped and as a server would compress them';

const kilobytes = (bytes) => Math.round(bytes.length / 1000);

function sizesOf(name) {
  const bytes = readFileSync(join(ROOT, 'pkg/dist', name));
  return {
    KB: kilobytes(bytes),
    'gzipped KB': kilobytes(gzipSync(bytes, { level: 9 })),
    'Brotli KB': kilobytes(brotliCompressSync(bytes)),
  };
}

export function measure() {
  return Object.fromEntries(
    ['warplens.wasm', 'warplens-calculator.wasm'].map((name) => [name, sizesOf(name)]),
  );
}
