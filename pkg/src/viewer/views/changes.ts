// The Changes tab: what differs from the baseline, from the step down to the kernels.
import m from 'mithril';
import type { KernelChange } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { flameView } from './call-tree.js';
import { card, legendView, linkButton, WIDE } from './parts.js';
import { tableCard } from './text-table.js';

const CHANGES_SHOWN = 100;
const UNCHANGED_SHOWN = 20;

export function changesView(workspace: Workspace): m.Children {
  const { comparison } = workspace.baseline;
  if (!comparison) return undefined;
  const { changes, unchanged, noiseRule, resources, tables } = comparison;
  if (resources) {
    const onPick = (row: number): void => {
      const id = resources[row]?.configurations[1];
      if (typeof id === 'number') workspace.showKernel({ kind: 'configuration', id });
    };
    return [m('p.pf-wl-hint', comparison.basisText), tableCard(tables[0], WIDE, { onPick })];
  }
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
  return [
    m('p.pf-wl-hint', comparison.basisText, comparison.memoryText && ` ${comparison.memoryText}`),
    tables.map((table) => tableCard(table, { class: 'pf-wl-card--half' })),
    flameCard(workspace),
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

function flameCard({ answers, baseline: { flame } }: Workspace): m.Children {
  const nodes = answers.get('changedTree', {}) ?? [];
  const chosen = nodes.find(({ id }) => typeof flame.chosen === 'object' && id === flame.chosen.id);
  return (
    nodes.length > 0 &&
    card(
      'Where in the code it changed',
      WIDE,
      m(
        '.pf-wl-controls',
        legendView([
          { colour: 'slower', label: 'Slower or new' },
          { colour: 'same', label: 'Within 3%' },
          { colour: 'faster', label: 'Faster' },
        ]),
        flame.zoom === undefined
          ? m('span.pf-wl-minor', 'Width is the new run’s kernel time. Double-click to zoom.')
          : linkButton('Zoom out', () => (flame.zoom = undefined)),
      ),
      flameView(nodes, flame),
      m(
        'p.pf-wl-note',
        chosen
          ? `${chosen.name}: ${chosen.text}`
          : 'Click a box for its times. Call paths that are gone have no box.',
      ),
    )
  );
}
