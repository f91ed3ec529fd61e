// The size of each WebAssembly module, as it is shipped and as a server would compress it.
import { readFileSync, readdirSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';

const DIST = new URL('../pkg/dist/', import.meta.url);
const kilobytes = (bytes) => Math.round(bytes.length / 1000);

const modules = readdirSync(DIST).filter((name) => name.endsWith('.wasm'));
console.table(
  modules.map((name) => {
    const bytes = readFileSync(new URL(name, DIST));
    return {
      module: name,
      KB: kilobytes(bytes),
      'gzip KB': kilobytes(gzipSync(bytes, { level: 9 })),
      'Brotli KB': kilobytes(brotliCompressSync(bytes)),
    };
  }),
);
