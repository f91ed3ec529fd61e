import m from 'mithril';
import type { Connect } from '../engine/connection.js';
import { messageOf } from '../engine/errors.js';
import type { LaunchRows, Summary } from '../model.js';
import type { Settings } from './context.js';
import { Loads, type LoadKind, type Watch } from './loads.js';
import type { Theme, ViewerOptions } from './options.js';
import type { Place, Tab } from './place.js';
import { noKernelsError, Session, type Input } from './session.js';
import { areSame, canBeReadAgain, fetched, titleOf, type AttachedFiles, type ViewerFile } from './sources.js';
import { areaView, rootView, statusView } from './views/root.js';
import { adoptStyles } from './views/styles.js';
import { Workspace } from './workspace.js';

/** What a viewer shows. A host can keep it in its address, and hand it back to `restore`. */
export interface ViewerState {
  /** As they were given. With none, no profile is open. */
  files: readonly ViewerFile[];
  baseline?: readonly ViewerFile[];
  /** In the order in which they were attached. */
  attachments?: readonly AttachedFiles[];
  /** The GPU that was chosen for a profile that does not name its own. */
  device?: string;
  /** Leaves out the host's events and memory, for a trace that is too large or too slow to read whole. */
  detail?: 'kernels';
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

  /** Adds a counter profile, a compiled file or a compiler's log to the open profile. The views say what matched. */
  async attach(files: AttachedFiles): Promise<void> {
    await this.#add('attachment', titleOf(files), (workspace, watch) => workspace.attach(files, watch));
  }

  /** Removes one of the `attachments` of `state()`. The profile is read again without it. */
  async detach(files: AttachedFiles): Promise<void> {
    const { attachments = [], place, ...state } = this.state();
    // Attaching may have renumbered the configurations.
    const [subject, pinned] = [place?.subject, place?.pinned].map((row) =>
      row?.kind === 'configuration' ? undefined : row,
    );
    const others = attachments.filter((other) => other !== files);
    await this.#readAgain({ ...state, attachments: others, place: { ...place, subject, pinned } });
  }

  /** Shows the differences from another profile or a saved report; with no files, stops showing them. */
  async setBaseline(files: readonly ViewerFile[]): Promise<void> {
    await this.#add('baseline', titleOf(files), (workspace, watch) => workspace.setBaseline(files, watch));
  }

  /** What is shown now. A profile that is still being read is no part of it. */
  state(): ViewerState & { title?: string } {
    if (!this.workspace) return { files: [] };
    const { files, baseline, attachments, chosenDevice, detail, place } = this.workspace;
    return {
      files,
      baseline: baseline.files,
      attachments: attachments.map((attachment) => attachment.files),
      device: chosenDevice || undefined,
      detail,
      place,
      title: titleOf(files),
    };
  }

  /**
   * Shows a state, and reads only those of its files that are not open already. It cancels any other reading.
   * It tells whether the state's profile is now open.
   */
  async restore(state: ViewerState): Promise<boolean> {
    const { workspace } = this;
    const { files, baseline = [], attachments = [], device, place = {} } = state;
    this.loads.cancel();
    const isOpen =
      workspace &&
      areSame(files, workspace.files) &&
      areSame(
        attachments.flat(),
        workspace.attachments.flatMap((attachment) => attachment.files),
      ) &&
      (device ?? '') === workspace.chosenDevice &&
      state.detail === workspace.detail;
    if (files.length === 0) this.#replaceWith(undefined);
    else if (!isOpen) return this.load(state);
    else if (areSame(baseline, workspace.baseline.files))
      await workspace.attempt(() => workspace.arriveAt(place));
    else
      await this.#add('baseline', titleOf(baseline), async (_, watch) => {
        await workspace.setBaseline(baseline, watch);
        await workspace.arriveAt(place);
      });
    return true;
  }

  /** Reads the open files again and keeps the user's place, so that `catalogues` added since then apply. */
  async reload(): Promise<void> {
    if (this.workspace?.files.length) await this.#readAgain(this.state());
  }

  /** @internal */
  readEverything(): void {
    void this.#readAgain({ ...this.state(), detail: undefined });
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

  /** Whether the views show no kernels: neither an open profile's, nor the costliest of one that is being read. */
  isEmpty(): boolean {
    return !this.workspace && !this.loads.preview;
  }

  /** Shows an error of the host's own. Without a message, it removes those shown. */
  showError(message: string | undefined): void {
    this.loads.errors = message === undefined ? [] : [message];
    this.loads.lighten = undefined;
    m.redraw();
  }

  /**
   * Starts the next profile's Worker ahead of time. Call it while the user is still choosing a file. Given the address
   * of a small trace, the Worker practises on it meanwhile, and then reads a large one faster.
   */
  prepare(practice?: URL): void {
    if (this.#spare) return;
    const spare = (this.#spare = new Session(this.#connect));
    // If this fails, the profile only takes longer.
    if (practice)
      fetch(practice)
        .then(async (response) => spare.practise(await response.blob()))
        .catch(() => {});
  }

  setTheme(theme: Theme): void {
    this.options.theme = theme;
    m.redraw();
  }

  /** Draws only the progress and the errors into another element, for while the views are out of sight. */
  mountStatus(element: HTMLElement): void {
    this.mount(element, 'status');
  }

  /** Frees the profile and empties the element. */
  destroy(): void {
    this.loads.cancel();
    this.#spare?.close();
    this.#spare = undefined;
    this.#replaceWith(undefined);
    for (const element of this.#elements) this.unmount(element);
  }

  /** @internal `input` stands in for the files. `isSameRun` keeps the pairs and the packages to skip. */
  load(
    state: ViewerState,
    { input, isSameRun }: { input?: Input; isSameRun?: boolean } = {},
  ): Promise<boolean> {
    const canBeLighter = !input && !state.detail && state.files.every(canBeReadAgain);
    const lighten = (): void => void this.load({ ...state, detail: 'kernels' });
    const read = async (watch: Watch): Promise<void> => {
      const session = this.#spare?.hasEnded === false ? this.#spare : new Session(this.#connect);
      this.#spare = undefined;
      const close = (): void => session.close();
      watch.signal.addEventListener('abort', close);
      const { registry, catalogues = [] } = this.options;
      const source = input ?? { files: await fetched(state.files, watch.signal), detail: state.detail };
      // An open profile stays on screen until the new one is ready, and a chosen GPU would change the headline.
      const onPreview = this.workspace || state.device ? undefined : watch.onPreview;
      await session.open(
        source,
        { registryState: registry?.state(), catalogues },
        watch.onProgress,
        onPreview,
      );
      const outline = await session.outline();
      const { summary } = outline;
      if (!input && this.workspace && summary.kernelCount === 0)
        throw noKernelsError(summary, titleOf(state.files));

      const workspace = new Workspace(session, outline, this.#settings, this.options);
      [workspace.files, workspace.input, workspace.detail] = [state.files, input, state.detail];
      if ('startNs' in source)
        workspace.zeroNs = await session.ask('relativeNs', { timestampNs: String(source.startNs) });
      const errors = await this.#furnish(workspace, state, isSameRun ? this.workspace : undefined, watch);
      workspace.firstTab = firstTabOf(workspace, input !== undefined && !('profile' in input));
      await workspace.kernels.table.load();
      await workspace.arriveAt(state.place ?? {});
      watch.signal.throwIfAborted();
      watch.signal.removeEventListener('abort', close);
      this.loads.errors = errors;
      this.#replaceWith(workspace);
    };
    return this.loads.run('profile', titleOf(state.files), read, canBeLighter ? lighten : undefined);
  }

  /** @internal `area` is the table and the details of the host's selected area alone. */
  mount(element: HTMLElement, part: 'all' | 'area' | 'status' = 'all'): void {
    adoptStyles(element);
    this.#elements.add(element);
    const view = { all: rootView, area: areaView, status: statusView }[part];
    m.mount(element, { view: () => view(this) });
  }

  /** @internal */
  unmount(element: HTMLElement): void {
    this.#elements.delete(element);
    m.mount(element, null);
  }

  #readAgain(state: ViewerState): Promise<boolean> {
    return this.load(state, { input: this.workspace?.input, isSameRun: true });
  }

  /** Reads a second file in the open profile's engine. If that crashes the engine, the profile is read again. */
  async #add(
    kind: LoadKind,
    name: string | undefined,
    job: (workspace: Workspace, watch: Watch) => Promise<void>,
  ): Promise<void> {
    if (!this.workspace && !this.loads.isReadingProfile) return;
    await this.loads.run(kind, name, async (watch) => {
      const { workspace } = this;
      if (!workspace) return;
      const { files } = workspace.baseline;
      await job(workspace, watch).catch((error: unknown) => {
        if (!isCrash(error) || workspace !== this.workspace || this.loads.isReadingProfile) throw error;
        const message = `warplens ran out of memory or failed inside while it read ${name ?? `the ${kind}`}. The open profile was read again without it.`;
        void this.#readAgain({ ...this.state(), baseline: files }).then(
          (isOpen) => isOpen && this.showError(message),
        );
      });
    });
  }

  /** Adds what goes with a profile. The profile is worth showing without it, so failures are returned. */
  async #furnish(
    workspace: Workspace,
    { device, baseline, attachments = [] }: ViewerState,
    earlier: Workspace | undefined,
    watch: Watch,
  ): Promise<string[]> {
    const errors: string[] = [];
    const keep = (error: unknown): void => {
      if (isCrash(error)) throw error;
      errors.push(messageOf(error));
    };
    if (device) await workspace.setDevice(device).catch(keep);
    for (const files of attachments) await workspace.attach(files, watch).catch(keep);
    if (baseline?.length) await workspace.setBaseline(baseline, watch).catch(keep);
    if (earlier?.libraries.length) await workspace.setLibraries(earlier.libraries);
    if (earlier) await workspace.baseline.copyPairs(earlier.baseline);
    workspace.kernels.isWide = await hasOneKernel(workspace);
    await workspace.loadOverview();
    return errors;
  }

  #replaceWith(workspace: Workspace | undefined): void {
    const terms = this.summary()?.terminology;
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

/** A compiled kernel with several targets counts as several, since only the table lists them. */
async function hasOneKernel({ outline: { summary }, session }: Workspace): Promise<boolean> {
  if (summary.kernelCount !== 1 || summary.launchCount > 0) return summary.kernelCount === 1;
  return (await session.ask('kernels', { query: {} }))[0]?.configurations.length === 1;
}

/** The engine has then lost all that it held. */
const isCrash = (error: unknown): boolean => (error as { code?: string } | undefined)?.code === 'crashed';

/** A host that reads the launches itself has a timeline of its own, and wants the kernels unless there are steps. */
function firstTabOf({ outline, overview, baseline }: Workspace, isFromHost: boolean): Tab {
  const { kernelCount, totalDurationNs } = outline.summary;
  if (baseline.comparison?.resources?.length) return 'changes';
  if (kernelCount === 1 || totalDurationNs === null) return 'kernels';
  if (isFromHost && !overview?.steps.steps.length) return 'kernels';
  return baseline.comparison ? 'changes' : 'overview';
}
