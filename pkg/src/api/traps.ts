// A panic or a failed allocation stops WebAssembly halfway through a call, and leaves its memory in no state to go on
// with. So the instance is replaced, and all that lived in the old one is gone.
import { failure, messageOf } from './errors.js';

type Call = (this: unknown, ...args: unknown[]) => unknown;

/** What wasm-bindgen adds with `reset_state_function`. */
interface Glue {
  __wbg_reset_state(): void;
}
type Handle = { __wbg_inst?: number } | null | undefined;

const LOST =
  'This was lost when another call ran out of memory or failed inside warplens. Open or load it again.';

/** Counts as the glue does. */
let instance = 0;

const isLost = (value: unknown): boolean => ((value as Handle)?.__wbg_inst ?? instance) !== instance;

/** A stack overflow is a `RangeError`, but in Firefox an `InternalError`. */
const isTrap = (error: unknown): boolean =>
  error instanceof Error && ['RuntimeError', 'RangeError', 'InternalError'].includes(error.name);

/** @internal Returns the glue's exports, made safe to call. The methods of its classes are changed in place. */
export function guard<T extends Glue>(glue: T): T {
  function explained(error: unknown, handles: unknown[]): unknown {
    if (handles.some(isLost)) return failure('crashed', LOST);
    if (!isTrap(error)) return error;
    glue.__wbg_reset_state();
    instance++;
    const message =
      `warplens ran out of memory or failed inside (${messageOf(error)}), and had to close the profiles that it held. ` +
      'Other files will still open. If this one is very large, record a shorter run.';
    return Object.assign(failure('crashed', message), { cause: error });
  }

  const guarded = (call: Call): Call =>
    function (...args) {
      // Its address means something else in the new instance.
      if (call.name === 'free' && isLost(this)) return undefined;
      try {
        return new.target ? (Reflect.construct(call, args) as unknown) : call.apply(this, args);
      } catch (error) {
        throw explained(error, [this, ...args]);
      }
    };

  function guardMembers(owner: object): void {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      const isGlues = name === 'constructor' || name.startsWith('__');
      if (typeof value === 'function' && !isGlues) Object.assign(owner, { [name]: guarded(value as Call) });
    }
  }

  const exports = Object.entries(glue as Record<keyof T, Call>).map(([name, call]) => {
    guardMembers(call);
    guardMembers((call.prototype ?? {}) as object);
    // By way of its prototype, the wrapper of a class has the static methods.
    return [name, Object.setPrototypeOf(guarded(call), call) as unknown];
  });
  return Object.fromEntries(exports) as T;
}

/** @internal State in the core that later files need, and so is built again after a trap. */
export class Lasting<T> {
  readonly #make: () => T;
  readonly #changes: ((value: T) => unknown)[] = [];
  #made: { value: T; instance: number } | undefined;

  constructor(make: () => T) {
    this.#make = make;
  }

  get(): T {
    if (this.#made?.instance !== instance) {
      const value = this.#make();
      for (const change of this.#changes) change(value);
      this.#made = { value, instance };
    }
    return this.#made.value;
  }

  /** `change` may run again later, so it must hold nothing that its caller can alter. */
  change<R>(change: (value: T) => R): R {
    const result = change(this.get());
    this.#changes.push(change);
    return result;
  }
}
