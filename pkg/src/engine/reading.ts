// Feeds files and databases to an engine, which does no I/O of its own. The engine may be on this thread or elsewhere.
import type { Detail, FilePart, Handle, Preview } from '../model.js';
import type { RunQuery } from './columns.js';
import { messageOf, wrongType } from './errors.js';
import { inflatedSteps, type Inflater } from './inflating.js';
import { nextTurn, ProgressCounter } from './progress.js';
import type { Caller } from './protocol.js';
import { inMemory, seekableOf, type Seekable } from './seekable.js';
import { chunksOf, filesOf, type Bytes, type NamedFile, type Progress, type Source } from './source.js';
import { withDatabase } from './sqlite.js';

export interface ReadOptions {
  onProgress?: (progress: Progress) => void;
  /** Is given the costliest kernels of a single large trace, before the rest of it has been worked out. */
  onPreview?: (preview: Preview) => void;
  signal?: AbortSignal;
  device?: string;
  registry?: Handle;
  detail?: Detail;
  /** Says that other readings keep the other cores busy, so that a helper thread would gain nothing. */
  sharesCores?: boolean;
}

/** Small enough to stay in the processor's cache. */
const SLICE_BYTES = 256 * 1024;
/** Enough to tell a file's format, and with it whether other threads can help with the rest. */
export const HEAD_BYTES = 256 * 1024;

/** Gives the parts in the file's order, each with what a helper thread made of it, if one got there first. */
export type PartReader = (
  file: string | Uint8Array,
  plan: FilePart[],
  detail: Detail | undefined,
) => AsyncIterable<{ packed: Uint8Array | undefined; bytesAfter: (joined: number) => Uint8Array }>;

let readParts: PartReader | undefined;

/** Lets later readings divide a large file among threads. */
export function usePartReader(reader: PartReader): void {
  readParts = reader;
}

let inflater: Inflater | undefined;

/** Lets later readings have a large gzip file inflated on another thread. */
export function useInflater(helper: Inflater): void {
  inflater = helper;
}

/** Reads the files of one run, and returns the handle of their profile. */
export async function readFiles(engine: Caller, source: Source, options: ReadOptions): Promise<Handle> {
  const files = filesOf(source);
  checkCallbacks(options);
  const { registry, detail, device } = options;
  const reading = await engine.call('reading', 'beginFiles', { registry, detail, device });
  const work = unlessAborted(() => feed(engine, reading, files, options), options.signal);
  return finish(engine, reading, work, options);
}

function checkCallbacks({ onProgress, signal }: ReadOptions): void {
  if (onProgress != null && typeof onProgress !== 'function')
    throw wrongType('onProgress', onProgress, 'a function');
  // Not `instanceof`, since the signal may be of another window.
  const methods = ['throwIfAborted', 'addEventListener', 'removeEventListener'] as const;
  if (signal != null && methods.some((method) => typeof signal[method] !== 'function'))
    throw wrongType('signal', signal, 'an AbortSignal');
}

/** Reads the trace in a Perfetto engine. If its file could be read too, this only links the launches to slices. */
export async function readPerfetto(
  engine: Caller,
  run: RunQuery,
  { fromFile, registry }: { fromFile: Handle | undefined; registry: Handle | undefined },
): Promise<Handle> {
  const reading = await engine.call('reading', 'beginPerfetto', { fromFile, registry });
  return finish(engine, reading, answerQueries(engine, reading, run), { registry });
}

async function finish(
  engine: Caller,
  reading: Handle,
  work: Promise<void>,
  { registry, device }: ReadOptions,
): Promise<Handle> {
  try {
    await work;
    return await engine.call('reading', 'finish', { reading, registry, device });
  } catch (error) {
    try {
      await engine.call('objects', 'free', { handle: reading });
    } catch {
      // The engine is gone, and the reading with it. The first error says why.
    }
    throw error;
  }
}

/** Rejects as soon as the signal aborts, without waiting for work that may have stalled. */
export function unlessAborted<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => reject(signal?.reason as Error);
    signal?.addEventListener('abort', abort);
    void work()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', abort));
  });
}

async function feed(
  engine: Caller,
  reading: Handle,
  files: NamedFile[],
  { onProgress, onPreview, signal, detail, sharesCores }: ReadOptions,
): Promise<void> {
  const progress = new ProgressCounter(files, onProgress, signal);
  let count = progress.beginPass();

  /** Returns whether more is wanted. */
  async function feedChunk(chunk: Uint8Array): Promise<boolean> {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      const bytes = chunk.subarray(at, at + SLICE_BYTES);
      const isMoreWanted = await engine.call('reading', 'feed', { reading, bytes });
      await count(bytes.length);
      if (!isMoreWanted) return false;
    }
    return true;
  }

  /** Returns whether the rest of the file could be read in parts. */
  async function feedParts(file: string | Uint8Array | undefined): Promise<boolean> {
    if (!readParts || file === undefined) return false;
    const plan = await engine.call('reading', 'planParts', { reading, fedBytes: HEAD_BYTES });
    if (plan.length === 0) return false;
    for await (const { packed, bytesAfter } of readParts(file, plan, detail)) {
      const joined = packed ? await engine.call('reading', 'joinPart', { reading, packed }) : 0;
      await count(joined);
      await feedChunk(bytesAfter(joined));
    }
    return true;
  }

  /** Returns whether a helper inflated all of the rest that is wanted. */
  async function feedInflated(file: Seekable): Promise<boolean> {
    if (!inflater || sharesCores || file.size < inflater.leastBytes) return false;
    if (!(await engine.call('reading', 'isGzip', { reading }))) return false;
    const countInflated = progress.beginPass();
    for await (const step of inflatedSteps(inflater, file.fromStart(), SLICE_BYTES)) {
      const isMoreWanted = await engine.call('reading', 'joinInflated', { reading, ...step });
      await countInflated(step.stepBytes);
      if (!isMoreWanted || step.stepBytes === 0) return true;
    }
    return false;
  }

  async function feedFile(data: Bytes, seekable: Seekable | undefined): Promise<void> {
    let headBytes = 0;
    for await (const chunk of chunksOf(data, signal)) {
      const head = chunk.subarray(0, HEAD_BYTES - headBytes);
      if (!(await feedChunk(head))) return;
      headBytes += head.length;
      const canBeShared = seekable && head.length > 0 && headBytes === HEAD_BYTES;
      if (canBeShared && ((await feedParts(seekable.shareable)) || (await feedInflated(seekable)))) return;
      if (!(await feedChunk(chunk.subarray(head.length)))) return;
    }
  }

  for (const file of files) {
    const seekable = seekableOf(file.data);
    await engine.call('reading', 'beginFile', { reading, name: file.name, seekableBytes: seekable?.size });
    await feedFile(file.data, seekable);
    if (onPreview && files.length === 1) {
      const preview = await engine.call('reading', 'preview', { reading });
      if (preview) onPreview(preview);
    }
    for (let bytes; (bytes = await engine.call('reading', 'endFile', { reading }));) {
      const database = bytes.length === 0 && seekable ? seekable : inMemory(bytes);
      await withDatabase(database, (run) => answerQueries(engine, reading, run, signal));
    }
    progress.endFile(file);
    count = progress.beginPass();
  }
  progress.tell();
  signal?.throwIfAborted();
}

async function answerQueries(
  engine: Caller,
  reading: Handle,
  run: RunQuery,
  signal?: AbortSignal,
): Promise<void> {
  for (let query; (query = await engine.call('reading', 'nextQuery', { reading }));) {
    let columns;
    try {
      columns = await run(query);
    } catch (error) {
      await engine.call('reading', 'refuseQuery', { reading, cause: messageOf(error) });
    }
    if (columns) await engine.call('reading', 'answerQuery', { reading, columns });
    if (signal) await nextTurn();
    signal?.throwIfAborted();
  }
}
