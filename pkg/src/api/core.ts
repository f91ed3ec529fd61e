import init, * as generated from '../../generated/core.js';
import { failure } from './errors.js';

/** Where the WebAssembly module comes from: its bytes, its URL, a response, or the compiled module. */
export type WasmSource = BufferSource | string | URL | Response | WebAssembly.Module;

let isReady = false;

/** Loads the core. Only users of `warplens/slim` call this. */
export async function initialize(source: WasmSource | Promise<WasmSource>): Promise<void> {
  await init({ module_or_path: await source });
  isReady = true;
}

/** @internal */
export function initializeNow(bytes: BufferSource): void {
  generated.initSync({ module: bytes });
  isReady = true;
}

/** @internal */
export function core(): typeof generated {
  if (!isReady)
    throw failure('not-initialized', 'Call and await initialize(wasm) before using warplens/slim.');
  return generated;
}

/** @internal An argument for the core. JSON has no NaN, and its `null` in that place would mean "unknown". */
export function argument(value: unknown): string {
  return JSON.stringify(value ?? null, (_, member: unknown) => {
    if (typeof member === 'bigint') return Number(member);
    return typeof member === 'number' && !Number.isFinite(member) ? String(member) : member;
  });
}
