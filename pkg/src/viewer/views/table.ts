import m from 'mithril';
import type { Column, ColumnHeader, Subject, TablePage, TableRow } from '../../model.js';
import { isSame, type TableState } from '../table-state.js';
import { nameParts } from './parts.js';
import { geometryOf, ROW_PX, topShowing } from './scrolling.js';

/** Related columns are stacked in one cell, which leaves the names room. */
const STACKS: Column[][] = [
  ['name', 'operator', 'target'],
  ['share'],
  ['total', 'count'],
  ['change', 'baseline'],
  ['mean', 'spread'],
  ['grid', 'block'],
  ['registers', 'sharedMemory'],
  ['spills', 'stack'],
  ['computeThroughput', 'memoryThroughput'],
  ['occupancy', 'limiter'],
];

let tableCount = 0;

export function KernelTable(): m.Component<{ state: TableState; pinned: Subject[] }> {
  const id = `pf-wl-table-${tableCount++}`;
  const resizes = new ResizeObserver(() => m.redraw());
  let sightPx = 0;

  /** Makes the scroll position and the fetched rows follow the state. */
  function settle(body: HTMLElement, state: TableState): void {
    if (sightPx !== body.clientHeight) m.redraw();
    sightPx = body.clientHeight;
    if (state.wantedRow !== undefined && sightPx > 0) {
      state.scrollTop = topShowing(state.wantedRow, state.scrollTop, sightPx);
      state.wantedRow = undefined;
      m.redraw();
    }
    const rowCount = state.page?.rowCount ?? 0;
    state.scrollTop = Math.min(state.scrollTop, Math.max(0, rowCount * ROW_PX - sightPx));
    const scrollTop = state.scrollTop / geometryOf(rowCount, sightPx).ratio;
    if (Math.abs(body.scrollTop - scrollTop) > 1) body.scrollTop = scrollTop;
    state.show(Math.floor(state.scrollTop / ROW_PX), Math.ceil(sightPx / ROW_PX) + 1);
  }

  return {
    onremove: () => resizes.disconnect(),
    view({ attrs: { state, pinned } }) {
      const { page } = state;
      if (!page) return m('.pf-wl-table');
      const stacks = STACKS.map((ids) =>
        ids.flatMap((id) => page.columns.filter((column) => column.id === id)),
      ).filter((stack) => stack.length);
      const { heightPx, ratio } = geometryOf(page.rowCount, sightPx);
      const first = Math.floor(state.scrollTop / ROW_PX);
      const indexes = Array.from({ length: Math.ceil(sightPx / ROW_PX) + 1 }, (_, i) => first + i);
      const cursor = state.cursorRow();
      const topOf = (index: number): number => state.scrollTop / ratio + index * ROW_PX - state.scrollTop;
      return m(
        '.pf-wl-table',
        m(
          '.pf-wl-table__head',
          { id: `${id}-head`, role: 'row', 'aria-rowindex': 1 },
          stacks.map((stack) => headerView(stack, page, state)),
        ),
        m(
          '.pf-wl-table__body',
          {
            // The part that scrolls takes the focus, so it is the grid, and adopts the head.
            role: 'treegrid',
            'aria-owns': `${id}-head`,
            'aria-rowcount': page.rowCount + 1,
            tabindex: 0,
            'aria-label': 'Kernels',
            'aria-activedescendant':
              cursor !== undefined && indexes.includes(cursor) && state.rowAt(cursor)
                ? `${id}-${cursor}`
                : undefined,
            oncreate: ({ dom }) => {
              resizes.observe(dom);
              settle(dom as HTMLElement, state);
            },
            onupdate: ({ dom }) => settle(dom as HTMLElement, state),
            onscroll: (event: Event) => (state.scrollTop = (event.target as HTMLElement).scrollTop * ratio),
            onkeydown: (event: KeyboardEvent) => onKey(event, state, Math.floor(sightPx / ROW_PX)),
          },
          page.rowCount === 0 &&
            m('.pf-wl-empty', { role: 'row' }, m('p', { role: 'gridcell' }, 'No kernel matches.')),
          m(
            '.pf-wl-table__rows',
            { style: { height: `${heightPx}px` } },
            indexes.flatMap((index) => {
              const row = state.rowAt(index);
              const place = {
                class: pinned.some((subject) => isSame(subject, row?.subject)) ? 'pf-wl-pinned' : '',
                id: `${id}-${index}`,
                'aria-rowindex': index + 2,
                style: { top: `${topOf(index)}px` },
              };
              return row ? [rowView(row, place, stacks, state)] : [];
            }),
          ),
        ),
      );
    },
  };
}

function headerView(stack: ColumnHeader[], page: TablePage, state: TableState): m.Children {
  const isSorted = stack.some(({ id }) => id === page.sortBy);
  const direction = page.ascending ? 'ascending' : 'descending';
  return m(
    '.pf-wl-cell',
    { role: 'columnheader', 'data-stack': stack[0]?.id, 'aria-sort': isSorted ? direction : undefined },
    stack.map(({ id, label, description }) =>
      m(
        'button',
        {
          title: description,
          'data-sort': id === page.sortBy ? direction : undefined,
          onclick: () => state.sortBy(id),
        },
        label,
      ),
    ),
  );
}

function rowView(
  row: TableRow,
  place: m.Attributes,
  stacks: ColumnHeader[][],
  state: TableState,
): m.Children {
  const toggle = (): void => {
    if (row.isExpanded !== null) state.setExpanded(row.subject, !row.isExpanded);
  };
  return m(
    '.pf-wl-table__row',
    {
      ...place,
      key: `${row.subject.kind}${row.subject.id}`,
      role: 'row',
      'aria-level': row.depth + 1,
      'aria-expanded': row.isExpanded === null ? undefined : String(row.isExpanded),
      'aria-selected': String(isSame(row.subject, state.cursor)),
      onclick: () => state.pick(row.subject),
      ondblclick: toggle,
    },
    stacks.map((stack) =>
      m(
        '.pf-wl-cell',
        { role: 'gridcell', 'data-stack': stack[0]?.id },
        stack[0]?.id === 'name' &&
          m('span.pf-wl-twisty', { onclick: toggle, ondblclick: (e: Event) => e.stopPropagation() }),
        stack.map(({ id }, line) => cellView(row, id, line === 0)),
      ),
    ),
  );
}

function cellView(row: TableRow, column: Column, isMain: boolean): m.Children {
  const text = row.cells[column];
  const attrs = { 'data-column': column, class: isMain ? '' : 'pf-wl-minor', title: text };
  if (column === 'name' && text !== undefined) {
    return m('span.pf-wl-name', { ...attrs, title: row.fullName }, nameParts(text, row.nameTail));
  }
  if (column === 'change') return m('span', { ...attrs, 'data-status': row.status }, text);
  if (column === 'share' && text !== undefined) {
    return [
      m('span', attrs, text),
      m('.pf-wl-bar', m('div', { style: { width: `${100 * row.barFraction}%` } })),
    ];
  }
  return m('span', attrs, text ?? (isMain && row.subject.kind !== 'launch' ? '–' : ''));
}

function onKey(event: KeyboardEvent, state: TableState, pageRows: number): void {
  const at = state.cursorRow() ?? -1;
  const row = state.rowAt(at);
  const parent = row?.isExpanded ? null : row?.parent;
  const last = (state.page?.rowCount ?? 0) - 1;
  const moveTo = (index: number) => (): void => state.pickAt(Math.max(0, Math.min(index, last)));
  const expand = (isExpanded: boolean) => (): void => {
    if (row && row.isExpanded !== null) state.setExpanded(row.subject, isExpanded);
  };
  const actions: Record<string, () => void> = {
    ArrowDown: moveTo(at + 1),
    ArrowUp: moveTo(at - 1),
    PageDown: moveTo(at + pageRows),
    PageUp: moveTo(at - pageRows),
    Home: moveTo(0),
    End: moveTo(last),
    ArrowRight: expand(true),
    ArrowLeft: parent ? () => state.collapseTo(parent) : expand(false),
    Enter: expand(!row?.isExpanded),
    ' ': expand(!row?.isExpanded),
  };
  const action = actions[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}
