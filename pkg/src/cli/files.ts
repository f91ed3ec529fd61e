import { createReadStream, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../api/errors.js';
import { loadCatalogue, openProfile, type Profile, type Progress, type Source } from '../api/index.js';
import { readRanksAt } from './ranks.js';

const CHUNK_BYTES = 1 << 20;
/** A smaller file is read before a thread has started. */
const WORTH_A_THREAD_BYTES = 4 << 20;

/** Those loaded so far, which every thread needs. */
const catalogues: Uint8Array[] = [];

export const CATALOGUE_FLAG = { catalogue: { type: 'string', multiple: true } } as const;
export const CATALOGUE_HELP = 'A device, ocloc or rocRoller file with GPUs to add; may be repeated';

export function loadCatalogues(paths: string[] = []): void {
  for (const path of paths) {
    withFile(path, (bytes) => {
      loadCatalogue(bytes);
      catalogues.push(bytes);
    });
  }
}

/** Names the file in any error. */
export function withFile<T>(path: string, read: (bytes: Uint8Array) => T): T {
  try {
    return read(readFileSync(path));
  } catch (cause) {
    throw new Error(`${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Opens files and folders as one run; `-` is standard input. */
export async function openPaths(paths: string[], device: string | undefined): Promise<Profile> {
  const onProgress = process.stderr.isTTY ? showProgress : undefined;
  try {
    const files = paths.flatMap(filesAt);
    const isThreaded =
      !files.includes('-') && files.filter((path) => statSync(path).size > WORTH_A_THREAD_BYTES).length > 1;
    const source = isThreaded ? await readRanksAt(files, catalogues, onProgress) : sourcesAt(files);
    return await openProfile(source, { device, onProgress });
  } finally {
    if (onProgress) process.stderr.write('\r\x1b[K');
  }
}

export function sourcesAt(paths: string[]): Source {
  return paths.flatMap(filesAt).map((path) => {
    if (path === '-') return { name: 'standard input', data: process.stdin };
    return { name: path, size: statSync(path).size, data: contents(path) };
  });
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
