// An engine on this thread, in a WebAssembly module that an entry point has loaded.
//
// A panic or a failed allocation stops WebAssembly halfway through a call, and leaves its memory in no state to go on
// with. So the module's instance is then replaced, and every engine that lived in the old one is lost.
import type { EngineRequest, EngineResponse } from '../model.js';
import { errorOf, failure, messageOf, type ErrorData } from './errors.js';
import {
  encode,
  requestOf,
  resultOf,
  type ArgumentsOf,
  type Caller,
  type RequestName,
  type ResultOf,
  type Topic,
} from './protocol.js';

/** What wasm-bindgen generates, which is the same for both modules. */
export interface Glue {
  Engine: new () => { answer(request: string, buffers: Uint8Array[]): unknown; free(): void };
  __wbg_reset_state(): void;
}

/** One instance of a module. */
interface Instance {
  glue: Glue;
  /** The calculator's small module cannot read profiles or catalogue files. */
  isFull: boolean;
}

let current: Instance | undefined;

/** Makes later engines use a module that has been loaded. The full module replaces the small one, and then stays. */
export function useModule(glue: Glue, { isFull }: { isFull: boolean }): void {
  if (!current?.isFull) current = { glue, isFull };
}

export function loadedModule(): 'none' | 'calculator' | 'full' {
  return current ? (current.isFull ? 'full' : 'calculator') : 'none';
}

export function notInitialized(): Error {
  return failure('not-initialized', 'Call and await initialize(wasm) before using warplens/slim.');
}

export function lost(): Error {
  const message =
    'This was lost when another call ran out of memory or failed inside warplens. Open or load it again.';
  return failure('crashed', message);
}

/** A stack overflow is a `RangeError`, but in Firefox an `InternalError`. */
const isTrap = (error: Error): boolean =>
  ['RuntimeError', 'RangeError', 'InternalError'].includes(error.name);

export class LocalEngine implements Caller {
  readonly #instance: Instance;
  readonly #core: InstanceType<Glue['Engine']>;

  constructor() {
    if (!current) throw notInitialized();
    this.#instance = current;
    this.#core = new current.glue.Engine();
  }

  get isLost(): boolean {
    return this.#instance !== current;
  }

  send(request: EngineRequest): EngineResponse {
    if (this.isLost) throw lost();
    const { json, buffers } = encode(request);
    try {
      return this.#core.answer(json, buffers) as EngineResponse;
    } catch (error) {
      if (!(error instanceof Error)) throw errorOf(error as ErrorData);
      throw isTrap(error) ? this.#restart(error) : error;
    }
  }

  call<T extends Topic, N extends RequestName<T>>(
    topic: T,
    name: N,
    args: ArgumentsOf<T, N>,
  ): ResultOf<T, N> {
    return resultOf(this.send(requestOf(topic, name, args)), topic, name);
  }

  /** Frees all that the engine holds. */
  close(): void {
    if (!this.isLost) this.#core.free();
  }

  #restart(trap: Error): Error {
    this.#instance.glue.__wbg_reset_state();
    current = { ...this.#instance };
    const message =
      `warplens ran out of memory or failed inside (${messageOf(trap)}), and had to close the profiles that it held. ` +
      'Other files will still open. If this one is very large, record a shorter run.';
    return Object.assign(failure('crashed', message), { cause: trap });
  }
}
