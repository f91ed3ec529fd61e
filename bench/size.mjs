import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { namedModule } from '../scripts/build-wasm.mjs';
import { ROOT } from '../scripts/process.mjs';
import { dataOf, functionBodies, functionNames } from '../scripts/wasm-sections.mjs';

export const title =
  'The WebAssembly module. Each part is gzipped alone, before wasm-opt, so they add up to more.';

/** A function belongs to the first that its name fits. */
const OWNERS = {
  'C++ demangler': /cpp_demangle/,
  'YAML parser': /granit_parser/,
  'gzip and Zstandard': /zlib_rs|flate2|ruzstd/,
  'serde and prost': /serde|prost|zmij/,
  'our readers': /warplens::(import|profile)/,
  'our analyses and reports': /warplens::(analysis|report|section)/,
  'our devices, occupancy and binding': /warplens/,
  'maps and sorts': /hashbrown|indexmap|btree|slice::sort/,
  'iterators, text and the rest of the standard library': /^/,
};

const gzippedKb = (bytes) => Math.round(gzipSync(bytes, { level: 9 }).length / 1000);
const sizes = (bytes) => ({ KB: Math.round(bytes.length / 1000), 'gzipped KB': gzippedKb(bytes) });

export function measure() {
  const shipped = readFileSync(join(ROOT, 'pkg/dist/warplens.wasm'));
  const named = readFileSync(namedModule());
  const bodies = functionBodies(named);
  const functions = functionNames(named).map((name, index) => ({ name, body: bodies[index] }));
  functions.sort((a, b) => a.name.localeCompare(b.name));
  const ownerOf = ({ name }) => Object.keys(OWNERS).find((owner) => OWNERS[owner].test(name));
  const codeOf = (owner) =>
    Buffer.concat(functions.filter((each) => ownerOf(each) === owner).map(({ body }) => body));
  return {
    'as shipped': { ...sizes(shipped), 'Brotli KB': Math.round(brotliCompressSync(shipped).length / 1000) },
    data: sizes(dataOf(named)),
    ...Object.fromEntries(Object.keys(OWNERS).map((owner) => [owner, sizes(codeOf(owner))])),
  };
}
