import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { IS_WHOLE_FILE } from '../engine/seekable.js';
import type { NamedFile } from '../engine/source.js';

const CHUNK_BYTES = 1 << 20;

/** A pipe has no size. */
export type DiskFile = NamedFile & { name: string };

/** The file, or all those in the folder; `-` is standard input. */
export function filesAt(path: string): DiskFile[] {
  if (path === '-') return [{ name: 'standard input', data: process.stdin, size: undefined }];
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) throw new Error(`${path}: there is no such file or folder`);
  if (!entry.isDirectory())
    return [{ name: path, data: wholeFile(path), size: entry.isFile() ? entry.size : undefined }];
  const names = readdirSync(path).filter((name) => !name.startsWith('.'));
  return names.sort().flatMap((name) => filesAt(join(path, name)));
}

/** With its path, so that a database is read in place. */
function wholeFile(path: string): AsyncIterable<Uint8Array> {
  return Object.assign(contents(path), { path, [IS_WHOLE_FILE]: true });
}

/** Opens the file only when its turn comes. Not a Blob, whose size Node 20 takes modulo 4 GiB. */
export async function* contents(path: string, bytes = Infinity): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark: CHUNK_BYTES, end: bytes - 1 });
}
