import m from 'mithril';
import type { Connect } from '../engine/connection.js';
import { messageOf } from '../engine/errors.js';
import type { Source } from '../engine/source.js';
import type { LaunchRows, Summary } from '../model.js';
import type { Settings } from './context.js';
import { Loads, type Watch } from './loads.js';
import type { Theme, ViewerOptions } from './options.js';
import type { Place, Tab } from './place.js';
import { noKernelsError, Session, type Input } from './session.js';
import { areSame, fetched, titleOf, type ViewerFile } from './sources.js';
import { areaView, rootView } from './views/root.js';
import { adoptStyles } from './views/styles.js';
import { Workspace } from './workspace.js';

/** What a viewer shows. A host can keep it in its address, and hand it back to `restore`. */
export interface ViewerState {
  /** As they were given. With none, no profile is open. */
  files: readonly ViewerFile[];
  baseline?: readonly ViewerFile[];
  /** The GPU that was chosen for a profile that does not name its own. */
  device?: string;
  place?: Place;
}

/** The views of one profile at a time. */
export class Viewer {
  /** @internal */
  readonly options: ViewerOptions;
  /** @internal */
  workspace: Workspace | undefined;
  /** @internal */
  readonly loads = new Loads(() => this.options.onChange?.());
  readonly #connect: Connect;
  readonly #settings: Settings = { humanize: true, isOpen: new Map() };
  readonly #elements = new Set<HTMLElement>();
  #spare: Session | undefined;

  /** @internal */
  constructor(connect: Connect, options: ViewerOptions) {
    this.#connect = connect;
    this.options = { ...options };
  }

  /**
   * Opens a profile, or the files of one run, and tells whether that worked.
   * An error is shown in the views, and leaves the open profile as it was.
   */
  open(files: ViewerFile | readonly ViewerFile[]): Promise<boolean> {
    return this.load({ files: [files].flat() });
  }

  /** As `open`, for launches that the host has already read. */
  openRows(rows: LaunchRows): Promise<boolean> {
    return this.load({ files: [] }, { input: { rows } });
  }

  /** Adds a counter profile or a compiler's log to the open profile. The views say what matched. */
  async attach(files: readonly { name: string; data: Blob | Uint8Array }[]): Promise<void> {
    const { workspace } = this;
    if (workspace)
      await this.loads.run('attachment', titleOf(files), (watch) => workspace.attach(files, watch));
  }

  /** Shows the differences from another profile or a saved report; with no files, stops showing them. */
  async setBaseline(files: readonly ViewerFile[]): Promise<void> {
    const { workspace } = this;
    if (workspace)
      await this.loads.run('baseline', titleOf(files), (watch) => workspace.setBaseline(files, watch));
  }

  /** What is shown now. A profile that is still being read is no part of it. */
  state(): ViewerState & { title?: string } {
    if (!this.workspace) return { files: [] };
    const { files, baseline, chosenDevice, place } = this.workspace;
    return {
      files,
      baseline: baseline.files,
      device: chosenDevice || undefined,
      place,
      title: titleOf(files),
    };
  }

  /** Shows a state, and reads only those of its files that are not open already. It cancels any other reading. */
  async restore(state: ViewerState): Promise<void> {
    const { workspace } = this;
    const { files, baseline = [], device, place = {} } = state;
    this.loads.cancel();
    if (files.length === 0) return this.#replaceWith(undefined);
    const isOpen = workspace && areSame(files, workspace.files) && (device ?? '') === workspace.chosenDevice;
    if (!isOpen) return void (await this.load(state));
    if (areSame(baseline, workspace.baseline.files))
      return workspace.attempt(() => workspace.arriveAt(place));
    await this.loads.run('baseline', titleOf(baseline), async (watch) => {
      await workspace.setBaseline(baseline, watch);
      await workspace.arriveAt(place);
    });
  }

  /** Reads the open files again and keeps the user's place, so that `catalogues` added since then apply. */
  async reload(): Promise<void> {
    if (this.workspace?.files.length) await this.load(this.state(), { isSameRun: true });
  }

  /** Shows a launch, by its index. `onPickLaunch` is not called. */
  select(launch: number): void {
    this.workspace?.showKernel({ kind: 'launch', id: launch });
  }

  /** Limits the views to the launches that overlap a range, on the clock of `launch.startNs`. */
  setRange(rangeNs: [number, number] | undefined): void {
    this.workspace?.go({ rangeNs });
  }

  /** Says which GPU ran the open profile, if that does not name its own. */
  setDevice(name: string): void {
    const { workspace } = this;
    void workspace?.attempt(async () => {
      await workspace.setDevice(name);
      this.options.onChange?.();
    });
  }

  /** That of the open profile, if there is one. */
  summary(): Summary | undefined {
    return this.workspace?.outline.summary;
  }

  /** Shows an error of the host's own. Without a message, it removes those shown. */
  showError(message: string | undefined): void {
    this.loads.errors = message === undefined ? [] : [message];
    m.redraw();
  }

  /** Starts the next profile's Worker ahead of time. Call it while the user is still choosing a file. */
  prepare(): void {
    this.#spare ??= new Session(this.#connect);
  }

  setTheme(theme: Theme): void {
    this.options.theme = theme;
    m.redraw();
  }

  /** Frees the profile and empties the element. */
  destroy(): void {
    this.loads.cancel();
    this.#spare?.close();
    this.#spare = undefined;
    this.#replaceWith(undefined);
    for (const element of this.#elements) this.unmount(element);
  }

  /** @internal `input` stands in for the files. `isSameRun` keeps what was attached and pinned. */
  load(
    state: ViewerState,
    { input, isSameRun }: { input?: Input; isSameRun?: boolean } = {},
  ): Promise<boolean> {
    return this.loads.run('profile', titleOf(state.files), async (watch) => {
      const session = this.#spare?.hasEnded === false ? this.#spare : new Session(this.#connect);
      this.#spare = undefined;
      const close = (): void => session.close();
      watch.signal.addEventListener('abort', close);
      const { registry, catalogues = [] } = this.options;
      const source = input ?? { files: await fetched(state.files, watch.signal) };
      await session.open(source, { registryState: registry?.state(), catalogues }, watch.onProgress);
      const outline = await session.outline();
      const { summary } = outline;
      if (!input && this.workspace && summary.kernelCount === 0)
        throw noKernelsError(summary, titleOf(state.files));

      const workspace = new Workspace(session, outline, this.#settings, this.options);
      workspace.files = state.files;
      if ('startNs' in source)
        workspace.zeroNs = await session.ask('relativeNs', { timestampNs: String(source.startNs) });
      const errors = await this.#furnish(workspace, state, isSameRun ? this.workspace : undefined, watch);
      workspace.firstTab = firstTabOf(workspace, input !== undefined);
      await workspace.kernels.table.load();
      await workspace.arriveAt(state.place ?? {});
      watch.signal.throwIfAborted();
      watch.signal.removeEventListener('abort', close);
      this.loads.errors = errors;
      this.#replaceWith(workspace);
    });
  }

  /** @internal `area` is the table and the details of the host's selected area alone. */
  mount(element: HTMLElement, part: 'all' | 'area' = 'all'): void {
    adoptStyles(element);
    this.#elements.add(element);
    m.mount(element, { view: () => (part === 'all' ? rootView(this) : areaView(this)) });
  }

  /** @internal */
  unmount(element: HTMLElement): void {
    this.#elements.delete(element);
    m.mount(element, null);
  }

  /** Adds what goes with a profile. The profile is worth showing without it, so failures are returned. */
  async #furnish(
    workspace: Workspace,
    { device, baseline }: ViewerState,
    earlier: Workspace | undefined,
    watch: Watch,
  ): Promise<string[]> {
    const errors: string[] = [];
    const keep = (error: unknown): void => void errors.push(messageOf(error));
    const attachments: Source[] = earlier?.attachments ?? [];
    if (device) await workspace.setDevice(device).catch(keep);
    for (const files of attachments) await workspace.attach(files, watch).catch(keep);
    if (baseline?.length) await workspace.setBaseline(baseline, watch).catch(keep);
    if (earlier?.libraries.length) await workspace.setLibraries(earlier.libraries);
    workspace.pinned = earlier?.pinned;
    workspace.kernels.isWide = workspace.outline.summary.kernelCount === 1;
    await workspace.loadOverview();
    return errors;
  }

  #replaceWith(workspace: Workspace | undefined): void {
    const terms = this.summary()?.terminology;
    this.loads.cancel(['baseline', 'attachment']);
    this.workspace?.session.close();
    this.workspace = workspace;
    // Words that were chosen for one vendor's GPU would mislead on another's.
    if (this.#settings.terminology && terms !== this.summary()?.terminology) {
      this.#settings.terminology = undefined;
      workspace?.refresh();
    }
    m.redraw();
  }
}

/** A host that reads the launches itself has a timeline of its own, and wants the kernels unless there are steps. */
function firstTabOf({ outline, overview, baseline }: Workspace, isFromHost: boolean): Tab {
  const { kernelCount, totalDurationNs } = outline.summary;
  if (kernelCount === 1 || totalDurationNs === null) return 'kernels';
  if (isFromHost && !overview?.steps.steps.length) return 'kernels';
  return baseline.comparison ? 'changes' : 'overview';
}
