import type { EngineResponse, Handle } from '../model.js';
import type { Connection } from './connection.js';
import { errorOf } from './errors.js';
import type { ReadOptions } from './reading.js';
import { filesOf } from './source.js';
import type { Endpoint, Job, Message, Reply } from './worker-messages.js';

/** Closing the connection ends the Worker, which cancels its work and frees all its memory. */
export function workerConnection(worker: Worker): Connection {
  return { ...requestsTo(worker), failure: failureOf(worker), close: () => worker.terminate() };
}

export function failureOf(worker: Worker): Promise<never> {
  return new Promise((_, reject) => {
    worker.addEventListener('error', (event) => {
      // Otherwise it would reach the host as an uncaught error.
      event.preventDefault();
      const couldNotStart = 'The Worker could not start. It must be served from the origin of this page.';
      reject(new Error(event.message || couldNotStart));
    });
  });
}

/** The page's side of the messages, to a Worker or to a port that leads to one. */
export function requestsTo(endpoint: Endpoint<Reply, Message>): Pick<Connection, 'send' | 'readFiles'> {
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  endpoint.onmessage = ({ data }) => waiting.get(data.id)?.(data);

  function post<T>(
    job: Job,
    transfer: Transferable[],
    { onProgress, onPreview }: ReadOptions = {},
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      const id = ++lastId;
      endpoint.postMessage({ ...job, id }, transfer);
      waiting.set(id, (reply) => {
        if ('progress' in reply) return onProgress?.(reply.progress);
        if ('preview' in reply) return onPreview?.(reply.preview);
        waiting.delete(id);
        if ('error' in reply) reject(errorOf(reply.error));
        else resolve(reply.result as T);
      });
    });
  }

  return {
    send: (request) => post<EngineResponse>({ request }, []),
    readFiles(files, { onProgress, onPreview, ...options }) {
      const streams = filesOf(files).flatMap(({ data }) => (data instanceof ReadableStream ? [data] : []));
      return post<Handle>({ files, options, wantsPreview: !!onPreview }, streams, { onProgress, onPreview });
    },
  };
}
