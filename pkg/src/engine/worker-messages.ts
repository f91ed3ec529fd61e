// What passes between a page and its Worker. A reply has the id of the message that it answers.
import type { EngineRequest, EngineResponse, Handle, Preview } from '../model.js';
import type { ErrorData } from './errors.js';
import type { ReadOptions } from './reading.js';
import type { Progress, Source } from './source.js';

export type Job =
  | { request: EngineRequest }
  | {
      files: Source;
      options: Pick<ReadOptions, 'registry' | 'detail' | 'sharesCores'>;
      wantsPreview: boolean;
    };

export type Message = Job & { id: number };

/** Any number of `progress`, and a `preview`, may come before the `result` or the `error`. */
export type Reply = { id: number } & (
  { result: EngineResponse | Handle } | { error: ErrorData } | { progress: Progress } | { preview: Preview }
);

/** A Worker or a port, from either side. */
export interface Endpoint<In, Out> {
  postMessage(message: Out, transfer: Transferable[]): void;
  onmessage: ((event: MessageEvent<In>) => unknown) | null;
}
