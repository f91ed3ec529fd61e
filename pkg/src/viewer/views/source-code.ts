// One source file, with a heat bar and the figures beside each line.
import m from 'mithril';
import type { SourcePage } from '../../model.js';
import type { SourceState } from '../source-state.js';
import { highlighted, type Token } from './highlight.js';
import { barView } from './parts.js';

/** Lines this near to one with figures are never folded away. */
const CONTEXT = 4;
const SHORTEST_FOLD = 4;

interface Attrs {
  page: SourcePage;
  state: SourceState;
  chosen: number | undefined;
}

export function SourceCode(): m.Component<Attrs> {
  let text: string | null = null;
  let code: Token[][] = [];

  const scroll = ({ dom, attrs: { state, page } }: m.VnodeDOM<Attrs>): void => {
    const row = dom.querySelector<HTMLElement>('.pf-wl-chosen');
    // The page that was asked for may still be on its way.
    const isCurrent = (['file', 'measure'] as const).every((key) =>
      [undefined, page[key]].includes(state.choice[key]),
    );
    if (!state.mustScroll || !row) return;
    dom.scrollTop = row.offsetTop - dom.clientHeight / 2;
    state.mustScroll = !isCurrent;
  };

  return {
    oncreate: (vnode) => ((vnode.attrs.state.mustScroll = true), scroll(vnode)),
    onupdate: scroll,
    view({ attrs: { page, state, chosen } }) {
      if (text !== page.text) code = (text = page.text) === null ? [] : highlighted(text, page.language);
      const { columns, rows, bars } = page.table;
      const rowOf = new Map(page.lines.map((line, row) => [line, row]));
      const classOf = (column: number): string => (columns[column]?.isText ? 'pf-wl-code__words' : '');
      const lineView = (line: number): m.Children => {
        const row = rowOf.get(line);
        return m(
          'tr',
          {
            'data-line': line,
            class: line === chosen ? 'pf-wl-chosen' : '',
            onclick: row === undefined ? undefined : () => (state.line = line),
          },
          m(
            'th[scope=row]',
            row === undefined ? line : m('button.pf-wl-link', { 'aria-label': `Line ${line}` }, line),
          ),
          m('td.pf-wl-code__heat', row !== undefined && barView(bars[row] ?? 0)),
          columns.map((_, column) => m('td', { class: classOf(column) }, rows[row ?? -1]?.[column]?.text)),
          m(
            'td.pf-wl-code__text',
            m(
              'code',
              code[line - 1]?.map(({ text, kind }) => m('span', { class: kind }, text)),
            ),
          ),
        );
      };
      const range = (from: number, to: number): m.Children[] =>
        Array.from({ length: to - from + 1 }, (_, index) => lineView(from + index));
      /** The lines without figures between two that have some. */
      const between = (before: number, after: number): m.Children => {
        const last = Math.min(after - 1, code.length);
        const from = before === 0 ? 1 : before + 1 + CONTEXT;
        const to = after > code.length ? last : last - CONTEXT;
        if (to - from < SHORTEST_FOLD || state.unfolded.has(from)) return range(before + 1, last);
        const unfold = m(
          'button.pf-wl-link',
          { onclick: () => state.unfolded.add(from) },
          `Show lines ${from} to ${to}`,
        );
        const fold = m(
          'tr.pf-wl-code__fold',
          m('td', { colspan: columns.length + 2 }),
          m('td.pf-wl-code__text', unfold),
        );
        return [range(before + 1, from - 1), fold, range(to + 1, last)];
      };
      return m(
        '.pf-wl-code',
        { tabindex: 0, role: 'group', 'aria-label': 'Source code' },
        m(
          'table',
          m(
            'thead',
            m(
              'tr',
              m('th', 'Line'),
              m('td'),
              columns.map(({ label }, column) => m('th', { class: classOf(column) }, label)),
              m('th.pf-wl-code__text', page.file),
            ),
          ),
          m(
            'tbody',
            page.lines.map((line, row) => [between(page.lines[row - 1] ?? 0, line), lineView(line)]),
            between(page.lines.at(-1) ?? 0, Infinity),
          ),
        ),
      );
    },
  };
}
