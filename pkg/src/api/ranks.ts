// The ranks of one job are read at the same time, each in a Worker, and then joined from their packed results.
import { openProfile, type OpenOptions, type Progress } from './open.js';
import { Profile } from './profile.js';
import type { Bytes, FileSource, NamedFile } from './source.js';

/** Enough to tell a file's format. */
const HEAD_BYTES = 256 * 1024;
/** Beyond this, memory and the disk give out before the processor does. */
const MOST_WORKERS = 8;

/** @internal One Worker, which takes one file at a time. */
export interface RankReader<File> {
  read(file: File, onProgress: (progress: Progress) => void): Promise<Uint8Array | undefined>;
  close(): void;
}

/**
 * @internal Runs in a Worker. Gives nothing for another kind of file, or a bad one:
 * whether that is an error depends on the other files, so whoever joins them reads it.
 * `read` gives the file from its start, whole or as many bytes as it is told.
 */
export async function packRank(
  name: string | undefined,
  read: (bytes?: number) => Bytes,
  options: OpenOptions,
): Promise<Uint8Array | undefined> {
  const pack = async (data: Bytes, progress: OpenOptions): Promise<Uint8Array | undefined> => {
    const profile = await openProfile(name === undefined ? data : { name, data }, progress).catch(
      () => undefined,
    );
    const packed = profile && Profile.handleOf(profile).pack();
    profile?.free();
    return packed;
  };
  return (await pack(read(HEAD_BYTES), {})) && pack(read(), options);
}

/** @internal The same run, with every trace replaced by its packed result. */
export async function readRanks<File extends NamedFile>(
  files: readonly File[],
  {
    cores,
    start,
    onProgress,
  }: { cores: number; start: () => RankReader<File> } & Pick<OpenOptions, 'onProgress'>,
): Promise<FileSource[]> {
  const results: FileSource[] = [];
  const loaded = files.map(() => 0);
  const totalBytes = files.reduce((sum, file) => sum + (file.size ?? 0), 0);
  const waiting = files.entries();
  const work = async (reader: RankReader<File>): Promise<void> => {
    for (const [index, file] of waiting) {
      const packed = await reader.read(file, ({ loadedBytes }) => {
        loaded[index] = loadedBytes;
        onProgress?.({ loadedBytes: loaded.reduce((sum, bytes) => sum + bytes), totalBytes });
      });
      const [data, size] = packed ? [packed, packed.length] : [file.data, file.size];
      results[index] = file.name === undefined ? data : { name: file.name, data, size };
    }
  };
  const readers = Array.from({ length: Math.min(files.length, cores, MOST_WORKERS) }, start);
  try {
    await Promise.all(readers.map(work));
  } finally {
    for (const reader of readers) reader.close();
  }
  return results;
}
