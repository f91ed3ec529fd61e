import { wrongType } from './errors.js';

export type Bytes = Uint8Array | ArrayBuffer | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;
/** One file. A name appears in messages, and tells apart files of the same layout. */
export type FileSource = Bytes | { name: string; data: Bytes; size?: number };
/** One file, or the files of one run. */
export type Source = FileSource | readonly FileSource[];

export interface Progress {
  /** Of the files as given, so before decompression. */
  loadedBytes: number;
  /** `null` for a stream of unknown length. */
  totalBytes: number | null;
}

const BLOB_CHUNK_BYTES = 2 << 20;

/** @internal */
export interface NamedFile {
  name: string | undefined;
  data: Bytes;
  size: number | undefined;
}

/** @internal */
export function filesOf(source: Source): NamedFile[] {
  return (isList(source) ? source : [source]).map((file) => {
    const wrapper = isWrapper(file) ? file : undefined;
    const data = wrapper ? wrapper.data : (file as Bytes);
    holdErrors(data);
    const fileName = data instanceof File ? data.webkitRelativePath || data.name : undefined;
    return { name: wrapper?.name ?? fileName, data, size: wrapper?.size ?? sizeOf(data) };
  });
}

/** A Node stream that fails before its turn would end the process. With a listener, it throws when it is read. */
function holdErrors(data: Bytes): void {
  const stream = data as Partial<NodeJS.EventEmitter> | null | undefined;
  if (typeof stream?.once === 'function') stream.once('error', () => {});
}

function isList(source: Source): source is readonly FileSource[] {
  return Array.isArray(source);
}

function isWrapper(file: FileSource): file is Exclude<FileSource, Bytes> {
  return typeof file === 'object' && file !== null && 'data' in file;
}

function sizeOf(data: Bytes): number | undefined {
  if (data instanceof Blob) return data.size;
  return data instanceof ArrayBuffer || ArrayBuffer.isView(data) ? data.byteLength : undefined;
}

/** @internal A chunk is valid only until the next one is asked for. */
export async function* chunksOf(data: Bytes, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  if (data instanceof Blob) {
    yield* chunksOfBlob(data);
  } else if (data instanceof ReadableStream) {
    // Safari's streams are not iterable.
    const reader = (signal ? data.pipeThrough(new TransformStream<unknown>(), { signal }) : data).getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield bytesOf(next.value);
    } finally {
      await reader.cancel();
    }
  } else if (typeof data === 'object' && data !== null && Symbol.asyncIterator in data) {
    for await (const chunk of data) yield bytesOf(chunk);
  } else {
    yield bytesOf(data);
  }
}

/** Chromium may collect a reader that only waits for its file, and the reading would then never end. */
const readersInUse = new Set<ReadableStreamBYOBReader>();

/** Into one buffer: a new one for each chunk leaves a browser a hundred megabytes of garbage at a time. */
async function* chunksOfBlob(blob: Blob): AsyncGenerator<Uint8Array> {
  const stream = blob.stream();
  let reader: ReadableStreamBYOBReader;
  try {
    reader = stream.getReader({ mode: 'byob' });
  } catch {
    // Safari's are not byte streams.
    yield* chunksOf(stream);
    return;
  }
  readersInUse.add(reader);
  try {
    let buffer = new ArrayBuffer(Math.min(blob.size, BLOB_CHUNK_BYTES));
    for (let left = blob.size; left > 0;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      yield value;
      [left, buffer] = [left - value.length, value.buffer];
    }
  } finally {
    readersInUse.delete(reader);
    await reader.cancel();
  }
}

/** Always a plain `Uint8Array`, because `JSON.stringify` would spell out each byte of a Node `Buffer`. */
function bytesOf(value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw wrongType('source', value, 'a Uint8Array, a Blob, or a stream or async iterable of bytes');
}

/** @internal */
export function bytesOfText(file: string | Uint8Array): Uint8Array {
  return typeof file === 'string' ? new TextEncoder().encode(file) : bytesOf(file);
}
