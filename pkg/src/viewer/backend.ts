// What runs in the Worker. Each Worker holds one profile, so ending it cancels the work and frees all its memory.
import { openPerfetto, openRows, type RunQuery } from '../api/database.js';
import { loadCatalogue, searchDevices } from '../api/devices.js';
import { openProfile, type Progress } from '../api/open.js';
import type { Profile } from '../api/profile.js';
import { packRank } from '../api/ranks.js';
import { SectionRegistry } from '../api/registry.js';
import type { NamedFile, Source } from '../api/source.js';
import type { DeviceEntry, LaunchRows, Summary } from '../model.js';

export type Input = { files: Source } | { rows: LaunchRows } | { perfettoFile: Blob | undefined };

export type BlobFile = NamedFile & { data: Blob };

/** What the page has added to the built-in sections and devices. */
export interface Knowledge {
  registryState: string | undefined;
  catalogues: readonly (string | Uint8Array)[];
}

/** What the toolbar offers for an open profile. */
export interface Outline {
  summary: Summary;
  terminologies: { id: string; name: string }[];
  gpus: DeviceEntry[];
  prompts: Map<string, string | undefined>;
}

type Question =
  | 'table'
  | 'details'
  | 'launch'
  | 'launchOfSlice'
  | 'relativeNs'
  | 'setDevice'
  | 'attach'
  | 'overview'
  | 'report'
  | 'setBaseline'
  | 'baselineKernels'
  | 'pairWithBaseline'
  | 'baselineComparison'
  | 'baselineReport';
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
    { registryState, catalogues }: Knowledge,
    onProgress: (progress: Progress) => void,
    runQuery: RunQuery,
  ): Promise<void> {
    await this.#ready;
    catalogues.forEach(loadCatalogue);
    this.#registry =
      registryState === undefined ? SectionRegistry.builtin() : SectionRegistry.restore(registryState);
    const options = { registry: this.#registry, onProgress, signal: this.#closing.signal };
    if ('files' in input) this.#profile = await openProfile(input.files, options);
    else if ('rows' in input) this.#profile = openRows(input.rows, options);
    else this.#profile = await openPerfetto(runQuery, input.perfettoFile, options);
  }

  /** For a Worker that only helps to read a run. */
  async packRank(
    { name, data }: BlobFile,
    { catalogues }: Knowledge,
    onProgress: (progress: Progress) => void,
  ): Promise<Uint8Array | undefined> {
    await this.#ready;
    catalogues.forEach(loadCatalogue);
    return packRank(name, (bytes) => data.slice(0, bytes), { onProgress, signal: this.#closing.signal });
  }

  outline(): Outline {
    if (!this.#profile || !this.#registry) throw new Error('No profile is open.');
    return {
      summary: this.#profile.summary(),
      terminologies: [...this.#registry.getTerminologies()].map(([id, terms]) => ({
        id,
        name: terms.providerName,
      })),
      gpus: searchDevices(),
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
