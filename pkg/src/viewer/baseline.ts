import type { Comparison, KernelChange } from '../model.js';
import { CodeState } from './code-state.js';
import type { Context } from './context.js';
import type { Watch } from './loads.js';
import { fetched, titleOf, type ViewerFile } from './sources.js';

/** The second profile of a workspace, which lives in the same engine. */
export class Baseline {
  comparison: Comparison | null = null;
  /** Short names, by id. */
  kernels: string[] = [];
  files: readonly ViewerFile[] = [];
  /** The flame graph of the changes. */
  readonly flame = new CodeState();
  readonly #workspace: Context & { refresh(): void };

  constructor(workspace: Context & { refresh(): void }) {
    this.#workspace = workspace;
  }

  get name(): string {
    return titleOf(this.files) ?? 'another run';
  }

  /** No files remove it. A failure leaves the one before. */
  async open(files: readonly ViewerFile[], watch: Watch): Promise<void> {
    const { session } = this.#workspace;
    watch.onNext('baseline', titleOf(files));
    const handle =
      files.length > 0 ? await session.readBaseline(await fetched(files, watch.signal), watch) : undefined;
    this.files = files;
    this.flame.choose(undefined);
    await session.setBaseline(handle);
    this.kernels = await session.ask('baselineKernels', {});
    await this.compare();
  }

  async compare(): Promise<void> {
    const { session, settings } = this.#workspace;
    this.comparison = await session.ask('baselineComparison', { terminology: settings.terminology });
  }

  changeOf(kernel: number): KernelChange | undefined {
    const has = (change: KernelChange): boolean => change.newKernels.includes(kernel);
    return this.comparison?.changes.find(has) ?? this.comparison?.unchanged.find(has);
  }

  pair(baseKernel: number, kernel: number): void {
    this.#rematch(this.#workspace.session.ask('pairWithBaseline', { baseKernel, kernel }));
  }

  unpair(kernel: number): void {
    this.#rematch(this.#workspace.session.ask('unpairFromBaseline', { kernel }));
  }

  /** Makes the pairs that the user made in an earlier reading of the same two runs. */
  async copyPairs({ comparison }: Baseline): Promise<void> {
    for (const { matchedBy, baseKernels, newKernels } of [
      comparison?.changes ?? [],
      comparison?.unchanged ?? [],
    ].flat()) {
      const [[baseKernel = 0], [kernel = 0]] = [baseKernels, newKernels];
      if (matchedBy === 'user') await this.#workspace.session.ask('pairWithBaseline', { baseKernel, kernel });
    }
  }

  #rematch(request: Promise<unknown>): void {
    void this.#workspace.attempt(() => request.then(() => this.#workspace.refresh()));
  }
}
