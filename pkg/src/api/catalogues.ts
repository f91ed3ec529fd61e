// Catalogue files. They need the full module, which holds the readers of YAML and MessagePack.
import type { LocalEngine } from '../engine/local.js';
import type { ArgumentsOf, RequestName, ResultOf } from '../engine/protocol.js';
import { bytesOfText } from '../engine/source.js';
import type {
  Capability,
  Constant,
  Handle,
  IntelDeviceMatch,
  IntelDevice,
  Instruction,
  ScaleType,
} from '../model.js';
import { addCatalogueFile, fullEngine, Held } from './shared-engine.js';

/**
 * Adds a device file of ours, ocloc's YAML, or rocRoller's YAML or MessagePack to what every later call knows, and
 * says what it held. After an error nothing has changed.
 */
export function loadCatalogue(file: string | Uint8Array): string {
  return addCatalogueFile(bytesOfText(file).slice());
}

function create(make: (engine: LocalEngine) => Handle): Held {
  return new Held(fullEngine(), make(fullEngine()));
}

/** A request about the catalogue that is held. */
function call<N extends RequestName<'catalogues'>>(
  { engine, handle }: Held,
  name: N,
  args: Omit<ArgumentsOf<'catalogues', N>, 'catalogue'>,
): ResultOf<'catalogues', N> {
  return engine.call('catalogues', name, { catalogue: handle, ...args } as ArgumentsOf<'catalogues', N>);
}

/** The devices that Intel's offline compiler supports, as `ocloc query SUPPORTED_DEVICES` lists them. */
export class IntelCatalogue {
  readonly #held: Held;

  private constructor(make: (engine: LocalEngine) => Handle) {
    this.#held = create(make);
  }

  static builtin(): IntelCatalogue {
    return new IntelCatalogue((engine) => engine.call('catalogues', 'intelBuiltin', {}));
  }

  static fromYaml(yaml: string | Uint8Array): IntelCatalogue {
    const file = bytesOfText(yaml);
    return new IntelCatalogue((engine) => engine.call('catalogues', 'intelFromYaml', { file }));
  }

  static fromDevices(
    devices: readonly (Pick<IntelDevice, 'ipVersion'> & Partial<IntelDevice>)[],
    library = 'ocloc',
  ): IntelCatalogue {
    const args = { library, devices: devices as IntelDevice[] };
    return new IntelCatalogue((engine) => engine.call('catalogues', 'intelFromDevices', args));
  }

  /** The union as one block, without repeats, in ocloc's order. */
  static merge(...catalogues: IntelCatalogue[]): IntelCatalogue {
    return IntelCatalogue.#combine('intelMerge', catalogues);
  }

  /** Every block as it is, one after another. */
  static concat(...catalogues: IntelCatalogue[]): IntelCatalogue {
    return IntelCatalogue.#combine('intelConcat', catalogues);
  }

  static #combine(how: 'intelMerge' | 'intelConcat', all: IntelCatalogue[]): IntelCatalogue {
    return new IntelCatalogue((engine) =>
      engine.call('catalogues', how, { catalogues: all.map((each) => each.#held.handleIn(engine)) }),
    );
  }

  toYaml(): string {
    return call(this.#held, 'intelToYaml', {});
  }

  devices(): IntelDeviceMatch[] {
    return call(this.#held, 'intelDevices', {});
  }

  /** By PCI id (`0x56a0`), acronym, group or IP version. */
  lookup(query: string): IntelDeviceMatch[] {
    return call(this.#held, 'intelLookup', { query });
  }
}

/** Capabilities and instructions by target, such as `gfx90a:sramecc+`. A new one is empty; adding to a target creates it. */
export class ArchitectureCatalogue {
  readonly #held = create((engine) => engine.call('catalogues', 'createArchitectures', {}));

  static builtin(): ArchitectureCatalogue {
    const catalogue = new ArchitectureCatalogue();
    call(catalogue.#held, 'addBuiltinArchitectures', {});
    return catalogue;
  }

  /** rocRoller's YAML or MessagePack. Its targets replace ours of the same name; after an error nothing has changed. */
  load(file: string | Uint8Array): this {
    call(this.#held, 'loadArchitectures', { file: bytesOfText(file) });
    return this;
  }

  toYaml(): string {
    return call(this.#held, 'architecturesToYaml', {});
  }

  /** Throws, naming it, on a capability that rocRoller has no number for. */
  toMessagePack(): Uint8Array {
    return call(this.#held, 'architecturesToMessagePack', {});
  }

  targets(): string[] {
    return call(this.#held, 'targets', {});
  }

  addCapability(target: string, name: string, value = 0): void {
    call(this.#held, 'addCapability', { target, name, value });
  }

  /** True by presence, whatever the value. */
  hasCapability(target: string, name: string): boolean {
    return this.getCapability(target, name) !== null;
  }

  getCapability(target: string, name: string): number | null {
    return call(this.#held, 'capability', { target, name });
  }

  capabilities(target: string): Capability[] {
    return call(this.#held, 'capabilities', { target });
  }

  addInstruction(target: string, instruction: Pick<Instruction, 'name'> & Partial<Instruction>): void {
    call(this.#held, 'addInstruction', { target, instruction: instruction as Instruction });
  }

  hasInstruction(target: string, name: string): boolean {
    return this.getInstruction(target, name) !== null;
  }

  getInstruction(target: string, name: string): Instruction | null {
    return call(this.#held, 'instruction', { target, name });
  }

  instructions(target: string): Instruction[] {
    return call(this.#held, 'instructions', { target });
  }

  /** As in `{ f32: 0.5 }` or `{ i32: 64 }`. `null` for a target that is not AMD's from gfx8 on. */
  isInlineConstant(target: string, constant: Constant): boolean | null {
    return call(this.#held, 'isInlineConstant', { target, constant });
  }

  scaleBlockSizes(target: string): number[] {
    return call(this.#held, 'scaleBlockSizes', { target });
  }

  scaleTypes(target: string): ScaleType[] {
    return call(this.#held, 'scaleTypes', { target });
  }
}
