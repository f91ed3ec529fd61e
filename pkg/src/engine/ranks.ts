// The ranks of one job are read at the same time, each in a Worker, and then joined from their packed results.
import type { Handle } from '../model.js';
import type { Caller } from './protocol.js';
import { HEAD_BYTES, type ReadOptions } from './reading.js';
import type { FileSource, NamedFile, Progress } from './source.js';

/** Beyond this, memory and the disk give out before the processor does. */
const MOST_WORKERS = 8;

/** One Worker, which takes one file at a time. */
export interface RankReader<File> {
  read(file: File, onProgress: (progress: Progress) => void): Promise<Uint8Array | undefined>;
  close(): void;
}

/**
 * Reads one file and packs it. A bad file, or one of another kind, gives nothing: whether that is an error depends on
 * the other files, so whoever joins them reads it again. `read` opens the whole file, or only its first `bytes`.
 */
export async function packRank(
  engine: Caller,
  read: (bytes?: number) => Promise<Handle>,
  summarise = false,
): Promise<Uint8Array | undefined> {
  const pack = async (bytes?: number): Promise<Uint8Array | undefined> => {
    const profile = await read(bytes).catch(() => undefined);
    if (profile === undefined) return undefined;
    return (await engine.call('profiles', 'pack', { profile, summarise })) ?? undefined;
  };
  return (await pack(HEAD_BYTES)) && pack();
}

/** The same run, with every trace replaced by its packed result. */
export async function readRanks<File extends NamedFile>(
  files: readonly File[],
  {
    cores,
    start,
    onProgress,
  }: { cores: number; start: () => RankReader<File> } & Pick<ReadOptions, 'onProgress'>,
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
