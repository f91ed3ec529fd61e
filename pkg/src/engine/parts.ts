// Reads the parts of one large file on several of Node's threads. src/import/parts.rs says how the work is divided.
//
// Browsers do not use this. They take as long to deliver a file as we take to read it, and longer in slices.
import { closeSync, existsSync, openSync, readFileSync, readSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { MessageChannel, type MessagePort, type Worker } from 'node:worker_threads';
import type { Detail, FilePart } from '../model.js';
import type { LocalEngine } from './local.js';
import type { PartReader } from './reading.js';

/** Joining a part takes a fraction of the time of reading it, so more helpers would only wait for the joins. */
const MOST_HELPERS = 3;
/** With two ports, a helper has its next part at hand while the reading thread is busy. */
const PORTS_EACH = 2;
const LIMITS = '/proc/self/limits';

/** An open file, which all threads share, or its bytes. */
type File = number | Uint8Array;
type Job = FilePart & { file: File; detail: Detail | undefined };
/** The first reply only says that the helper is ready. Bytes that were sent come back as `spare`, to be used again. */
type Reply = { packed?: Uint8Array; spare?: ArrayBuffer };

/** What a helper thread does. If it fails, the reading thread takes its parts, meets the same cause and reports it. */
export function serveParts(ports: MessagePort[], engine: LocalEngine): void {
  const read = rangeReader();
  for (const port of ports) {
    port.on('message', ({ file, start, end, detail }: Job) => {
      const packed =
        engine.call('reading', 'readPart', { bytes: read(file, start, end), detail }) ?? undefined;
      const spare = typeof file === 'number' ? undefined : file.buffer;
      port.postMessage({ packed, spare }, [packed?.buffer ?? [], spare ?? []].flat() as ArrayBuffer[]);
    });
    port.postMessage({});
  }
}

/** `startHelper` starts a thread that calls `serveParts`. */
export function partReader(startHelper: (ports: MessagePort[]) => Worker): PartReader {
  return async function* (source, plan, detail) {
    // Once, since the path may come to name another file.
    const file = typeof source === 'string' ? openSync(source, 'r') : source;
    const [waiting, begun] = [new Set(plan), new Map<FilePart, Promise<Reply | undefined>>()];

    async function keepBusy(port: MessagePort): Promise<void> {
      let reply = await nextReply(port);
      for (const part of waiting) {
        if (!reply) return;
        waiting.delete(part);
        post(port, { ...part, file, detail }, reply.spare);
        begun.set(part, nextReply(port));
        reply = await begun.get(part);
      }
    }

    const [helpers, read] = [[] as Worker[], rangeReader()];
    try {
      for (let count = helperCount(); count > 0; count--) {
        const channels = Array.from({ length: PORTS_EACH }, () => new MessageChannel());
        // A helper that fails closes its ports, and so only makes the reading slower.
        helpers.push(startHelper(channels.map(({ port2 }) => port2)).on('error', () => {}));
        channels.forEach(({ port1 }) => void keepBusy(port1));
      }
      for (const part of plan.toSorted((one, other) => one.start - other.start)) {
        // The helpers' replies arrive only between turns.
        await setImmediate();
        waiting.delete(part);
        const packed = (await begun.get(part))?.packed;
        begun.delete(part);
        yield { packed, bytesAfter: (joined) => read(file, part.start + joined, part.end) };
      }
    } finally {
      waiting.clear();
      void Promise.all(helpers.map((helper) => helper.terminate())).then(
        () => typeof file === 'number' && closeSync(file),
      );
    }
  };
}

/** Under `ulimit -v`, which clusters set, a thread that gets no address space would abort the whole process. */
function helperCount(): number {
  const limits = existsSync(LIMITS) ? readFileSync(LIMITS, 'utf8') : '';
  return /^Max address space +\d/m.test(limits) ? 0 : Math.min(availableParallelism() - 1, MOST_HELPERS);
}

/** Gives nothing if the helper has ended. */
function nextReply(port: MessagePort): Promise<Reply | undefined> {
  return new Promise((resolve) => {
    port.removeAllListeners('close').once('close', () => resolve(undefined));
    port.once('message', resolve);
  });
}

/** A view would be sent with its whole buffer, so the part is copied. Fresh memory for each would cost more than that. */
function post(port: MessagePort, job: Job, spare: ArrayBuffer | undefined): void {
  if (typeof job.file === 'number') return port.postMessage(job);
  const length = job.end - job.start;
  const buffer = spare && spare.byteLength >= length ? spare : new ArrayBuffer(length);
  const file = new Uint8Array(buffer);
  file.set(job.file.subarray(job.start, job.end));
  port.postMessage({ ...job, file, start: 0, end: length }, [buffer]);
}

/** The bytes that its function returns are valid until the next call. */
function rangeReader(): (file: File, start: number, end: number) => Uint8Array {
  let buffer = new Uint8Array(0);
  return (file, start, end) => {
    if (typeof file !== 'number') return file.subarray(start, end);
    if (buffer.length < end - start) buffer = new Uint8Array(end - start);
    return buffer.subarray(0, readSync(file, buffer, 0, end - start, start));
  };
}
