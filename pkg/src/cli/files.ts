import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { openProfile, type Profile, type Progress } from '../api/index.js';

const CHUNK_BYTES = 1 << 20;

/** Opens files and folders as one run; `-` is standard input. */
export async function openPaths(paths: string[], device: string | undefined): Promise<Profile> {
  const files = paths.flatMap(filesAt).map((path) => {
    if (path === '-') return { name: 'standard input', data: process.stdin };
    return { name: path, size: statSync(path).size, data: contents(path) };
  });
  const onProgress = process.stderr.isTTY ? showProgress : undefined;
  try {
    return await openProfile(files, { device, onProgress });
  } finally {
    if (onProgress) process.stderr.write('\r\x1b[K');
  }
}

function filesAt(path: string): string[] {
  const entry = path === '-' ? undefined : statSync(path, { throwIfNoEntry: false });
  if (!entry && path !== '-') throw new Error(`${path}: there is no such file or folder`);
  if (!entry?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => !name.startsWith('.'));
  return names.sort().flatMap((name) => filesAt(join(path, name)));
}

/** Opens the file only when its turn comes. */
async function* contents(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

function showProgress({ loadedBytes, totalBytes }: Progress): void {
  process.stderr.write(`\rReading… ${totalBytes ? `${Math.floor((100 * loadedBytes) / totalBytes)}%` : ''}`);
}
