import type { Registry } from '../../generated/core.js';
import type { Aggregation, RowData, SectionData, Term, Terminology } from '../model.js';
import { argument, core, text } from './core.js';
import { Lasting } from './traps.js';

/** Text with placeholders such as `{warp.pluralTitle}`, or a function of the terminology. */
export type Wording = string | ((terminology: Terminology) => string);

export interface Row extends Omit<RowData, 'label' | 'unit'> {
  label: Wording;
  unit?: Wording;
}

export interface Table {
  description?: Wording;
  rows: readonly Row[];
}

export interface Section extends Omit<SectionData, 'tables' | 'launchMetrics' | 'counterMetrics'> {
  launchMetrics?: readonly string[];
  counterMetrics?: readonly string[];
  tables: readonly Table[];
}

export type TerminologyInput = Omit<Terminology, 'providerName' | 'register'> & {
  providerName?: string;
  register?: Term;
};

const handles = new WeakMap<SectionRegistry, Lasting<Registry>>();
const builtin = new Lasting(() => core().Registry.builtin());

/** @internal */
export function coreRegistry(registry: SectionRegistry | undefined): Registry {
  return ((registry && handles.get(registry)) ?? builtin).get();
}

function hold(registry: SectionRegistry, make: () => Registry): void {
  const handle = new Lasting(make);
  // A failure belongs to this call, not to a later one.
  handle.get();
  handles.set(registry, handle);
}

function holding(make: () => Registry): SectionRegistry {
  const registry = new SectionRegistry();
  coreRegistry(registry).free();
  hold(registry, make);
  return registry;
}

/** Sections, well-known metrics and terminologies. A new one has our terminologies and nothing else. */
export class SectionRegistry {
  /** As the caller gave them, since functions cannot reach the core. */
  readonly #given = new Map<string, Section>();
  readonly #listeners = new Set<() => void>();

  constructor() {
    hold(this, () => new (core().Registry)());
  }

  /** A new registry that holds our sections and well-known metrics. */
  static builtin(): SectionRegistry {
    return holding(() => core().Registry.builtin());
  }

  /** @internal Makes a copy, in a Worker for instance, from `state()`. */
  static restore(state: string): SectionRegistry {
    return holding(() => core().Registry.restore(state));
  }

  /** The first section with an id stays. */
  registerSection(section: Section): void {
    const worded = this.#worded(section);
    if (!this.#change((handle) => handle.registerSection(worded))) return;
    this.#given.set(section.id, section);
    this.#changed();
  }

  /** Ascending by `order`, ties as registered; those without one come last. */
  getSections(): Section[] {
    return (coreRegistry(this).sections() as Section[]).map(
      (section) => this.#given.get(section.id) ?? section,
    );
  }

  getAllLaunchMetrics(): string[] {
    return coreRegistry(this).launchMetrics() as string[];
  }

  getAllCounterMetrics(): string[] {
    return coreRegistry(this).counterMetrics() as string[];
  }

  getCounterAggregations(): Map<string, Aggregation> {
    return new Map(coreRegistry(this).counterAggregations() as [string, Aggregation][]);
  }

  getSectionSystemPrompt(title: string): string | undefined {
    return coreRegistry(this).systemPrompt(text('title', title));
  }

  registerWellKnownMetric(role: string, ids: string | readonly string[]): void {
    const list = argument([ids].flat());
    this.#change((handle) => handle.registerWellKnownMetric(text('role', role), list));
    this.#changed();
  }

  getWellKnownMetricIds(role: string): string[] {
    return coreRegistry(this).wellKnownMetricIds(text('role', role));
  }

  getWellKnownMetricId(role: string, available: ReadonlySet<string>): string | undefined {
    return coreRegistry(this).wellKnownMetricId(text('role', role), new Set(available));
  }

  /** Replaces a terminology with the same id. */
  registerTerminology(id: string, terminology: TerminologyInput): void {
    const terms = argument(terminology);
    this.#change((handle) => handle.registerTerminology(text('id', id), terms));
    for (const section of this.#given.values()) {
      const worded = this.#worded(section);
      this.#change((handle) => handle.rewordSection(worded));
    }
    this.#changed();
  }

  getTerminologies(): Map<string, Terminology> {
    return new Map(coreRegistry(this).terminologies() as [string, Terminology][]);
  }

  /** @internal */
  state(): string {
    return coreRegistry(this).state();
  }

  /** @internal Returns the function that stops the calls. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #change<R>(change: (handle: Registry) => R): R {
    return handles.get(this)!.change(change);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }

  /** The section as JSON, with each function replaced by its text in every terminology. */
  #worded(section: Section): string {
    const terminologies = [...this.getTerminologies()];
    return JSON.stringify(section ?? null, (key, value: unknown) => {
      if (typeof value !== 'function' || !['label', 'unit', 'description'].includes(key)) return value;
      const word = value as (terminology: Terminology) => string;
      return Object.fromEntries(terminologies.map(([id, terminology]) => [id, word(terminology) ?? '']));
    });
  }
}

/** True when every required row is available. */
export function isTableVisible(table: Pick<Table, 'rows'>, available: ReadonlySet<string>): boolean {
  return core().isTableVisible(argument(table), new Set(available));
}
