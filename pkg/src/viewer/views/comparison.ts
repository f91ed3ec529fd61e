import m from 'mithril';
import type { Details, KernelComparison, MetricComparison } from '../../model.js';
import { isSame } from '../table-state.js';
import type { Workspace } from '../workspace.js';
import { valueOf } from './input.js';
import { tableView } from './text-table.js';

/** The shown kernel against the pinned row, or against the baseline's kernel. */
export function comparisonView(workspace: Workspace, details: Details): m.Children {
  const { baseline, pinned } = workspace;
  const { comparison, ancestors, subject } = details;
  if (pinned ? isSame(pinned.subject, subject) : !baseline.comparison) return undefined;
  return m(
    '.pf-wl-comparison',
    pinned
      ? m('h4', `Against the pinned ${pinned.subject.kind}`)
      : pairingView(workspace, (ancestors[0] ?? subject).id),
    comparison
      ? resultView(comparison)
      : m('p', 'The baseline has no kernel like this one. Choose one to compare them.'),
  );
}

function pairingView({ baseline }: Workspace, kernel: number): m.Children {
  const change = baseline.changeOf(kernel);
  const [paired] = change?.baseKernels ?? [];
  return m(
    '.pf-wl-pairing',
    m('h4', 'Against the baseline’s'),
    m(
      'select',
      {
        'aria-label': 'Kernel of the baseline',
        onchange: (event: Event) => baseline.pair(Number(valueOf(event)), kernel),
      },
      m('option', { disabled: true, selected: paired === undefined }, 'Choose a kernel…'),
      baseline.kernels.map((name, id) => m('option', { value: id, selected: id === paired }, name)),
    ),
    change?.matchedBy === 'user' &&
      m(
        'button',
        { title: 'Match this kernel by its name again', onclick: () => baseline.unpair(kernel) },
        'Undo',
      ),
  );
}

function resultView({ recommendation, metrics, causes, lines }: KernelComparison): m.Children {
  const row = ({ label, baseText, newText, winner, better, note }: MetricComparison): m.Children =>
    m(
      'tr',
      { title: note },
      m('th', label, m('small.pf-wl-minor', ` ${better} is better`)),
      m('td', { class: winner === 'base' ? 'pf-wl-winner' : '' }, baseText),
      m('td', { class: winner === 'new' ? 'pf-wl-winner' : '' }, newText),
      m('td.pf-wl-minor', winner ?? '–'),
    );
  return [
    m('p', recommendation),
    m(
      'table',
      m('tr.pf-wl-minor', m('td'), m('td', 'Base'), m('td', 'New'), m('td', 'Winner')),
      metrics.filter((metric) => metric.base !== null || metric.new !== null).map(row),
    ),
    causes.length > 1 && m('p.pf-wl-note', `Also: ${causes.slice(1).join('; ')}.`),
    lines && [m('h4', lines.title), tableView(lines)],
  ];
}
