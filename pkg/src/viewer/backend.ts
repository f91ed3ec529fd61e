// What runs in the Worker. Each Worker holds one profile, so ending it cancels the work and frees all its memory.
import { core } from '../api/core.js';
import { openPerfetto, openRows, type RunQuery } from '../api/database.js';
import { openProfile, type Progress } from '../api/open.js';
import type { Profile } from '../api/profile.js';
import { SectionRegistry } from '../api/registry.js';
import type { Source } from '../api/source.js';
import type { LaunchRows, Product, Summary, Vendor } from '../model.js';

export type Input = { files: Source } | { rows: LaunchRows } | { perfettoFile: Blob | undefined };

/** What the toolbar offers for an open profile. */
export interface Overview {
  summary: Summary;
  terminologies: { id: string; name: string }[];
  gpus: { name: string; arch: string; vendor: Vendor }[];
  prompts: Map<string, string | undefined>;
}

type Question = 'table' | 'details' | 'launch' | 'launchOfSlice' | 'relativeNs' | 'setDevice' | 'report';
export type Questions = Pick<Profile, Question>;

export class Backend {
  readonly #ready: Promise<void>;
  readonly #closing = new AbortController();
  #registry: SectionRegistry | undefined;
  #profile: Profile | undefined;

  constructor(ready: Promise<void>) {
    this.#ready = ready;
  }

  async open(
    input: Input,
    registryState: string | undefined,
    onProgress: (progress: Progress) => void,
    runQuery: RunQuery,
  ): Promise<void> {
    await this.#ready;
    this.#registry =
      registryState === undefined ? SectionRegistry.builtin() : SectionRegistry.restore(registryState);
    const options = { registry: this.#registry, onProgress, signal: this.#closing.signal };
    if ('files' in input) this.#profile = await openProfile(input.files, options);
    else if ('rows' in input) this.#profile = openRows(input.rows, options);
    else this.#profile = await openPerfetto(runQuery, input.perfettoFile, options);
  }

  overview(): Overview {
    if (!this.#profile || !this.#registry) throw new Error('No profile is open.');
    const vendors = new Map(core().architectures() as [string, Vendor][]);
    const products = (core().products() as Product[]).map(({ name, arch }) => ({ name, arch }));
    const gpus = [...products, ...[...vendors.keys()].map((arch) => ({ name: arch, arch }))];
    return {
      summary: this.#profile.summary(),
      terminologies: [...this.#registry.getTerminologies()].map(([id, terms]) => ({
        id,
        name: terms.providerName,
      })),
      gpus: gpus.map((gpu) => ({ ...gpu, vendor: vendors.get(gpu.arch) as Vendor })),
      prompts: new Map(this.#registry.getSections().map((section) => [section.id, section.analysisPrompt])),
    };
  }

  /** For a host without a Worker to end. */
  close(): void {
    this.#closing.abort();
    this.#profile?.free();
  }

  ask(question: Question, args: unknown[]): unknown {
    if (!this.#profile) throw new Error('No profile is open.');
    return (this.#profile[question] as (...args: unknown[]) => unknown)(...args);
  }
}
