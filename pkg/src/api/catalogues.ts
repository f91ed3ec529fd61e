import type { IntelCatalogue as CoreIntelCatalogue } from '../../generated/core.js';
import type {
  Capability,
  Constant,
  IntelDeviceMatch,
  IntelDevice,
  Instruction,
  ScaleType,
} from '../model.js';
import { argument, core, text } from './core.js';
import { bytesOfText } from './source.js';

/** The devices that Intel's offline compiler supports, as `ocloc query SUPPORTED_DEVICES` lists them. */
export class IntelCatalogue {
  readonly #core: CoreIntelCatalogue;

  private constructor(handle: CoreIntelCatalogue) {
    this.#core = handle;
  }

  static builtin(): IntelCatalogue {
    return new IntelCatalogue(core().IntelCatalogue.builtin());
  }

  static fromYaml(yaml: string | Uint8Array): IntelCatalogue {
    return new IntelCatalogue(core().IntelCatalogue.read(bytesOfText(yaml)));
  }

  static fromDevices(
    devices: readonly (Pick<IntelDevice, 'ipVersion'> & Partial<IntelDevice>)[],
    library = 'ocloc',
  ): IntelCatalogue {
    return new IntelCatalogue(core().IntelCatalogue.fromDevices(text('library', library), argument(devices)));
  }

  /** The union as one block, without repeats, in ocloc's order. */
  static merge(...catalogues: IntelCatalogue[]): IntelCatalogue {
    return new IntelCatalogue(core().IntelCatalogue.merge(catalogues.map((each) => each.#core.copy())));
  }

  /** Every block as it is, one after another. */
  static concat(...catalogues: IntelCatalogue[]): IntelCatalogue {
    return new IntelCatalogue(core().IntelCatalogue.concat(catalogues.map((each) => each.#core.copy())));
  }

  toYaml(): string {
    return this.#core.yaml();
  }

  devices(): IntelDeviceMatch[] {
    return this.#core.devices() as IntelDeviceMatch[];
  }

  /** By PCI id (`0x56a0`), acronym, group or IP version. */
  lookup(query: string): IntelDeviceMatch[] {
    return this.#core.lookup(text('query', query)) as IntelDeviceMatch[];
  }
}

/** Capabilities and instructions by target, such as `gfx90a:sramecc+`. A new one is empty; adding to a target creates it. */
export class ArchitectureCatalogue {
  readonly #core = new (core().ArchitectureCatalogue)();

  static builtin(): ArchitectureCatalogue {
    const catalogue = new ArchitectureCatalogue();
    catalogue.#core.addBuiltin();
    return catalogue;
  }

  /** rocRoller's YAML or MessagePack. Its targets replace ours of the same name; after an error nothing has changed. */
  load(file: string | Uint8Array): this {
    this.#core.load(bytesOfText(file));
    return this;
  }

  toYaml(): string {
    return this.#core.yaml();
  }

  /** Throws, naming it, on a capability that rocRoller has no number for. */
  toMessagePack(): Uint8Array {
    return this.#core.msgpack();
  }

  targets(): string[] {
    return this.#core.targets();
  }

  addCapability(target: string, name: string, value = 0): void {
    this.#core.addCapability(text('target', target), text('name', name), argument(value));
  }

  /** True by presence, whatever the value. */
  hasCapability(target: string, name: string): boolean {
    return this.getCapability(target, name) !== null;
  }

  getCapability(target: string, name: string): number | null {
    return this.#core.capability(text('target', target), text('name', name)) ?? null;
  }

  capabilities(target: string): Capability[] {
    return this.#core.capabilities(text('target', target)) as Capability[];
  }

  addInstruction(target: string, instruction: Pick<Instruction, 'name'> & Partial<Instruction>): void {
    this.#core.addInstruction(text('target', target), argument(instruction));
  }

  hasInstruction(target: string, name: string): boolean {
    return this.getInstruction(target, name) !== null;
  }

  getInstruction(target: string, name: string): Instruction | null {
    return this.#core.instruction(text('target', target), text('name', name)) as Instruction | null;
  }

  instructions(target: string): Instruction[] {
    return this.#core.instructions(text('target', target)) as Instruction[];
  }

  /** As in `{ f32: 0.5 }` or `{ i32: 64 }`. `null` for a target that is not AMD's from gfx8 on. */
  isInlineConstant(target: string, constant: Constant): boolean | null {
    return this.#core.isInlineConstant(text('target', target), argument(constant)) as boolean | null;
  }

  scaleBlockSizes(target: string): number[] {
    return this.#core.scaleBlockSizes(text('target', target)) as number[];
  }

  scaleTypes(target: string): ScaleType[] {
    return this.#core.scaleTypes(text('target', target)) as ScaleType[];
  }
}
