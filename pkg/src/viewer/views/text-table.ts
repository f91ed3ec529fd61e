import m from 'mithril';
import type { TableId, TextTable } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { barView, card, linkButton } from './parts.js';

/** Each press of "Show more" multiplies the rows shown. */
export const FIRST_ROWS = 12;
const GROWTH = 10;
/** The bar stands after the figure that it draws, which is the last of these. */
const WITH_BAR = ['bytes', 'durationNs', 'totalDurationNs', 'causedWaitNs', 'medianNs'];

interface Options {
  /** Makes the first cell of each row a button. */
  onPick?: (row: number, name: string) => void;
  /** The first cell of the row to mark. */
  chosen?: string;
}

/** For the part of the run that the user has chosen. */
export function tableOf(workspace: Workspace, table: TableId): TextTable | undefined {
  return workspace.answers.get('textTable', { table, scope: workspace.part }, table);
}

/** A table under its own title, or nothing if it has no rows. */
export function tableCard(
  table: TextTable | undefined,
  attrs: m.Attributes = {},
  options: Options = {},
): m.Children {
  return table && table.rows.length > 0 && card(table.title, attrs, tableView(table, options));
}

export function tableView(table: TextTable, options: Options = {}): m.Children {
  return m(Table, { table, ...options });
}

function Table(): m.Component<Options & { table: TextTable }> {
  let shown = FIRST_ROWS;
  return {
    view({ attrs: { table, onPick, chosen } }) {
      const { title, columns, rows, bars, notes } = table;
      const barColumn = columns.findLastIndex(({ key }) => WITH_BAR.includes(key)) + 1 || columns.length;
      const withBar = (cells: m.Children[], bar: m.Children): m.Children[] =>
        bars.length > 0 ? cells.toSpliced(barColumn, 0, bar) : cells;
      const classOf = (column: number): string => (columns[column]?.isText ? 'pf-wl-text' : '');
      const rowView = (cells: TextTable['rows'][number], row: number): m.Children =>
        m(
          'tr',
          { class: cells[0]?.text === chosen ? 'pf-wl-chosen' : '' },
          withBar(
            cells.map(({ text }, column) =>
              m(
                'td',
                { class: classOf(column) },
                column === 0 && onPick ? linkButton(text, () => onPick(row, text)) : text,
              ),
            ),
            m('td.pf-wl-grid__bar', barView(bars[row] ?? 0)),
          ),
        );
      const head = columns.map(({ label }, column) => m('th', { class: classOf(column) }, label));
      return m(
        '.pf-wl-grid',
        m(
          '.pf-wl-grid__scroller',
          { tabindex: 0, role: 'group', 'aria-label': title },
          m(
            'table',
            m('thead', m('tr', withBar(head, m('td.pf-wl-grid__bar')))),
            m('tbody', rows.slice(0, shown).map(rowView)),
          ),
        ),
        rows.length > shown && linkButton(`Show more (${rows.length - shown} left)`, () => (shown *= GROWTH)),
        notes.map((note) => m('p.pf-wl-note', note)),
      );
    },
  };
}
