import type { Profile as CoreProfile } from '../../generated/core.js';
import type {
  Attachment,
  Comparison,
  ComparisonFormat,
  Details,
  Finding,
  FindingOptions,
  KernelQuery,
  KernelTotals,
  Launch,
  OccupancyRecord,
  OccupancyThread,
  Overview,
  ReportOptions,
  Roofline,
  SectionOptions,
  SectionView,
  Subject,
  Summary,
  TablePage,
  TableQuery,
} from '../model.js';
import { argument } from './core.js';
import { failure } from './errors.js';
import { readFiles, type OpenOptions } from './open.js';
import { coreRegistry, type SectionRegistry } from './registry.js';
import type { Source } from './source.js';

/** An open profile. Results are plain data, and stay valid after `free()`. */
export class Profile {
  #handle: CoreProfile | undefined;
  readonly #registry: SectionRegistry | undefined;

  /** @internal */
  constructor(handle: CoreProfile, registry: SectionRegistry | undefined) {
    this.#handle = handle;
    this.#registry = registry;
  }

  summary(): Summary {
    return this.#core().summary() as Summary;
  }

  /** One row per name, most time first. */
  kernels(query: KernelQuery = {}): KernelTotals[] {
    return this.#core().kernels(argument(query)) as KernelTotals[];
  }

  /** Launches count from 0, in file order. */
  launch(index: number): Launch {
    return this.#core().launch(argument(index)) as Launch;
  }

  /** The sections that have data for a launch, ready to draw. */
  sections(index: number, options: SectionOptions = {}): SectionView[] {
    return this.#core().sections(argument(index), argument(options)) as SectionView[];
  }

  /** How the GPUs spent their time, what cost most, and the findings. */
  overview(options: Pick<FindingOptions, 'terminology'> = {}): Overview {
    return this.#core().overview(argument(options.terminology)) as Overview;
  }

  /** What to fix, most time at stake first. */
  findings(options: FindingOptions = {}): Finding[] {
    return this.#core().findings(argument(options)) as Finding[];
  }

  /** `null` where the launch's counters do not give both its arithmetic and its memory traffic. */
  roofline(index: number): Roofline | null {
    return this.#core().roofline(argument(index)) as Roofline | null;
  }

  /** A report as text, Markdown, CSV or HTML, or as JSON that opens again and serves as a baseline. */
  report(options: ReportOptions = {}): string {
    return this.#core().report(argument(options));
  }

  /** Says which GPU ran the kernels, by product or architecture. What the profile itself records stays. */
  setDevice(name: string): void {
    this.#core().setDevice(argument(name));
  }

  /** Gives launches the counters of another profile of the same program, matched by kernel name and launch shape. */
  async attach(
    source: Source,
    options: Pick<OpenOptions, 'onProgress' | 'signal'> = {},
  ): Promise<Attachment> {
    const other = await this.#read(source, options);
    return this.#core().attach(other) as Attachment;
  }

  /** The host threads of a CodeXL or RCP `.occupancy` file; empty for other formats. */
  occupancyThreads(): OccupancyThread[] {
    return this.#core().occupancyThreads() as OccupancyThread[];
  }

  /** Every field of one row of such a file. `index` counts from 0 within the thread. */
  occupancyRecord(threadId: number, index: number): OccupancyRecord {
    return this.#core().occupancyRecord(argument(threadId), argument(index)) as OccupancyRecord;
  }

  /** Releases the memory. Calling it again does nothing. */
  free(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  /** @internal */
  table(query: TableQuery): TablePage {
    return this.#core().table(argument(query)) as TablePage;
  }

  /** @internal */
  details(subject: Subject, options: SectionOptions): Details {
    return this.#core().details(argument(subject), argument(options)) as Details;
  }

  /** @internal The launch that a slice of the host's timeline stands for. */
  launchOfSlice(sliceId: number): number | undefined {
    return this.#core().launchOfSlice(sliceId);
  }

  /** @internal A time of the host's timeline, on the clock of `launch.startNs`. */
  relativeNs(timestamp: bigint): number {
    return this.#core().relativeNs(timestamp);
  }

  /** @internal The profile that the table and the details show differences from. */
  async setBaseline(source: Source | undefined): Promise<void> {
    const baseline = source && (await this.#read(source, {}));
    this.#core().setBaseline(baseline);
  }

  /** @internal Their short names, by id. */
  baselineKernels(): string[] {
    return this.#core().baselineKernels();
  }

  /** @internal */
  pairWithBaseline(baseKernel: number, kernel: number): void {
    this.#core().pairWithBaseline(baseKernel, kernel);
  }

  /** @internal */
  baselineComparison(terminology: string | undefined): Comparison | null {
    return this.#core().compareWithBaseline(terminology) as Comparison | null;
  }

  /** @internal */
  baselineReport(terminology: string | undefined, format: ComparisonFormat): string {
    return this.#core().compareWithBaseline(terminology, argument(format)) as string;
  }

  /** @internal */
  static handleOf(profile: Profile): CoreProfile {
    if (profile instanceof Profile) return profile.#core();
    throw failure('invalid-input', `profile: found ${typeof profile}, expected the result of openProfile`);
  }

  async #read(source: Source, options: OpenOptions): Promise<CoreProfile> {
    this.#core();
    const other = await readFiles(source, { ...options, registry: this.#registry });
    // It may have been freed meanwhile.
    if (!this.#handle) other.free();
    return other;
  }

  #core(): CoreProfile {
    if (!this.#handle) throw failure('freed', 'This profile was freed. Open it again to use it.');
    // Sections may have been registered since the last call.
    if (this.#registry) this.#handle.setRegistry(coreRegistry(this.#registry));
    return this.#handle;
  }
}
