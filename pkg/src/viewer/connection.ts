import type { Endpoint } from 'comlink';

/** A line to a fresh Worker. */
export interface Connection {
  endpoint: Endpoint;
  /** Rejects if the Worker cannot start, or dies. */
  failure: Promise<never>;
  close(): void;
}

export type Connect = () => Connection;

export function workerConnection(worker: Worker): Connection {
  const failure = new Promise<never>((_, reject) => {
    worker.addEventListener('error', (event) => {
      // Otherwise it would reach the host as an uncaught error.
      event.preventDefault();
      reject(
        new Error(
          event.message || 'The Worker could not start. It must be served from the origin of this page.',
        ),
      );
    });
  });
  return { endpoint: worker, failure, close: () => worker.terminate() };
}
