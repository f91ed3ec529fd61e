import m from 'mithril';
import type { LimitBar, OccupancyView } from '../../model.js';
import { curveView } from './curve.js';

export function occupancyView(
  { figures, explanation, barsTitle, bars, advice }: OccupancyView,
  heading = 'h4',
): m.Children {
  return [
    m(
      'dl.pf-wl-figures',
      figures.map(({ label, text }) => m('div', m('dt', label), m('dd', text))),
    ),
    explanation !== null && m('p.pf-wl-note', explanation),
    m(heading, barsTitle),
    m('.pf-wl-limits', bars.map(barView)),
    m(heading, advice.isUpperBound ? 'What if (upper bounds)' : 'What if'),
    m('.pf-wl-curves', advice.curves.map(curveView)),
    m(
      'ul.pf-wl-cliffs',
      advice.cliffs.map(({ kind, message }) => m('li', { 'data-kind': kind }, message)),
    ),
  ];
}

function barView({ label, blocks, fraction, isLimiting }: LimitBar): m.Children {
  return m(
    '.pf-wl-limit',
    { class: isLimiting ? 'pf-wl-limiting' : '' },
    m('span', label),
    m('.pf-wl-bar', m('div', { style: { width: `${100 * fraction}%` } })),
    m('span', blocks ?? 'unknown', isLimiting && ' · limit'),
  );
}
