// The Changes tab: what differs from the baseline, from the step down to the kernels.
import m from 'mithril';
import type { ChangeTable, KernelChange } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { card, linkButton, WIDE } from './parts.js';

const CHANGES_SHOWN = 100;
const UNCHANGED_SHOWN = 20;

export function changesView(workspace: Workspace): m.Children {
  const { comparison } = workspace.baseline;
  if (!comparison) return undefined;
  const { changes, unchanged, noiseRule } = comparison;
  const more = changes.length - CHANGES_SHOWN;
  const nameView = ({ label, newKernels: [id] }: KernelChange): m.Children =>
    id === undefined
      ? m('span', { title: label }, label)
      : linkButton(label, () => workspace.showKernel({ kind: 'kernel', id }));
  const changeView = (change: KernelChange): m.Children => [
    nameView(change),
    m('b', { 'data-status': change.status }, change.deltaText),
    m('p.pf-wl-note', change.statusText, change.explanation && `: ${change.explanation}`),
  ];
  const changed = card(
    workspace.isNarrowed ? 'Kernels that changed, over the whole run' : 'Kernels that changed',
    WIDE,
    m('.pf-wl-list.pf-wl-changes', changes.slice(0, CHANGES_SHOWN).map(changeView)),
    m(
      'p.pf-wl-note',
      changes.length === 0 && 'None. ',
      more > 0 && `An export lists ${more} more. `,
      noiseRule,
    ),
  );
  const steady = unchanged
    .slice(0, UNCHANGED_SHOWN)
    .map((change) => [nameView(change), m('span.pf-wl-minor', change.deltaText)]);
  const { tables = [], notes = [] } = workspace.answers.get('baselineTables', {}) ?? {};
  return [
    m('p.pf-wl-hint', [comparison.basisText, ...notes].join(' ')),
    tables.map(changeTableCard),
    changed,
    steady.length > 0 &&
      card(
        'Within noise',
        WIDE,
        m('.pf-wl-list', steady),
        unchanged.length > steady.length &&
          m('p.pf-wl-note', `And ${unchanged.length - steady.length} more.`),
      ),
  ];
}

function changeTableCard({ title, columns, rows }: ChangeTable): m.Children {
  const cells = (tag: string, texts: string[]): m.Children =>
    m(
      'tr',
      texts.map((text, at) => m(tag, { class: columns[at]?.[1] ? 'pf-wl-text' : '' }, text)),
    );
  const table = m(
    'table',
    m(
      'thead',
      cells(
        'th',
        columns.map(([label]) => label),
      ),
    ),
    m(
      'tbody',
      rows.map((row) => cells('td', row)),
    ),
  );
  return card(
    title,
    { class: 'pf-wl-card--half' },
    m('.pf-wl-grid', m('.pf-wl-grid__scroller', { tabindex: 0, role: 'group', 'aria-label': title }, table)),
  );
}
