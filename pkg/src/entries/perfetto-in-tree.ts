// For a Perfetto checkout, whose build has no place for a plugin's Worker or wasm file: all is in this one module.
import { expose } from 'comlink';
import { initializeNow } from '../api/core.js';
import { createPlugin } from '../perfetto/plugin.js';
import { Backend } from '../viewer/backend.js';
import type { Connection } from '../viewer/connection.js';

/** Filled in by the build. */
declare const WASM_BASE64: string;

function connect(): Connection {
  const { port1, port2 } = new MessageChannel();
  const backend = new Backend(Promise.resolve());
  expose(backend, port1);
  const close = (): void => {
    port1.close();
    backend.close();
  };
  return { endpoint: port2, failure: new Promise(() => undefined), close };
}

export default class extends createPlugin(connect) {
  static onActivate(): void {
    initializeNow(Uint8Array.from(atob(WASM_BASE64), (byte) => byte.charCodeAt(0)));
  }
}
