import type { Details, Launch, Subject } from '../model.js';
import type { Context } from './context.js';
import { latestOnly } from './latest.js';
import { TableState } from './table-state.js';

/** What an inspector needs from its workspace. */
interface Workspace extends Context {
  readonly pinned: { launch: number; subject: Subject } | undefined;
}

/** A kernel table, and the details of the row that is picked in it. */
export class Inspector {
  readonly table: TableState;
  details: Details | undefined;
  /** The launch behind `details`. */
  launch: Launch | undefined;
  subject: Subject | undefined;
  /** Whether the details take the whole width. */
  isWide = false;
  readonly #workspace: Workspace;
  readonly #enqueue = latestOnly();

  constructor(workspace: Workspace, onPick: (subject: Subject) => void) {
    this.#workspace = workspace;
    this.table = new TableState(workspace, (subject) => {
      this.select(subject);
      onPick(subject);
    });
  }

  select(subject: Subject, { reveal = false, clearsFilter = false } = {}): void {
    this.subject = subject;
    this.#enqueue(() =>
      this.#workspace.attempt(async () => {
        const { session, settings, pinned } = this.#workspace;
        const { terminology, humanize } = settings;
        const options = { terminology, humanize, baseline: pinned?.launch, pinned: pinned?.subject };
        const details = await session.ask('detailsInPart', { subject, options, part: this.table.query });
        const { launch } = details;
        this.launch = launch === null ? undefined : await session.ask('launch', { launch });
        this.details = details;
        if (reveal) this.table.reveal(subject, details.ancestors);
        if (clearsFilter) this.table.clearFilterIfHiding(details.ancestors[0] ?? subject);
      }),
    );
  }

  /** Of the part of the run that the table shows. */
  async costliest(): Promise<Subject | undefined> {
    const rows = {
      ...this.table.query,
      filter: undefined,
      sortBy: undefined,
      ascending: undefined,
      limit: 1,
    };
    return (await this.#workspace.session.ask('table', { query: { rows } })).rows[0]?.subject;
  }

  async selectCostliest(): Promise<void> {
    const before = this.subject;
    const subject = await this.costliest();
    // The user may have been quicker.
    if (this.subject !== before) return;
    if (subject) this.select(subject, { reveal: true });
    else this.subject = this.details = undefined;
  }

  refresh(): void {
    this.table.refresh();
    if (this.subject) this.select(this.subject);
  }
}
