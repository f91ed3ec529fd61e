import type { Column, KernelQuery, Subject, TablePage, TableRow } from '../model.js';
import type { Context } from './context.js';
import { latestOnly } from './latest.js';

/** Rows fetched beyond those in sight, each way. */
const MARGIN_ROWS = 30;

export function isSame(a: Subject | undefined, b: Subject | undefined): boolean {
  return a?.kind === b?.kind && a?.id === b?.id;
}

/** What one kernel table shows. It lives outside the DOM, which a host may rebuild at any time. */
export class TableState {
  page: TablePage | undefined;
  query: KernelQuery = {};
  /** The row that the keyboard is on. */
  cursor: Subject | undefined;
  /** Pixels scrolled, as if the browser had no limit on height. */
  scrollTop = 0;
  /** A row that the view should bring into sight. */
  wantedRow: number | undefined;
  readonly #workspace: Context;
  readonly #onPick: (subject: Subject) => void;
  readonly #enqueue = latestOnly();
  #expanded: Subject[] = [];
  #sight = { first: 0, count: 30 };
  #isRevealing = false;

  constructor(workspace: Context, onPick: (subject: Subject) => void) {
    this.#workspace = workspace;
    this.#onPick = onPick;
  }

  rowAt(index: number): TableRow | undefined {
    return this.page?.rows[index - this.page.offset];
  }

  /** Tells which rows are in sight, and fetches them if need be. */
  show(first: number, count: number): void {
    if (first === this.#sight.first && count === this.#sight.count) return;
    this.#sight = { first, count };
    const last = Math.min(first + count + 1, this.page?.rowCount ?? 0) - 1;
    if (!this.rowAt(Math.max(first - 1, 0)) || !this.rowAt(last)) this.refresh();
  }

  /** The picked row stays in sight, if the new query has it. */
  change(query: KernelQuery): void {
    this.query = { ...this.query, ...query };
    this.#isRevealing = true;
    this.refresh();
  }

  sortBy(column: Column): void {
    this.change({
      sortBy: column,
      ascending: this.page?.sortBy === column ? !this.page.ascending : undefined,
    });
  }

  setExpanded(subject: Subject, isExpanded: boolean): void {
    this.#expanded = this.#expanded.filter((other) => !isSame(other, subject));
    if (isExpanded) this.#expanded.push(subject);
    this.refresh();
  }

  collapseTo(parent: Subject): void {
    this.pick(parent);
    this.#isRevealing = true;
    this.setExpanded(parent, false);
  }

  pick(subject: Subject): void {
    this.cursor = subject;
    this.#onPick(subject);
  }

  /** Picks the row at a position, fetched or not. */
  pickAt(index: number): void {
    this.wantedRow = index;
    const row = this.rowAt(index);
    if (row) return this.pick(row.subject);
    void this.#workspace.attempt(async () => {
      const [fetched] = (await this.#fetch(index, 1)).rows;
      if (fetched) this.pick(fetched.subject);
    });
  }

  /** Opens the rows above a subject and scrolls to it. */
  reveal(subject: Subject, ancestors: Subject[]): void {
    this.cursor = subject;
    this.#expanded.push(...ancestors.filter((row) => !this.#expanded.some((open) => isSame(open, row))));
    this.#isRevealing = true;
    this.refresh();
  }

  /** For a row that the user has asked to see. */
  clearFilterIfHiding(kernel: Subject): void {
    const { filter } = this.query;
    if (!filter) return;
    void this.#workspace.attempt(async () => {
      const query = { rows: { ...this.query, limit: 0 }, locate: kernel };
      const { located } = await this.#workspace.session.ask('table', { query });
      if (located === null && this.query.filter === filter) this.change({ filter: undefined });
    });
  }

  /** The position of the cursor's row, if it has one. */
  cursorRow(): number | undefined {
    const at = this.page?.rows.findIndex((row) => isSame(row.subject, this.cursor)) ?? -1;
    return this.page && at >= 0 ? this.page.offset + at : (this.page?.located ?? undefined);
  }

  refresh(): void {
    this.#enqueue(() => this.#workspace.attempt(() => this.load()));
  }

  async load(): Promise<void> {
    const { first, count } = this.#sight;
    const isRevealing = this.#isRevealing;
    this.#isRevealing = false;
    this.page = await this.#fetch(Math.max(0, first - MARGIN_ROWS), count + 2 * MARGIN_ROWS);
    if (isRevealing) this.wantedRow = this.page.located ?? 0;
  }

  #fetch(offset: number, limit: number): Promise<TablePage> {
    const { session, settings, zeroNs } = this.#workspace;
    const rows = { ...this.query, offset, limit };
    const query = {
      rows,
      expanded: this.#expanded,
      locate: this.cursor,
      terminology: settings.terminology,
      zeroNs,
    };
    return session.ask('table', { query });
  }
}
