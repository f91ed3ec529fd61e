import { readFileSync } from 'node:fs';
import { messageOf } from '../engine/errors.js';
import { loadCatalogue, openProfile, type Profile, type Progress } from '../api/index.js';
import { filesAt, type DiskFile } from './disk.js';
import { withExports } from './nsys.js';
import { readRanksInThreads } from './ranks.js';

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
    return await withExports(paths.flatMap(filesAt), async (files) => {
      const isLarge = ({ size = 0 }: DiskFile): boolean => size > WORTH_A_THREAD_BYTES;
      const isThreaded = files.filter(isLarge).length > 1;
      const source = isThreaded ? await readRanksInThreads(files, catalogues, onProgress) : files;
      return openProfile(source, { device, onProgress });
    });
  } finally {
    if (onProgress) process.stderr.write('\r\x1b[K');
  }
}

function showProgress({ loadedBytes, totalBytes }: Progress): void {
  process.stderr.write(`\rReading… ${totalBytes ? `${Math.floor((100 * loadedBytes) / totalBytes)}%` : ''}`);
}
