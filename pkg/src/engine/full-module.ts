import init, * as glue from '../../generated/core.js';
import { useModule } from './local.js';

/** Where the WebAssembly module comes from: its bytes, its URL, a response, or the compiled module. */
export type WasmSource = BufferSource | string | URL | Response | WebAssembly.Module;

/** A second load beside the first would replace the instance under the engines that live in it. */
let loading: Promise<unknown> | undefined;

/** @internal For Node, whose `require` cannot load a module that awaits, and for helper threads. */
export function initializeNow(module: WebAssembly.Module): void {
  glue.initSync({ module });
  useModule(glue, { isFull: true });
}

/** @internal The module that was loaded. A thread that is given it shares its optimised code. */
export const compiledModule = (): WebAssembly.Module => glue.compiledModule();

/** Loads the WebAssembly module. Only users of `warplens/slim` call this. */
export async function initialize(source: WasmSource | Promise<WasmSource>): Promise<void> {
  const module = await source;
  await (loading ??= init({ module_or_path: module }).finally(() => (loading = undefined)));
  // Only a page's main thread cannot start an instance on the spot, should this one crash.
  if ('document' in globalThis) await glue.prepareSpare();
  useModule(glue, { isFull: true });
}
