import { wrongType } from '../engine/errors.js';
import type { LocalEngine } from '../engine/local.js';
import type { Aggregation, Handle, RowData, SectionData, TableData, Term, Terminology } from '../model.js';
import { engine, Lasting } from './shared-engine.js';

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
  /** What a menu calls it, if there is no `providerName`. */
  name?: string;
  register?: Term;
};

const inEngine = new WeakMap<SectionRegistry, Lasting>();

/** @internal In the present `engine()`. No handle stands for the built-in sections. */
export function handleOf(registry: SectionRegistry | undefined): Handle | undefined {
  return registry && inEngine.get(registry)?.handle;
}

function holding(make: (engine: LocalEngine) => Handle): SectionRegistry {
  const registry = new SectionRegistry();
  inEngine.get(registry)?.free();
  inEngine.set(registry, new Lasting(make));
  return registry;
}

/** Sections, well-known metrics and terminologies. A new one has our terminologies and nothing else. */
export class SectionRegistry {
  /** As the caller gave them, since functions cannot reach the core. */
  readonly #given = new Map<string, Section>();
  readonly #listeners = new Set<() => void>();

  constructor() {
    inEngine.set(this, new Lasting((engine) => engine.call('registry', 'create', { isBuiltin: false })));
  }

  /** A new registry that holds our sections and well-known metrics. */
  static builtin(): SectionRegistry {
    return holding((engine) => engine.call('registry', 'create', { isBuiltin: true }));
  }

  /** @internal Makes a copy from `state()`. */
  static restore(state: string): SectionRegistry {
    return holding((engine) => engine.call('profiles', 'restoreRegistry', { state }));
  }

  /** If a section with this id is registered already, that one stays. */
  registerSection(given: Section): void {
    const section = this.#worded(given);
    const isNew = this.#lasting.change((engine, registry) =>
      engine.call('registry', 'registerSection', { registry, section }),
    );
    if (!isNew) return;
    this.#given.set(given.id, given);
    this.#changed();
  }

  /** Ascending by `order`, ties as registered; those without one come last. */
  getSections(): Section[] {
    const sections = engine().call('registry', 'sections', this.#own) as Section[];
    return sections.map((section) => this.#given.get(section.id) ?? section);
  }

  getAllLaunchMetrics(): string[] {
    return engine().call('registry', 'launchMetrics', this.#own);
  }

  getAllCounterMetrics(): string[] {
    return engine().call('registry', 'counterMetrics', this.#own);
  }

  getCounterAggregations(): Map<string, Aggregation> {
    return new Map(engine().call('registry', 'counterAggregations', this.#own));
  }

  getSectionSystemPrompt(title: string): string | undefined {
    return engine().call('registry', 'systemPrompt', { ...this.#own, title }) ?? undefined;
  }

  registerWellKnownMetric(role: string, idOrIds: string | readonly string[]): void {
    const ids = [idOrIds].flat();
    this.#lasting.change((engine, registry) =>
      engine.call('registry', 'registerWellKnownMetric', { registry, role, ids }),
    );
    this.#changed();
  }

  getWellKnownMetricIds(role: string): string[] {
    return engine().call('registry', 'wellKnownMetricIds', { ...this.#own, role });
  }

  getWellKnownMetricId(role: string, available: ReadonlySet<string>): string | undefined {
    const args = { ...this.#own, role, available: idsIn(available) };
    return engine().call('registry', 'wellKnownMetricId', args) ?? undefined;
  }

  /** Replaces a terminology with the same id. */
  registerTerminology(id: string, given: TerminologyInput): void {
    // A copy, since the change may be made again after the caller has altered its object.
    const named = given?.name ? { ...given, providerName: given.providerName ?? given.name } : given;
    const terminology = JSON.parse(JSON.stringify(named ?? null)) as Terminology;
    this.#lasting.change((engine, registry) =>
      engine.call('registry', 'registerTerminology', { registry, id, terminology }),
    );
    for (const section of [...this.#given.values()].map((each) => this.#worded(each))) {
      this.#lasting.change((engine, registry) =>
        engine.call('registry', 'rewordSection', { registry, section }),
      );
    }
    this.#changed();
  }

  getTerminologies(): Map<string, Terminology> {
    return new Map(engine().call('registry', 'terminologies', this.#own));
  }

  /** @internal */
  state(): string {
    return JSON.stringify(engine().call('registry', 'state', this.#own));
  }

  /** @internal Returns the function that stops the calls. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  get #lasting(): Lasting {
    return inEngine.get(this)!;
  }

  get #own(): { registry: Handle } {
    return { registry: this.#lasting.handle };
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
  const args = { table: table as TableData, available: idsIn(available) };
  return engine().call('registry', 'isTableVisible', args);
}

function idsIn(available: ReadonlySet<string>): string[] {
  if (available != null && !(Symbol.iterator in Object(available)))
    throw wrongType('available', available, 'a Set of ids');
  return [...new Set(available)].filter((id) => typeof id === 'string');
}
