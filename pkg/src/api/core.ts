import init, * as generated from '../../generated/core.js';
import { failure, wrongType } from './errors.js';
import { guard, Lasting } from './traps.js';

/** Where the WebAssembly module comes from: its bytes, its URL, a response, or the compiled module. */
export type WasmSource = BufferSource | string | URL | Response | WebAssembly.Module;

let guarded: typeof generated | undefined;

const instance = new Lasting(() => {
  if (guarded) return guarded;
  throw failure('not-initialized', 'Call and await initialize(wasm) before using warplens/slim.');
});

/** Loads the core. Only users of `warplens/slim` call this. */
export async function initialize(source: WasmSource | Promise<WasmSource>): Promise<void> {
  await init({ module_or_path: await source });
  guarded ??= guard(generated);
}

/** @internal */
export function initializeNow(bytes: BufferSource): void {
  generated.initSync({ module: bytes });
  guarded ??= guard(generated);
}

/** @internal Every function, class and method that it leads to recovers from a trap. */
export function core(): typeof generated {
  return instance.get();
}

/** @internal For a call that changes what the core knows. It is repeated after a trap. */
export function changeCore<R>(change: (core: typeof generated) => R): R {
  return instance.change(change);
}

/** @internal An argument for the core. JSON has no NaN, and its `null` in that place would mean "unknown". */
export function argument(value: unknown): string {
  return JSON.stringify(value ?? null, (_, member: unknown) => {
    if (typeof member === 'bigint') return Number(member);
    return typeof member === 'number' && !Number.isFinite(member) ? String(member) : member;
  });
}

/** @internal Text for the core. The glue would take any other value for a string too, and trap. */
export function text(field: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw wrongType(field, value, 'a string');
}
