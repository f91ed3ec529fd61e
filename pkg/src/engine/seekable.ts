// Files of which any part can be read at any time. A database in one is never loaded whole, so it may have any size.
import type { Bytes } from './source.js';

export interface Seekable {
  size: number;
  /** Its path or its bytes, if another thread can be given them. */
  shareable?: string | Uint8Array;
  /** All of its bytes once more. */
  fromStart(): Bytes;
  /** Starts reading. Call `close` on the result when done. */
  open(): OpenSeekable;
}

export interface OpenSeekable {
  /** The bytes at `offset`, fewer at the end of the file. They are valid until the next call. */
  read(offset: number, length: number): Uint8Array | Promise<Uint8Array>;
  close(): void;
}

/** Each read of a Blob is slow whatever its size, and a table's pages mostly follow each other. */
const BLOCK_BYTES = 256 * 1024;
const BLOCKS_KEPT = 32;

/** `undefined` for a stream, unless it is Node's stream of a whole file. */
export function seekableOf(data: Bytes): Seekable | undefined {
  if (data instanceof Blob) return { size: data.size, fromStart: () => data, open: () => openBlob(data) };
  if (data instanceof ArrayBuffer) return inMemory(new Uint8Array(data));
  if (ArrayBuffer.isView(data))
    return inMemory(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  const { path, start, end = Infinity, bytesRead } = Object(data) as Record<string, unknown>;
  return typeof path === 'string' && !start && end === Infinity && !bytesRead
    ? onDisk(path, data)
    : undefined;
}

export function inMemory(bytes: Uint8Array): Seekable {
  const read = (offset: number, length: number) => bytes.subarray(offset, offset + length);
  return { size: bytes.length, shareable: bytes, fromStart: () => bytes, open: () => ({ read, close() {} }) };
}

/** A page of a database never spans two blocks, as both sizes are powers of two. */
function openBlob(blob: Blob): OpenSeekable {
  // In the order of their last use.
  const blocks = new Map<number, Uint8Array>();
  function read(offset: number, length: number): Uint8Array | Promise<Uint8Array> {
    const start = offset - (offset % BLOCK_BYTES);
    const use = (block: Uint8Array): Uint8Array => {
      blocks.delete(start);
      blocks.set(start, block);
      const [oldest = start] = blocks.keys();
      if (blocks.size > BLOCKS_KEPT) blocks.delete(oldest);
      return block.subarray(offset - start, offset - start + length);
    };
    const known = blocks.get(start);
    if (known) return use(known);
    const coming = blob.slice(start, start + BLOCK_BYTES).arrayBuffer();
    return coming.then((buffer) => use(new Uint8Array(buffer)));
  }
  return { read, close: () => blocks.clear() };
}

/** Marks an iterable of ours as the contents of the file at its `path`. */
export const IS_WHOLE_FILE = Symbol('isWholeFile');

function onDisk(path: string, data: object): Seekable | undefined {
  // Not an import, which a bundler for browsers would try to follow.
  const fs = (globalThis.process as NodeJS.Process | undefined)?.getBuiltinModule?.('node:fs');
  if (!fs || !(IS_WHOLE_FILE in data || data instanceof fs.ReadStream)) return undefined;
  const entry = fs.statSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile()) return undefined;
  // Another file may have taken the path since the stream was opened.
  const { fd } = data as { fd?: unknown };
  if (typeof fd === 'number' && fs.fstatSync(fd).ino !== entry.ino) return undefined;
  function open(files: NonNullable<typeof fs>): OpenSeekable {
    const [descriptor, buffer] = [files.openSync(path, 'r'), new Uint8Array(BLOCK_BYTES)];
    return {
      read: (offset, length) => buffer.subarray(0, files.readSync(descriptor, buffer, 0, length, offset)),
      close: () => files.closeSync(descriptor),
    };
  }
  const fromStart = (): Bytes => fs.createReadStream(path, { highWaterMark: BLOCK_BYTES });
  return { size: entry.size, shareable: path, fromStart, open: () => open(fs) };
}
