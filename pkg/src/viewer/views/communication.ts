import m from 'mithril';
import type { TextTable } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { gpusCard } from './gpus.js';
import { HeatMapCard } from './heat-map.js';
import { card, WIDE } from './parts.js';
import { FIRST_ROWS, tableCard, tableOf, tableView } from './text-table.js';

/** Where not all rows are in sight, those with the longest bars come first. */
function orderOf({ bars }: TextTable): number[] {
  const rows = [...bars.keys()];
  return rows.length > FIRST_ROWS ? rows.sort((a, b) => (bars[b] ?? 0) - (bars[a] ?? 0)) : rows;
}

export function communicationView(workspace: Workspace): m.Children {
  const ranks = workspace.answers.get('ranks', { scope: workspace.part });
  const [waiting, collectives] = [tableOf(workspace, 'ranks'), tableOf(workspace, 'collectives')];
  const order = waiting ? orderOf(waiting) : [];
  const onPick = (row: number): void =>
    workspace.go({ tab: 'overview', device: ranks?.ranks[order[row] ?? row]?.device });
  const inOrder = <T>(list: T[]): T[] => order.flatMap((row) => list.slice(row, row + 1));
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
        tableView(
          { ...waiting, rows: inOrder(waiting.rows), bars: inOrder(waiting.bars), notes: [] },
          workspace.canBeNarrowed ? { onPick } : {},
        ),
      ),
    gpusCard(workspace),
  ];
}
