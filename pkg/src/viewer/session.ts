import { proxy, transfer, wrap, type Remote } from 'comlink';
import type { RunQuery } from '../api/database.js';
import type { Progress } from '../api/open.js';
import { readRanks, type RankReader } from '../api/ranks.js';
import { filesOf, type NamedFile, type Source } from '../api/source.js';
import type { Backend, BlobFile, Input, Knowledge, Outline, Questions } from './backend.js';
import type { Connect, Connection } from './connection.js';

/** The page's side of one Worker and its profile. */
export class Session {
  readonly #connect: Connect;
  readonly #connection: Connection;
  readonly #helpers: Session[] = [];
  readonly #backend: Remote<Backend>;
  readonly #pending = new Set<(reason: unknown) => void>();
  #endedBy: Error | undefined;

  constructor(connect: Connect) {
    this.#connect = connect;
    const connection = (this.#connection = connect());
    this.#backend = wrap(connection.endpoint);
    connection.failure.catch((error: Error) => this.#end(error));
  }

  /** By `close`, or by a failure. */
  get hasEnded(): boolean {
    return this.#endedBy !== undefined;
  }

  get isClosed(): boolean {
    return this.#endedBy?.name === 'AbortError';
  }

  async open(
    given: Input,
    knowledge: Knowledge,
    onProgress: (progress: Progress) => void,
    runQuery?: RunQuery,
  ): Promise<void> {
    const files = 'files' in given ? filesOf(given.files) : [];
    const input = files.length > 1 ? { files: await this.#readRanks(files, knowledge, onProgress) } : given;
    const data = 'files' in input ? filesOf(input.files).map((file) => file.data) : [];
    const streams = data.filter((bytes) => bytes instanceof ReadableStream);
    const run = runQuery ?? (() => Promise.reject(new Error('This host has no database.')));
    return this.#settle(
      this.#backend.open(transfer(input, streams), knowledge, proxy(onProgress), proxy(run)),
    );
  }

  outline(): Promise<Outline> {
    return this.#settle(this.#backend.outline());
  }

  ask<Q extends keyof Questions>(
    question: Q,
    ...args: Parameters<Questions[Q]>
  ): Promise<Awaited<ReturnType<Questions[Q]>>> {
    return this.#settle(this.#backend.ask(question, args) as Promise<Awaited<ReturnType<Questions[Q]>>>);
  }

  close(): void {
    this.#end(new DOMException('The profile was closed.', 'AbortError'));
  }

  async #readRanks(
    files: NamedFile[],
    knowledge: Knowledge,
    onProgress: (progress: Progress) => void,
  ): Promise<Source> {
    // A file may be read twice, which a stream cannot be.
    const asBlob = async ({ name, data }: NamedFile): Promise<BlobFile> => {
      const blob = data instanceof Blob ? data : await new Response(data as BodyInit).blob();
      return { name, data: blob, size: blob.size };
    };
    const start = (): RankReader<BlobFile> => {
      const helper = new Session(this.#connect);
      this.#helpers.push(helper);
      return {
        read: (file, tell) => helper.#settle(helper.#backend.packRank(file, knowledge, proxy(tell))),
        close: () => helper.close(),
      };
    };
    const blobs = await this.#settle(Promise.all(files.map(asBlob)));
    return readRanks(blobs, { cores: navigator.hardwareConcurrency, start, onProgress });
  }

  #end(reason: Error): void {
    for (const helper of this.#helpers.splice(0)) helper.#end(reason);
    this.#endedBy = reason;
    this.#connection.close();
    for (const reject of this.#pending) reject(reason);
  }

  /** A Worker that has ended never answers. */
  #settle<T>(answer: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#endedBy) return reject(this.#endedBy);
      this.#pending.add(reject);
      void answer.then(resolve, reject).finally(() => this.#pending.delete(reject));
    });
  }
}
