import { checkedOptions, failure } from '../engine/errors.js';
import {
  answerTo,
  questionOf,
  type AnswerTo,
  type QuestionName,
  type QuestionOf,
} from '../engine/protocol.js';
import { readFiles } from '../engine/reading.js';
import type { Progress, Source } from '../engine/source.js';
import type {
  Attachment,
  Breakdown,
  BreakdownRow,
  Caller,
  CollectiveRow,
  Finding,
  FindingOptions,
  IdleRow,
  KernelQuery,
  KernelShare,
  KernelSource,
  KernelTotals,
  Launch,
  Memory,
  MemoryChart,
  OccupancyRecord,
  OccupancyThread,
  Overview,
  Ranks,
  ReportOptions,
  Roofline,
  RunSteps,
  Scope,
  SectionOptions,
  SectionView,
  ShapeRow,
  Summary,
  SuppliedSource,
  ToolAdvice,
  TreeNode,
  TreeOptions,
} from '../model.js';
import { handleOf, type SectionRegistry } from './registry.js';
import { Held } from './shared-engine.js';

/** An open profile. Results are plain data, and stay valid after `free()`. */
export class Profile {
  #held: Held | undefined;
  readonly #registry: SectionRegistry | undefined;

  /** @internal */
  constructor(held: Held, registry: SectionRegistry | undefined) {
    this.#held = held;
    this.#registry = registry;
  }

  summary(): Summary {
    return this.ask('summary', {});
  }

  /** One row per name, most time first. */
  kernels(query: KernelQuery = {}): KernelTotals[] {
    return this.ask('kernels', { query });
  }

  /** Launches count from 0, in file order. */
  launch(index: number): Launch {
    return this.ask('launch', { launch: index });
  }

  /** The sections that have data for a launch, ready to draw. */
  sections(index: number, options: SectionOptions = {}): SectionView[] {
    return this.ask('sections', { launch: index, options });
  }

  /** How the GPUs spent their time, what cost most, and the findings. */
  overview(options: Pick<FindingOptions, 'terminology'> = {}): Overview {
    return this.ask('overview', { terminology: checkedOptions(options).terminology });
  }

  /** What to fix, most time at stake first. */
  findings(options: FindingOptions = {}): Finding[] {
    return this.ask('findings', { options });
  }

  /** The steps in order, and the steady one split into phases. */
  steps(scope: Scope = {}): RunSteps {
    return this.ask('steps', { scope });
  }

  /** Kernel time by step, phase, annotation, module, function, operator or category. The rows add up to the whole. */
  breakdown(by: Breakdown, scope: Scope = {}): BreakdownRow[] {
    return this.ask('breakdown', { by, scope });
  }

  /** The kernels of the row of `breakdown(by)` that has this name. */
  kernelsOfRow(by: Breakdown, name: string, scope: Scope = {}): KernelShare[] {
    return this.ask('kernelsOfRow', { by, name, scope });
  }

  /** Kernel time by call path. Each node is followed by those under it. */
  callTree(options: TreeOptions = {}, scope: Scope = {}): TreeNode[] {
    return this.ask('callTree', { options, scope });
  }

  /** The kernels under a node of the tree that the same options and scope gave. */
  kernelsOfNode(id: number, options: TreeOptions = {}, scope: Scope = {}): KernelShare[] {
    return this.ask('kernelsOfNode', { node: id, options, scope });
  }

  /** The call paths that launch the kernel with this `id`, most time first. */
  callers(kernel: number, scope: Scope = {}): Caller[] {
    return this.ask('callers', { kernel, scope });
  }

  /** Why the GPUs were idle. The rows add up to the idle time. */
  idle(scope: Scope = {}): IdleRow[] {
    return this.ask('idle', { scope });
  }

  /** Each operator and shape, with its TFLOP/s and GB/s against the GPU's peaks. */
  shapes(scope: Scope = {}): ShapeRow[] {
    return this.ask('shapes', { scope });
  }

  /** The collectives by kind and size, with their bandwidths. */
  collectives(scope: Scope = {}): CollectiveRow[] {
    return this.ask('collectives', { scope });
  }

  /** How long each rank waited for the others, and which one they waited for. */
  ranks(scope: Scope = {}): Ranks {
    return this.ask('ranks', { scope });
  }

  /** The peak of allocated memory and who held it then. `null` where allocations were not recorded. */
  memory(scope: Scope = {}): Memory | null {
    return this.ask('memory', { scope });
  }

  /** Names Python packages that are not your own code, such as `transformers`. */
  setLibraries(libraries: string[]): void {
    this.ask('setLibraries', { libraries });
  }

  /** `null` where the launch's counters do not give both its arithmetic and its memory traffic. */
  roofline(index: number): Roofline | null {
    return this.ask('roofline', { launch: index });
  }

  /** How much data a launch moved between the levels of memory. `null` without counters of traffic. */
  memoryChart(index: number): MemoryChart | null {
    return this.ask('memoryChart', { launch: index });
  }

  /** The results of Nsight Compute's own rules, as its report stores them. */
  toolAdvice(index: number): ToolAdvice[] {
    return this.ask('toolAdvice', { launch: index });
  }

  /** A launch's figures for each source line and instruction. `null` if the profile has none. */
  source(index: number): KernelSource | null {
    return this.ask('source', { launch: index });
  }

  /** Supplies the text of source files that the profile only names. Each stands for the file whose path ends most like its own. */
  addSources(files: SuppliedSource[]): void {
    this.ask('addSources', { files });
  }

  /** A report as text, Markdown, CSV or HTML, or as JSON that opens again and serves as a baseline. */
  report(options: ReportOptions = {}): string {
    return this.ask('report', { options });
  }

  /** Says which GPU ran the kernels, by product or architecture. What the profile itself records stays. */
  setDevice(name: string): void {
    this.ask('setDevice', { device: name });
  }

  /** Gives launches the counters of another profile of the same program, matched by kernel name and launch shape. */
  async attach(
    source: Source,
    options: { onProgress?: (progress: Progress) => void; signal?: AbortSignal } = {},
  ): Promise<Attachment> {
    const { engine } = Profile.heldBy(this);
    const { onProgress, signal } = checkedOptions(options);
    const registry = handleOf(this.#registry);
    const other = new Held(engine, await readFiles(engine, source, { onProgress, signal, registry }));
    try {
      // This profile may have been freed meanwhile.
      return engine.call('profiles', 'attach', { profile: Profile.heldBy(this).handle, other: other.handle });
    } finally {
      other.free();
    }
  }

  /** The host threads of a CodeXL or RCP `.occupancy` file; empty for other formats. */
  occupancyThreads(): OccupancyThread[] {
    return this.ask('occupancyThreads', {});
  }

  /** Every field of one row of such a file. `index` counts from 0 within the thread. */
  occupancyRecord(threadId: number, index: number): OccupancyRecord {
    return this.ask('occupancyRecord', { threadId, index });
  }

  /** Releases the memory. Calling it again does nothing. */
  free(): void {
    this.#held?.free();
    this.#held = undefined;
  }

  /** @internal Any question of the protocol. */
  ask<N extends QuestionName>(name: N, args: QuestionOf<N>): AnswerTo<N> {
    const { engine, handle } = Profile.heldBy(this);
    return answerTo(
      name,
      engine.call('profiles', 'ask', { profile: handle, question: questionOf(name, args) }),
    );
  }

  /** @internal */
  static heldBy(profile: Profile): Held {
    if (!(profile instanceof Profile))
      throw failure('invalid-input', `profile: found ${typeof profile}, expected the result of openProfile`);
    if (!profile.#held) throw failure('freed', 'This profile was freed. Open it again to use it.');
    return profile.#held;
  }
}
