import m from 'mithril';
import type { HeatCell, HeatMap, RankFigure } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { card, percentOf, WIDE } from './parts.js';

/** Of many columns, so many have their rank written under them. */
const LABELS = 8;

/** Ranks by step. */
export function HeatMapCard(): m.Component<{ workspace: Workspace }> {
  let figure: RankFigure = 'communication';
  let pointedAt: string | undefined;

  function figureChooser({ figures }: HeatMap): m.Children {
    const onchange = (event: Event): void => {
      figure = (event.target as HTMLSelectElement).value as RankFigure;
    };
    return m(
      'select',
      { 'aria-label': 'Time to compare', onchange },
      figures.map(([value, label]) => m('option', { value, selected: value === figure }, label)),
    );
  }

  function cellView(cell: HeatCell | null, workspace: Workspace): m.Children {
    if (!cell) return m('div');
    const { step, device, shade, text } = cell;
    return m('.pf-wl-heat__cell', {
      'data-side': shade < 0 ? 'below' : 'above',
      title: text,
      style: { '--wl-shade': percentOf(Math.abs(shade)) },
      onpointerenter: () => (pointedAt = text),
      onclick: workspace.canBeNarrowed ? () => workspace.go({ tab: 'overview', step, device }) : undefined,
    });
  }

  function gridView({ columns, rows, note }: HeatMap, workspace: Workspace): m.Children {
    const span = columns.length > 2 * LABELS ? Math.ceil(columns.length / LABELS) : 1;
    const labelView = (label: string, at: number): m.Children =>
      at % span === 0 &&
      m('span', { style: { gridColumn: `span ${Math.min(span, columns.length - at)}` } }, label);
    return m(
      '.pf-wl-heat',
      {
        role: 'img',
        'aria-label': note,
        class: workspace.canBeNarrowed ? 'pf-wl-heat--clickable' : '',
        style: { '--wl-columns': columns.length },
        onpointerleave: () => (pointedAt = undefined),
      },
      rows.map(([step, cells]) => [
        m('span.pf-wl-heat__step', { title: step }, step),
        cells.map((cell) => cellView(cell, workspace)),
      ]),
      m('span.pf-wl-heat__step', 'Rank'),
      columns.map(labelView),
    );
  }

  return {
    view({ attrs: { workspace } }) {
      const map = workspace.answers.get('heatMap', { figure });
      if (!map) return undefined;
      const [below, above] = map.legend;
      return card(
        'Ranks by step',
        WIDE,
        m(
          '.pf-wl-legend.pf-wl-heat__legend',
          figureChooser(map),
          m('span', m('i', { 'data-side': 'below' }), below),
          m('span', m('i', { 'data-side': 'above' }), above),
        ),
        gridView(map, workspace),
        m('p.pf-wl-note', pointedAt ?? map.note),
      );
    },
  };
}
