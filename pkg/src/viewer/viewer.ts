import m from 'mithril';
import type { Connect } from '../engine/connection.js';
import { messageOf } from '../engine/errors.js';
import type { Progress } from '../engine/source.js';
import type { LaunchRows, Summary } from '../model.js';
import type { Settings } from './context.js';
import type { Theme, ViewerOptions } from './options.js';
import { Session, type Input } from './session.js';
import { rangeView, rootView } from './views/root.js';
import { adoptStyles } from './views/styles.js';
import { Workspace } from './workspace.js';

type Bytes = Blob | Uint8Array | ReadableStream<Uint8Array>;
type ViewerFile = Bytes | { name: string; data: Bytes; size?: number };

/** The kernel table and the detail pane. */
export class Viewer {
  /** @internal */
  readonly options: ViewerOptions;
  /** @internal */
  workspace: Workspace | undefined;
  /** @internal */
  loading: { session: Session; progress?: Progress } | undefined;
  /** @internal */
  error: string | undefined;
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
    return this.load({ files });
  }

  /** As `open`, for launches that the host has already read. */
  openRows(rows: LaunchRows): Promise<boolean> {
    return this.load({ rows });
  }

  /** Adds a counter profile or a compiler's log to the open profile. The views say what matched. */
  async attach(files: readonly { name: string; data: Blob | Uint8Array }[]): Promise<void> {
    await this.workspace?.attach(files);
  }

  /** Shows the differences from another profile or a saved report; with no files, stops showing them. */
  async setBaseline(files: readonly { name: string; data: Blob | Uint8Array }[]): Promise<void> {
    await this.workspace?.baseline.open(files);
  }

  /** Shows a launch, by its index. `onPickLaunch` is not called. */
  select(launch: number): void {
    this.workspace?.select({ kind: 'launch', id: launch }, { reveal: true });
  }

  /** Limits the table to the launches that overlap a range, on the clock of `launch.startNs`. */
  setRange(rangeNs: [number, number] | undefined): void {
    this.workspace?.table.change({ rangeNs });
  }

  /** Says which GPU ran the open profile, if that does not name its own. */
  setDevice(name: string): void {
    this.workspace?.setDevice(name);
  }

  /** That of the open profile, if there is one. */
  summary(): Summary | undefined {
    return this.workspace?.outline.summary;
  }

  /** Shows an error of the host's own, such as a failed download. Without a message, it removes the one shown. */
  showError(message: string | undefined): void {
    this.error = message;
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
    this.cancel();
    this.#spare?.close();
    this.#spare = undefined;
    this.workspace?.session.close();
    this.workspace = undefined;
    for (const element of this.#elements) this.unmount(element);
  }

  /** @internal */
  async load(input: Input): Promise<boolean> {
    this.cancel();
    let loading: Viewer['loading'];
    try {
      const session = this.#spare?.hasEnded === false ? this.#spare : new Session(this.#connect);
      this.#spare = undefined;
      this.loading = loading = { session };
      const onProgress = (progress: Progress): void => {
        if (loading) loading.progress = progress;
        m.redraw();
      };
      const { registry, catalogues = [] } = this.options;
      await session.open(input, { registryState: registry?.state(), catalogues }, onProgress);
      const workspace = new Workspace(session, await session.outline(), this.#settings, this.options);
      await workspace.table.load();
      await workspace.selectCostliest();
      this.workspace?.session.close();
      this.workspace = workspace;
      // The table need not wait for it.
      void workspace.attempt(() => workspace.loadOverview());
      return true;
    } catch (error) {
      if (!loading?.session.isClosed) this.showError(messageOf(error));
      loading?.session.close();
      return false;
    } finally {
      if (this.loading === loading) this.loading = undefined;
      m.redraw();
    }
  }

  /** @internal */
  cancel(): void {
    this.loading?.session.close();
    this.loading = undefined;
    this.showError(undefined);
  }

  /** @internal `range` is the table of a time range alone. */
  mount(element: HTMLElement, part: 'all' | 'range' = 'all'): void {
    adoptStyles(element);
    this.#elements.add(element);
    m.mount(element, { view: () => (part === 'all' ? rootView(this) : rangeView(this)) });
  }

  /** @internal */
  unmount(element: HTMLElement): void {
    this.#elements.delete(element);
    m.mount(element, null);
  }
}
