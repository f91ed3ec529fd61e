import { proxy, transfer, wrap, type Remote } from 'comlink';
import type { RunQuery } from '../api/database.js';
import type { Progress } from '../api/open.js';
import { filesOf } from '../api/source.js';
import type { Backend, Input, Knowledge, Outline, Questions } from './backend.js';
import type { Connection } from './connection.js';

/** The page's side of one Worker and its profile. */
export class Session {
  readonly #connection: Connection;
  readonly #backend: Remote<Backend>;
  readonly #pending = new Set<(reason: unknown) => void>();
  #endedBy: Error | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#backend = wrap(connection.endpoint);
    connection.failure.catch((error: Error) => this.#end(error));
  }

  get isClosed(): boolean {
    return this.#endedBy?.name === 'AbortError';
  }

  open(input: Input, knowledge: Knowledge, onProgress: (progress: Progress) => void, runQuery?: RunQuery) {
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

  #end(reason: Error): void {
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
