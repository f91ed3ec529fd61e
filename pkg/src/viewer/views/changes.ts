// The Changes tab: what differs from the baseline, kernel by kernel.
import m from 'mithril';
import type { KernelChange } from '../../model.js';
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
    workspace.isNarrowed ? 'What changed, over the whole run' : 'What changed',
    WIDE,
    m('.pf-wl-list.pf-wl-changes', changes.slice(0, CHANGES_SHOWN).map(changeView)),
    m(
      'p.pf-wl-note',
      changes.length === 0 && 'Nothing. ',
      more > 0 && `An export lists ${more} more. `,
      noiseRule,
    ),
  );
  const steady = unchanged
    .slice(0, UNCHANGED_SHOWN)
    .map((change) => [nameView(change), m('span.pf-wl-minor', change.deltaText)]);
  return [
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
