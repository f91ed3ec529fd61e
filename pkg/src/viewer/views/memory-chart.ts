// The levels of memory as a ladder, from the kernel down to device memory.
import m from 'mithril';
import type { MemoryChart, MemoryLink } from '../../model.js';
import { barView } from './parts.js';

export function memoryChartView({ links, sentence, notes }: MemoryChart): m.Children {
  const rungs = [...new Set(links.map(({ from }) => from))];
  return m(
    'figure.pf-wl-ladder',
    m('h4', 'Memory'),
    m('.pf-wl-ladder__unit', m('b', 'Kernel')),
    rungs.map((asker) => m('.pf-wl-ladder__rung', links.filter(({ from }) => from === asker).map(linkView))),
    m(
      'figcaption',
      m('p', sentence),
      notes.map((note) => m('p.pf-wl-note', note)),
    ),
  );
}

function linkView({ to, label, traffic, text, loadPct, isBusiest }: MemoryLink): m.Children {
  return m(
    'div',
    { 'data-unit': to, class: isBusiest ? 'pf-wl-limiting' : '' },
    m(
      '.pf-wl-ladder__link',
      traffic.map((figure) => m('span', figure)),
    ),
    m(
      '.pf-wl-ladder__unit',
      m('b', label),
      m('span.pf-wl-minor', text),
      loadPct !== null && barView(Math.min(loadPct / 100, 1)),
    ),
  );
}
