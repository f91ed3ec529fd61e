// How the views reach an engine: in a Worker, on this thread, or anywhere else that speaks the protocol.
import type { EngineRequest, EngineResponse, Handle } from '../model.js';
import type { ReadOptions } from './reading.js';
import type { Source } from './source.js';

/** A line to an engine of its own. */
export interface Connection {
  /** Requests are answered in the order in which they were sent. */
  send(request: EngineRequest): Promise<EngineResponse>;
  /**
   * Opens files in that engine. A Worker reads them itself, off this thread. Any other connection can hand this to
   * `readFiles` of reading.ts, which sends their bytes as requests.
   */
  readFiles(
    source: Source,
    options: Pick<ReadOptions, 'registry' | 'detail' | 'sharesCores' | 'onProgress' | 'onPreview'>,
  ): Promise<Handle>;
  /** Rejects if the other end cannot start, or dies. */
  failure?: Promise<never>;
  /** Frees all that the engine holds. Requests that are under way may never be answered. */
  close(): void;
}

export type Connect = () => Connection;
