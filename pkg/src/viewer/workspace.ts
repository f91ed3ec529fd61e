import m from 'mithril';
import { messageOf } from '../engine/errors.js';
import type { Source } from '../engine/source.js';
import type { Details, Launch, Outline, Overview, Subject } from '../model.js';
import { Analyses } from './analyses.js';
import { Baseline } from './baseline.js';
import type { Context, Settings } from './context.js';
import { latestOnly } from './latest.js';
import type { Session } from './session.js';
import { TableState } from './table-state.js';

/** One open profile, and what the user has picked in it. */
export class Workspace implements Context {
  readonly session: Session;
  readonly settings: Settings;
  readonly table: TableState;
  /** The launches of a time range that the host has selected. */
  readonly rangeTable: TableState;
  readonly analyses = new Analyses();
  readonly baseline = new Baseline(this);
  outline: Outline;
  overview: Overview | undefined;
  details: Details | undefined;
  /** The launch behind `details`. */
  launch: Launch | undefined;
  pinned: { launch: number; name: string } | undefined;
  chosenDevice = '';
  error: string | undefined;
  /** What became of the last attachment. */
  attached: string | undefined;
  readonly #attachments: Source[] = [];
  readonly #enqueue = latestOnly();
  #subject: Subject | undefined;

  constructor(
    session: Session,
    outline: Outline,
    settings: Settings,
    host: { onPickLaunch?: (launch: Launch) => void; onPickInRange?: () => void },
  ) {
    this.session = session;
    this.outline = outline;
    this.settings = settings;
    const tellHost = (subject: Subject): void => {
      if (subject.kind !== 'launch') return;
      void this.attempt(async () => host.onPickLaunch?.(await session.ask('launch', { launch: subject.id })));
    };
    this.table = new TableState(this, (subject) => {
      this.select(subject);
      tellHost(subject);
    });
    this.rangeTable = new TableState(this, (subject) => {
      this.select(subject, { reveal: true });
      if (subject.kind === 'launch') host.onPickInRange?.();
      tellHost(subject);
    });
  }

  async attempt(job: () => Promise<unknown>): Promise<void> {
    try {
      await job();
    } catch (error) {
      if (!this.session.isClosed) this.error = messageOf(error);
    }
    m.redraw();
  }

  select(subject: Subject, { reveal = false } = {}): void {
    this.#subject = subject;
    this.#enqueue(() =>
      this.attempt(async () => {
        const { terminology, humanize } = this.settings;
        const options = { terminology, humanize, baseline: this.pinned?.launch };
        const details = await this.session.ask('details', { subject, options });
        const { launch } = details;
        this.launch = launch === null ? undefined : await this.session.ask('launch', { launch });
        this.details = details;
        if (reveal) this.table.reveal(subject, details.ancestors);
      }),
    );
  }

  /** Returns the kernel's typical launch. */
  async selectCostliest(): Promise<Launch | undefined> {
    const [row] = (await this.session.ask('table', { query: { rows: { limit: 1 } } })).rows;
    if (!row) return undefined;
    this.select(row.subject, { reveal: true });
    const { launch } = await this.session.ask('details', { subject: row.subject, options: {} });
    return launch === null ? undefined : this.session.ask('launch', { launch });
  }

  /** Takes over the user's choices from an earlier reading of the same trace. */
  resume(earlier: Workspace): void {
    this.pinned = earlier.pinned;
    this.baseline.resume(earlier.baseline);
    if (earlier.chosenDevice) this.setDevice(earlier.chosenDevice);
    for (const files of earlier.#attachments) void this.attach(files);
  }

  pin(details: Details | undefined): void {
    this.pinned =
      details && details.launch !== null ? { launch: details.launch, name: details.shortName } : undefined;
    this.refresh();
  }

  setDevice(name: string): void {
    void this.attempt(async () => {
      await this.session.ask('setDevice', { device: name });
      this.outline = await this.session.outline();
      this.chosenDevice = name;
      this.analyses.clear();
      this.refresh();
    });
  }

  attach(files: Source): Promise<void> {
    this.attached = 'Attaching…';
    this.error = undefined;
    return this.attempt(async () => {
      try {
        this.attached = (await this.session.attach(files)).message;
        this.#attachments.push(files);
      } catch (error) {
        this.attached = undefined;
        throw error;
      }
      this.outline = await this.session.outline();
      this.analyses.clear();
      // Attaching may split configurations, which renumbers them.
      if (this.#subject?.kind === 'configuration') this.#subject = this.details?.ancestors[0];
      this.refresh();
    });
  }

  async loadOverview(): Promise<void> {
    this.overview = await this.session.ask('overview', { terminology: this.settings.terminology });
    await this.baseline.compare();
  }

  refresh(): void {
    void this.attempt(() => this.loadOverview());
    this.table.refresh();
    if (this.rangeTable.page) this.rangeTable.refresh();
    if (this.#subject) this.select(this.#subject);
  }
}
