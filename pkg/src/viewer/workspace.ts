import m from 'mithril';
import { messageOf } from '../engine/errors.js';
import type { CostlyLine, Details, Outline, Overview, Subject } from '../model.js';
import { Analyses } from './analyses.js';
import { Answers } from './answers.js';
import { Baseline } from './baseline.js';
import { CodeState } from './code-state.js';
import { SourceState } from './source-state.js';
import type { Context, Settings } from './context.js';
import { Inspector } from './inspector.js';
import type { Watch } from './loads.js';
import type { ViewerOptions } from './options.js';
import { TABS, type Part, type Place, type Tab } from './place.js';
import type { Input, Session } from './session.js';
import type { AttachedFiles, ViewerFile } from './sources.js';
import { isSame } from './table-state.js';

let workspaceCount = 0;

/** One open profile, and the user's place in it. */
export class Workspace implements Context {
  readonly id = workspaceCount++;
  readonly session: Session;
  readonly settings: Settings;
  readonly host: ViewerOptions;
  readonly kernels: Inspector;
  /** The launches of an area that the host has selected. */
  readonly area: Inspector;
  readonly answers = new Answers(this);
  readonly analyses = new Analyses();
  readonly baseline = new Baseline(this);
  readonly code = new CodeState();
  readonly source = new SourceState();
  /** Each with what became of it. */
  readonly attachments: { files: AttachedFiles; result: string }[] = [];
  /** None if the host has read the profile. */
  files: readonly ViewerFile[] = [];
  /** What the host gave in place of files. */
  input: Input | undefined;
  outline: Outline;
  overview: Overview | undefined;
  place: Place = {};
  /** The tab that is shown until the user chooses one. */
  firstTab: Tab = 'kernels';
  /** The stretch that the strip marks. */
  evidence: { rangeNs: [number, number]; device: number } | undefined;
  /** Pixels that each tab is scrolled by. */
  readonly scrolled = new Map<Tab, number>();
  zeroNs: number | undefined;
  pinned: { subject: Subject; launch: number; name: string; rows: Subject[] } | undefined;
  chosenDevice = '';
  detail: 'kernels' | undefined;
  /** Python packages that are not the user's own code. */
  libraries: string[] = [];
  error: string | undefined;

  constructor(session: Session, outline: Outline, settings: Settings, host: ViewerOptions) {
    this.session = session;
    this.outline = outline;
    this.settings = settings;
    this.host = host;
    const tellHost = (subject: Subject): void => {
      if (subject.kind !== 'launch') return;
      void this.attempt(async () => host.onPickLaunch?.(await session.ask('launch', { launch: subject.id })));
    };
    this.kernels = new Inspector(this, (subject) => {
      this.#moveTo({ ...this.place, subject });
      tellHost(subject);
    });
    // The host answers a launch by selecting its slice, which ends the area. The main table then takes over.
    this.area = new Inspector(this, (subject) => {
      if (subject.kind === 'launch') this.showKernel(subject);
      tellHost(subject);
    });
  }

  /** Those that have data, or that can say how to record it. */
  get tabs(): Tab[] {
    const { overview, baseline, outline } = this;
    const { totalDurationNs, launchCount } = outline.summary;
    const has: Record<Tab, unknown> = {
      overview: true,
      code:
        launchCount > 0 &&
        totalDurationNs !== null &&
        (overview?.operators.length || overview?.steps.steps.length || overview?.hints.length),
      kernels: true,
      communication: overview?.communicationNs,
      memory: outline.hasMemory || overview?.hints.some(({ topic }) => topic === 'memory'),
      changes: baseline.comparison,
    };
    return (Object.keys(TABS) as Tab[]).filter((tab) => has[tab]);
  }

  get tab(): Tab {
    return this.place.tab ?? this.firstTab;
  }

  get part(): Part {
    const { step, device, rangeNs } = this.place;
    return { step, device, rangeNs };
  }

  /** A saved report has only the totals of the whole run. */
  get canBeNarrowed(): boolean {
    return this.outline.summary.sourceFormat === null;
  }

  get isNarrowed(): boolean {
    return Object.values(this.part).some((value) => value !== undefined);
  }

  async attempt(job: () => Promise<unknown>): Promise<void> {
    try {
      await job();
    } catch (error) {
      if (!this.session.isClosed) this.error = messageOf(error);
    }
    m.redraw();
  }

  /** Changes some of the user's place, and keeps the rest. */
  go(changes: Place): void {
    const [before, { table }] = [JSON.stringify(this.part), this.kernels];
    this.#moveTo({ ...this.place, ...changes });
    const isElsewhere = before !== JSON.stringify(this.part);
    if (isElsewhere) {
      this.code.choose(undefined);
      this.evidence = undefined;
      table.change(this.part);
    }
    const { subject } = this.place;
    if (subject && (isElsewhere || changes.subject))
      this.kernels.select(subject, { reveal: true, clearsFilter: !!changes.subject });
    else if (isElsewhere || 'subject' in changes) void this.attempt(() => this.kernels.selectCostliest());
  }

  /** Goes to a place that comes from outside, such as a link. What this profile does not have is left out. */
  async arriveAt({ tab, subject, showsSource, pinned, step, device, rangeNs }: Place): Promise<void> {
    const { overview, outline } = this;
    const before = this.place;
    const [hasRow, pinnedRow] = await Promise.all([this.#detailsOf(subject), this.#detailsOf(pinned)]);
    if (this.place !== before) return;
    const isPinNew = !isSame(pinnedRow?.subject, this.pinned?.subject);
    this.pinned = pinOf(pinnedRow);
    const part = {
      step: overview?.steps.steps.find(({ name }) => name === step)?.name,
      device: device !== undefined && outline.summary.devices[device] ? device : undefined,
      rangeNs: rangeNs && rangeNs[0] <= rangeNs[1] ? rangeNs : undefined,
    };
    this.go({
      showsSource,
      tab: this.tabs.find((known) => known === tab),
      subject: hasRow && subject,
      pinned: this.pinned?.subject,
      ...(this.canBeNarrowed && part),
    });
    if (isPinNew) this.kernels.refresh();
  }

  /** Shows a stretch of one GPU's time: on the host's timeline if it has one, or else marked in its step's strip. */
  showEvidence(rangeNs: [number, number], device: number): void {
    if (this.host.onShowRange) return this.host.onShowRange(rangeNs);
    const [from, to] = rangeNs;
    const { steps = [], areAnnotations } = this.overview?.steps ?? {};
    const step = steps.find(
      ({ rangeNs: [start, end] }) => !areAnnotations && start <= (from + to) / 2 && to <= end,
    );
    this.go({
      tab: 'code',
      step: step?.name,
      device: this.outline.summary.devices.length > 1 ? device : undefined,
      rangeNs: step ? undefined : [from - (to - from), to + (to - from)],
    });
    this.evidence = { rangeNs, device };
    this.scrolled.delete('code');
  }

  showKernel(subject: Subject): void {
    this.go({ tab: 'kernels', subject });
  }

  /** Opens the Source view at a line of a launch, which is one of the chosen row's or else of `subject`'s. */
  showLine(line: CostlyLine, launch: number, subject?: Subject): void {
    this.source.jumpTo(line, launch);
    this.go({ showsSource: true, ...(subject && { tab: 'kernels', subject }) });
  }

  pin(details: Details | undefined): void {
    this.pinned = pinOf(details);
    this.#moveTo({ ...this.place, pinned: this.pinned?.subject });
    this.refresh();
  }

  async setDevice(name: string): Promise<void> {
    await this.session.ask('setDevice', { device: name });
    this.chosenDevice = name;
    await this.#reread();
  }

  async setLibraries(libraries: string[]): Promise<void> {
    await this.session.ask('setLibraries', { libraries });
    this.libraries = libraries;
    this.code.choose(undefined);
    this.refresh();
  }

  async setBaseline(files: readonly ViewerFile[], watch: Watch): Promise<void> {
    await this.baseline.open(files, watch);
    const { table } = this.kernels;
    if (files.length === 0 && ['change', 'baseline'].includes(table.query.sortBy ?? ''))
      table.change({ sortBy: undefined, ascending: undefined });
    if (files.length === 0 && this.tab === 'changes') {
      this.firstTab = 'overview';
      this.go({ tab: undefined });
    }
    this.pin(undefined);
  }

  async attach(files: AttachedFiles, watch: Watch): Promise<void> {
    this.attachments.push({ files, result: (await this.session.attach(files, watch)).message });
    // Attaching may split configurations, which renumbers them.
    for (const inspector of [this.kernels, this.area])
      if (inspector.subject?.kind === 'configuration') inspector.subject = inspector.details?.ancestors[0];
    if (this.place.subject) this.#moveTo({ ...this.place, subject: this.kernels.subject });
    if (this.pinned?.subject.kind === 'configuration') this.pin(await this.#detailsOf(this.pinned.rows[0]));
    await this.#reread();
  }

  async loadOverview(): Promise<void> {
    this.overview = await this.session.ask('overview', { terminology: this.settings.terminology });
    await this.baseline.compare();
  }

  refresh(): void {
    // Before the first overview, nothing is shown yet.
    if (!this.overview) return;
    void this.attempt(() => this.loadOverview());
    this.answers.expire();
    this.kernels.refresh();
    if (this.area.table.page) this.area.refresh();
  }

  async #detailsOf(subject: Subject | undefined): Promise<Details | undefined> {
    return subject && this.session.ask('details', { subject, options: {} }).catch(() => undefined);
  }

  async #reread(): Promise<void> {
    this.outline = await this.session.outline();
    this.analyses.clear();
    this.refresh();
  }

  #moveTo(place: Place): void {
    this.place = place;
    this.host.onChange?.();
    m.redraw();
  }
}

function pinOf(details: Details | undefined): Workspace['pinned'] {
  if (!details || details.launch === null) return undefined;
  const { subject, launch, shortName, ancestors } = details;
  const part = { kernel: '', configuration: 'one configuration of ', launch: `launch #${launch} of ` };
  return { subject, launch, name: part[subject.kind] + shortName, rows: [...ancestors, subject] };
}
