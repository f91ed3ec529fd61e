import m from 'mithril';
import type { Comparison, KernelChange } from '../model.js';
import type { Context } from './context.js';
import type { TableState } from './table-state.js';

type Files = readonly { name: string; data: Blob | Uint8Array }[];

/** What a baseline changes in its workspace. */
interface Workspace extends Context {
  readonly table: TableState;
  error: string | undefined;
  pin(details: undefined): void;
  refresh(): void;
}

/** The second profile of a workspace, which lives in the same engine. */
export class Baseline {
  comparison: Comparison | null = null;
  /** Short names, by id. */
  kernels: string[] = [];
  isLoading = false;
  readonly #workspace: Workspace;
  #files: Files = [];

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get name(): string {
    const [first, ...others] = this.#files;
    return `${first?.name}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  }

  /** No files remove it. A failure leaves the one before. */
  open(files: Files): Promise<void> {
    const workspace = this.#workspace;
    this.isLoading = files.length > 0;
    workspace.error = undefined;
    m.redraw();
    return workspace.attempt(async () => {
      try {
        await workspace.session.setBaseline(files.length > 0 ? files : undefined);
      } finally {
        this.isLoading = false;
      }
      this.#files = files;
      this.kernels = await workspace.session.ask('baselineKernels', {});
      if (files.length === 0 && ['change', 'baseline'].includes(workspace.table.query.sortBy ?? ''))
        workspace.table.change({ sortBy: undefined, ascending: undefined });
      workspace.pin(undefined);
    });
  }

  resume(earlier: Baseline): void {
    if (earlier.#files.length > 0) void this.open(earlier.#files);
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
    void this.#workspace.attempt(async () => {
      await this.#workspace.session.ask('pairWithBaseline', { baseKernel, kernel });
      this.#workspace.refresh();
    });
  }
}
