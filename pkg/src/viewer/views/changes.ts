// The Changes tab: what differs from the baseline, kernel by kernel.
import m from 'mithril';
import type { KernelChange } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { card, linkButton, WIDE } from './parts.js';

const CHANGES_SHOWN = 100;

export function changesView(workspace: Workspace): m.Children {
  const { comparison } = workspace.baseline;
  if (!comparison) return undefined;
  const { changes, noiseRule } = comparison;
  const more = changes.length - CHANGES_SHOWN;
  const changeView = ({
    label,
    newKernels: [id],
    status,
    statusText,
    deltaText,
    explanation,
  }: KernelChange): m.Children => [
    id === undefined
      ? m('span', { title: label }, label)
      : linkButton(label, () => workspace.showKernel({ kind: 'kernel', id })),
    m('b', { 'data-status': status }, deltaText),
    m('p.pf-wl-note', explanation ? `${statusText}: ${explanation}` : statusText),
  ];
  return card(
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
}
