import m from 'mithril';
import type { Workspace } from '../workspace.js';
import { gpusCard } from './gpus.js';
import { HeatMapCard } from './heat-map.js';
import { card, WIDE } from './parts.js';
import { tableCard, tableOf, tableView } from './text-table.js';

export function communicationView(workspace: Workspace): m.Children {
  const ranks = workspace.answers.get('ranks', { scope: workspace.part });
  const [waiting, collectives] = [tableOf(workspace, 'ranks'), tableOf(workspace, 'collectives')];
  const onPick = (row: number): void => workspace.go({ tab: 'overview', device: ranks?.ranks[row]?.device });
  return [
    ranks?.sentence && m('p.pf-wl-lede', ranks.sentence),
    ranks?.warning && m('p.pf-wl-hint', ranks.warning),
    collectives?.rows.length === 0 && m('p.pf-wl-hint', 'No collective ran in this part of the run.'),
    m(HeatMapCard, { workspace }),
    tableCard(tableOf(workspace, 'spread'), WIDE),
    tableCard(collectives, WIDE),
    // Its notes are the sentences above.
    waiting &&
      waiting.rows.length > 0 &&
      card(
        waiting.title,
        {},
        tableView({ ...waiting, notes: [] }, workspace.canBeNarrowed ? { onPick } : {}),
      ),
    gpusCard(workspace),
  ];
}
