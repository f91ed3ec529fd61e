import m from 'mithril';
import type { SectionRegistry } from '../api/registry.js';
import type { Launch } from '../model.js';
import type { AnalysisProvider } from '../viewer/analyses.js';
import type { Connect } from '../engine/connection.js';
import { latestOnly } from '../viewer/latest.js';
import { Viewer } from '../viewer/viewer.js';
import { hasKernels, hasSlices, queryRunner, slicesIn } from './engine.js';
import type { Area, HostSelection, Trace } from './host.js';
import { extrasOf, type RenderingProvider } from './provider.js';

export const PLUGIN_ID = 'dev.warplens.Kernels';
const TAB_URI = `${PLUGIN_ID}#Tab`;
const TITLE = 'GPU Kernels';

/** Our views in one trace: it fetches, forwards selection and mounts. */
export class KernelsTab {
  readonly #trace: Trace;
  readonly #viewer: Viewer;
  readonly #enqueue = latestOnly();
  #followed: HostSelection | undefined;
  /** The area that the table of areas shows, as text. */
  #area: string | undefined;
  #isInstalled = false;
  #isClosed = false;

  constructor(trace: Trace, connect: Connect, registry: SectionRegistry) {
    this.#trace = trace;
    this.#viewer = new Viewer(connect, {
      registry,
      onPickLaunch: (launch) => this.#selectSlice(launch),
      onShowRange: (rangeNs) => this.#showRange(rangeNs),
    });
  }

  /** Leaves a trace without kernels alone. Called again when the registry changes, as that decides what is fetched. */
  async analyse(): Promise<void> {
    const answer = await hasKernels(this.#trace.engine);
    if (answer === 'no') return;
    if (answer === 'yes') this.#install();
    // The host may have no bytes, or may not be allowed to give them out.
    const perfettoFile = await this.#trace.getTraceFile().catch(() => undefined);
    if (this.#isClosed) return;
    const input = {
      perfettoFile,
      runQuery: queryRunner(this.#trace.engine),
      startNs: this.#trace.traceInfo.start,
    };
    const isOpen = await this.#viewer.load(this.#viewer.state(), { input, isSameRun: true });
    if (this.#viewer.workspace?.outline.summary.kernelCount) this.#install();
    else if (isOpen && !this.#isInstalled) this.#viewer.destroy();
    this.#followed = this.#area = undefined;
    this.#trace.raf.scheduleFullRedraw();
  }

  setProvider(provider: AnalysisProvider | RenderingProvider | undefined): void {
    const draws = provider && !('analyze' in provider);
    this.#viewer.options.analysisProvider = draws ? undefined : provider;
    this.#viewer.options.extras = draws ? extrasOf(provider, this.#trace.engine) : undefined;
    m.redraw();
  }

  close(): void {
    this.#isClosed = true;
    this.#viewer.destroy();
  }

  #install(): void {
    if (this.#isInstalled || this.#isClosed) return;
    this.#isInstalled = true;
    const { tabs, commands, selection } = this.#trace;
    const getTitle = (): string => {
      // The host has no event for selection, but asks for the title on every redraw, even of a hidden tab.
      this.#followSelection();
      return TITLE;
    };
    tabs.registerTab({
      uri: TAB_URI,
      isEphemeral: false,
      content: { getTitle, render: () => this.#mountPoint('all') },
    });
    selection.registerAreaSelectionTab({
      id: PLUGIN_ID,
      name: TITLE,
      render: (area) => this.#renderArea(area),
    });
    commands.registerCommand({
      id: `${PLUGIN_ID}#Show`,
      name: `${TITLE}: show the tab`,
      callback: () => tabs.showTab(TAB_URI),
    });
    commands.registerCommand({
      id: `${PLUGIN_ID}#Costliest`,
      name: `${TITLE}: go to the costliest kernel`,
      callback: () => {
        const { workspace } = this.#viewer;
        tabs.showTab(TAB_URI);
        return workspace?.attempt(async () => {
          const { session, kernels } = workspace;
          const subject = await kernels.costliest();
          if (!subject) return;
          workspace.showKernel(subject);
          const { launch } = await session.ask('details', { subject, options: {} });
          if (launch !== null) this.#selectSlice(await session.ask('launch', { launch }));
        });
      },
    });
    tabs.showTab(TAB_URI);
  }

  /** The host's Mithril draws this one element, and ours draws inside it. */
  #mountPoint(part: 'all' | 'area'): m.Children {
    return m('div', {
      style: { height: '100%' },
      oncreate: ({ dom }) => this.#viewer.mount(dom as HTMLElement, part),
      onupdate: () => m.redraw(),
      onremove: ({ dom }) => this.#viewer.unmount(dom as HTMLElement),
    });
  }

  #followSelection(): void {
    const { selection } = this.#trace.selection;
    const { workspace } = this.#viewer;
    if (!workspace || selection === this.#followed) return;
    this.#followed = selection;
    const { kind, trackUri = '', eventId } = selection;
    if (kind !== 'track_event' || eventId === undefined || !hasSlices(this.#trace.tracks.getTrack(trackUri)))
      return;
    void workspace.attempt(async () => {
      const launch = await workspace.session.ask('launchOfSlice', { sliceId: eventId });
      if (launch === null) return;
      this.#trace.tabs.showTab(TAB_URI);
      if (eventId !== this.#ownSlice) this.#viewer.select(launch);
      this.#ownSlice = undefined;
    });
  }

  /** The slice that we asked the host to select, whose echo must not move the table. */
  #ownSlice: number | undefined;

  #selectSlice(launch: Launch | undefined): void {
    if (launch?.sliceId == null) return;
    this.#ownSlice = launch.sliceId;
    this.#trace.selection.selectSqlEvent('slice', launch.sliceId, {
      scrollToSelection: true,
      switchToCurrentSelectionTab: false,
    });
  }

  #showRange(rangeNs: [number, number]): void {
    const zeroNs = this.#viewer.workspace?.zeroNs ?? 0;
    const [start = 0n, end = 0n] = rangeNs.map(
      (ns) => this.#trace.traceInfo.start + BigInt(Math.round(ns - zeroNs)),
    );
    // A note marks the time and, unlike a selection, leaves this tab in front.
    this.#trace.notes.addSpanNote({ id: `${PLUGIN_ID}#Evidence`, start, end, color: '#e8730c' });
    this.#trace.scrollTo({ time: { start, end, viewPercentage: 0.5 } });
    this.#trace.raf.scheduleFullRedraw();
  }

  #renderArea(area: Area): { isLoading: boolean; content: m.Children } {
    const { workspace } = this.#viewer;
    const key = [workspace?.id, area.start, area.end, ...area.trackUris].join();
    if (workspace && key !== this.#area) {
      this.#area = key;
      this.#enqueue(() =>
        workspace.attempt(async () => {
          workspace.area.table.change({ sliceIds: await slicesIn(this.#trace, area) });
          await workspace.area.selectCostliest();
        }),
      );
    }
    return { isLoading: false, content: this.#mountPoint('area') };
  }
}
