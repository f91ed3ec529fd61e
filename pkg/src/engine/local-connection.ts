import type { Connection } from './connection.js';
import { LocalEngine } from './local.js';
import { readFiles } from './reading.js';

/** For a host that cannot start a Worker. The full module must have been loaded. */
export function localConnection(): Connection {
  const engine = new LocalEngine();
  const closing = new AbortController();
  return {
    send: (request) => new Promise((resolve) => resolve(engine.send(request))),
    readFiles: (source, options) => readFiles(engine, source, { ...options, signal: closing.signal }),
    close() {
      closing.abort();
      engine.close();
    },
  };
}
