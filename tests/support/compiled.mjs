// Our own compiled kernels, and made-up containers around them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/process.mjs';

export const compiledPath = (name) => join(ROOT, 'tests/fixtures/compiled', name);
export const compiled = (name) => readFileSync(compiledPath(name));

/** More than is held back to tell a file's format, so that what follows reaches the reader in the caller's chunks. */
const HOST_CODE = Buffer.alloc(64 << 10, 0x90);

/** An x86 ELF file that has these parts amid its own code. Its one section header comes last. */
export function hostFile(...parts) {
  const header = Buffer.from(compiled('hip-host.o').subarray(0, 64));
  const body = Buffer.concat([HOST_CODE, ...parts.flatMap((part) => [part, Buffer.alloc(13)])]);
  header.writeBigUInt64LE(BigInt(64 + body.length), 40);
  header.writeUInt16LE(1, 60);
  return Buffer.concat([header, body, Buffer.alloc(64)]);
}

export function staticLibrary(...objects) {
  const member = (bytes, at) => [
    Buffer.from(`${`${at}.o/`.padEnd(48)}${String(bytes.length).padEnd(10)}\`\n`),
    bytes,
    Buffer.alloc(bytes.length % 2, '\n'),
  ];
  return Buffer.concat([Buffer.from('!<arch>\n'), ...objects.flatMap(member)]);
}

/** The files of one folder of Triton's cache, with our cubin in place of Triton's. */
export function tritonVariant(folder, warps, shared) {
  const target = { backend: 'cuda', arch: 90, warp_size: 32 };
  const metadata = { target, num_warps: warps, num_ctas: 1, enable_fp_fusion: true, shared, name: 'lookup' };
  return Object.entries({
    'lookup.json': Buffer.from(JSON.stringify(metadata)),
    'lookup.cubin': compiled('sm_90a.cubin'),
    'lookup.ttir': Buffer.from('module {}'),
    '__grp__lookup.json': Buffer.from('{"child_paths": {}}'),
  }).map(([name, data]) => ({ name: `cache/${folder}/${name}`, data }));
}
