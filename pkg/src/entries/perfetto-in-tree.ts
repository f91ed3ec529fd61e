// For a Perfetto checkout, whose build has no place for a plugin's Worker or wasm file: all is in this one module.
import { initialize } from '../engine/full-module.js';
import { localConnection } from '../engine/local-connection.js';
import { createPlugin } from '../perfetto/plugin.js';

/** Filled in by the build. */
declare const WASM_BASE64: string;

let ready: Promise<void> | undefined;

export default class extends createPlugin(localConnection) {
  static onActivate(): void {
    // Chromium refuses to compile a large module synchronously on the main thread.
    ready = initialize(Uint8Array.from(atob(WASM_BASE64), (byte) => byte.charCodeAt(0))).catch((error) =>
      console.error('warplens:', error),
    );
  }

  override async onTraceLoad(trace: unknown): Promise<void> {
    await ready;
    return super.onTraceLoad(trace);
  }
}
