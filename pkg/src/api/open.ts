import type { Importer, Profile as CoreProfile } from '../../generated/core.js';
import { core, text } from './core.js';
import { Profile } from './profile.js';
import { coreRegistry, type SectionRegistry } from './registry.js';
import { chunksOf, filesOf, type NamedFile, type Source } from './source.js';
import { answerQueries } from './sqlite.js';

export interface Progress {
  /** Of the files as given, so before decompression. */
  loadedBytes: number;
  /** `null` for a stream of unknown length. */
  totalBytes: number | null;
}

export interface OpenOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
  /** The GPU, for a profile that does not name its own. */
  device?: string;
  /** Default: the built-in sections. */
  registry?: SectionRegistry;
}

/** Small enough to stay in the processor's cache. */
const SLICE_BYTES = 256 * 1024;
/** How long to work before progress is told and an abort can arrive. */
const TURN_MS = 80;

/** Reads a profile, or the files of one run. The format is recognised by content. */
export async function openProfile(source: Source, options: OpenOptions = {}): Promise<Profile> {
  return adopt(await readFiles(source, options), options);
}

/** @internal */
export async function readFiles(source: Source, options: OpenOptions): Promise<CoreProfile> {
  const importer = new (core().Importer)(coreRegistry(options.registry));
  try {
    await unlessAborted(feed(importer, filesOf(source), options), options.signal);
  } catch (error) {
    importer.free();
    throw error;
  }
  return importer.finish(coreRegistry(options.registry));
}

/** @internal */
export function adopt(handle: CoreProfile, { device, registry }: OpenOptions): Profile {
  const profile = new Profile(handle, registry);
  try {
    if (device !== undefined) profile.setDevice(device);
  } catch (error) {
    profile.free();
    throw error;
  }
  return profile;
}

/** A source may stall, so the abort does not wait for its next chunk. */
function unlessAborted(work: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason as Error);
    signal?.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

async function feed(
  importer: Importer,
  files: NamedFile[],
  { onProgress, signal }: OpenOptions,
): Promise<void> {
  const totalBytes = files.every((file) => file.size !== undefined)
    ? files.reduce((sum, file) => sum + (file.size ?? 0), 0)
    : null;
  let loadedBytes = 0;
  let turnEnd = 0;
  signal?.throwIfAborted();
  for (const file of files) {
    importer.beginFile(file.name === undefined ? undefined : text('name', file.name));
    for await (const chunk of chunksOf(file.data, signal)) {
      for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
        const slice = chunk.subarray(at, at + SLICE_BYTES);
        importer.feed(slice);
        loadedBytes += slice.length;
        if (performance.now() > turnEnd) {
          onProgress?.({ loadedBytes, totalBytes });
          if (signal) await new Promise((resume) => setTimeout(resume));
          turnEnd = performance.now() + TURN_MS;
        }
        signal?.throwIfAborted();
      }
      if (importer.isFileRefused()) break;
    }
    const database = importer.endFile();
    if (database) await answerQueries(importer, database, signal);
  }
  onProgress?.({ loadedBytes, totalBytes });
  signal?.throwIfAborted();
}
