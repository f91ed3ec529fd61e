import type { Connection } from './connection.js';
import { LocalEngine } from './local.js';

/** For a host that cannot start a Worker. The full module must have been loaded. */
export function localConnection(): Connection {
  const engine = new LocalEngine();
  return {
    send: (request) => new Promise((resolve) => resolve(engine.send(request))),
    close: () => engine.close(),
  };
}
