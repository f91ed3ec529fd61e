// The one engine behind the functions of the API. It is replaced after a crash, and when the full module follows the
// calculator's. The GPUs and sections that the caller has added are then added to the new one.
import { loadedModule, LocalEngine, lost, notInitialized } from '../engine/local.js';
import type { Handle } from '../model.js';

const catalogueFiles: Uint8Array[] = [];
let shared: LocalEngine | undefined;

export function engine(): LocalEngine {
  if (!shared || shared.isLost) {
    const next = new LocalEngine();
    for (const file of catalogueFiles) next.call('catalogues', 'load', { file });
    shared = next;
  }
  return shared;
}

/** For what the calculator's module cannot do. */
export function fullEngine(): LocalEngine {
  if (loadedModule() !== 'full') throw notInitialized();
  return engine();
}

/** The file is kept for the next engine, so the caller must not change it. */
export function addCatalogueFile(file: Uint8Array): string {
  const contents = fullEngine().call('catalogues', 'load', { file });
  catalogueFiles.push(file);
  return contents;
}

const collected = new FinalizationRegistry<() => void>((free) => free());

function freeing(owner: LocalEngine, handle: Handle): () => void {
  return () => void (owner.isLost || owner.call('objects', 'free', { handle }));
}

/** An object in an engine. If it is not freed, it goes when JavaScript collects this. */
export class Held {
  readonly engine: LocalEngine;
  readonly handle: Handle;

  constructor(owner: LocalEngine, handle: Handle) {
    this.engine = owner;
    this.handle = handle;
    collected.register(this, freeing(owner, handle), this);
  }

  /** For a request to `other`, where the handle of a lost engine would mean something else. */
  handleIn(other: LocalEngine): Handle {
    if (other !== this.engine) throw lost();
    return this.handle;
  }

  free(): void {
    collected.unregister(this);
    freeing(this.engine, this.handle)();
  }
}

/** An object that later calls need, and that is therefore built again in each new engine. */
export class Lasting {
  readonly #make: (engine: LocalEngine) => Handle;
  readonly #changes: ((engine: LocalEngine, handle: Handle) => unknown)[] = [];
  #held: Held;

  constructor(make: (engine: LocalEngine) => Handle) {
    this.#make = make;
    this.#held = this.#build();
  }

  /** In the present `engine()`. */
  get handle(): Handle {
    if (this.#held.engine.isLost) this.#held = this.#build();
    return this.#held.handle;
  }

  /** `change` may run again later, so it must hold nothing that its caller can alter. */
  change<R>(change: (engine: LocalEngine, handle: Handle) => R): R {
    const result = change(engine(), this.handle);
    this.#changes.push(change);
    return result;
  }

  free(): void {
    this.#held.free();
  }

  #build(): Held {
    const held = new Held(engine(), this.#make(engine()));
    for (const change of this.#changes) change(held.engine, held.handle);
    return held;
  }
}
