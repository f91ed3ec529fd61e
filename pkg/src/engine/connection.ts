// How the views reach an engine: in a Worker, on this thread, or anywhere else that speaks the protocol.
import type { EngineRequest, EngineResponse, Handle } from '../model.js';
import type { ReadOptions } from './reading.js';
import type { Source } from './source.js';

/** A line to an engine of its own. */
export interface Connection {
  /** Requests are answered in the order in which they were sent. */
  send(request: EngineRequest): Promise<EngineResponse>;
  /**
   * Reads files where the engine is, which keeps that work off this thread. Without it, the views read the files here
   * and `send` their bytes.
   */
  readFiles?(source: Source, options: Pick<ReadOptions, 'registry' | 'onProgress'>): Promise<Handle>;
  /** Rejects if the other end cannot start, or dies. */
  failure?: Promise<never>;
  /** Frees all that the engine holds. Requests that are under way may never be answered. */
  close(): void;
}

export type Connect = () => Connection;
