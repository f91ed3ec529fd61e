// For a Perfetto checkout, whose build has no place for a plugin's Worker or wasm file: all is in this one module.
import { initializeNow } from '../engine/full-module.js';
import { localConnection } from '../engine/local-connection.js';
import { createPlugin } from '../perfetto/plugin.js';

/** Filled in by the build. */
declare const WASM_BASE64: string;

export default class extends createPlugin(localConnection) {
  static onActivate(): void {
    initializeNow(Uint8Array.from(atob(WASM_BASE64), (byte) => byte.charCodeAt(0)));
  }
}
