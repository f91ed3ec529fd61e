import m from 'mithril';
import type { IdleRow } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { barView, card, linkButton, WIDE } from './parts.js';

const CAUSES_IN_BRIEF = 4;
const CULPRITS_SHOWN = 3;

/** Idle time by cause. In detail, each cause is explained and has more of the code behind it. */
export function idleCard(workspace: Workspace, { isDetailed }: { isDetailed: boolean }): m.Children {
  const rows = workspace.answers.get('idle', { scope: workspace.part }) ?? [];
  const rowView = (row: IdleRow): m.Children =>
    m(
      'li',
      m('b', { title: row.description }, row.label),
      barView(row.sharePct / 100, row.cause),
      m('span', row.text),
      isDetailed &&
        m(
          'p.pf-wl-note',
          row.description,
          ' ',
          workspace.canBeNarrowed &&
            linkButton('Show the longest gap', () =>
              workspace.showEvidence(row.longestRangeNs, row.longestDevice),
            ),
        ),
      row.culprits.slice(0, isDetailed ? CULPRITS_SHOWN : 1).map(({ label }) => m('p', m('code', label))),
    );
  return (
    rows.length > 0 &&
    card(
      'Why the GPU is idle',
      isDetailed ? WIDE : {},
      m(
        'ul.pf-wl-idle',
        { class: isDetailed ? 'pf-wl-idle--detailed' : '' },
        (isDetailed ? rows : rows.slice(0, CAUSES_IN_BRIEF)).map(rowView),
      ),
      workspace.outline.summary.devices.length > 1 &&
        workspace.part.device === undefined &&
        m('p.pf-wl-note', 'Times are added up over the GPUs.'),
    )
  );
}
