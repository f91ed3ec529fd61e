import { createReadStream, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { IS_WHOLE_FILE } from '../engine/seekable.js';
import type { NamedFile } from '../engine/source.js';
import type { DiskEntry, RunFile } from '../model.js';

const CHUNK_BYTES = 1 << 20;

export type DiskFile = NamedFile & { name: string; path: string | null };

export function look(path: string): DiskEntry | null {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) return null;
  const isPipe = !entry.isFile() && !entry.isDirectory();
  return {
    absolutePath: resolve(path),
    realPath: isPipe ? resolve(path) : realpathSync(path),
    size: entry.isFile() ? entry.size : null,
    children: entry.isDirectory() ? readdirSync(path).map((name) => [name, join(path, name)]) : null,
  };
}

export function diskFile({ name, path, size }: RunFile): DiskFile {
  return { name, path, size: size ?? undefined, data: path === null ? process.stdin : wholeFile(path) };
}

/** With its path, so that a database is read in place. */
function wholeFile(path: string): AsyncIterable<Uint8Array> {
  return Object.assign(contents(path), { path, [IS_WHOLE_FILE]: true });
}

/** Opens the file only when its turn comes. Not a Blob, whose size Node 20 takes modulo 4 GiB. */
export async function* contents(path: string, bytes = Infinity): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark: CHUNK_BYTES, end: bytes - 1 });
}
