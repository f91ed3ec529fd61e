import m from 'mithril';
import type { Memory, TableId } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { card, hintsView, legendView, WIDE } from './parts.js';
import { Plot, pointsOf, type Scales } from './plot.js';
import { tableCard, tableOf } from './text-table.js';

const HOLDERS: [TableId, string][] = [
  ['memory', 'Held at the peak, by operator'],
  ['memory-by-module', 'By module'],
  ['memory-by-function', 'By Python function'],
];

export function memoryView(workspace: Workspace): m.Children {
  if (!workspace.outline.hasMemory) return hintsView(workspace, 'memory');
  const memory = workspace.answers.get('memory', { scope: workspace.part });
  if (!memory) return memory === null && m('p.pf-wl-hint', 'Nothing was allocated in this part of the run.');
  const { sentence, xAxis, yAxis, peakReservedBytes } = memory;
  return [
    m('p.pf-wl-lede', sentence),
    card(
      'Memory over time',
      WIDE,
      m(Plot, { label: sentence, heightPx: 280, xAxis, yAxis, draw: (scales) => curveView(memory, scales) }),
      legendView([
        { label: 'Allocated to tensors', colour: 'compute' },
        ...(peakReservedBytes === null ? [] : [{ label: 'Reserved by the allocator', colour: 'other' }]),
      ]),
    ),
    HOLDERS.map(([id, title]) => {
      const table = tableOf(workspace, id);
      return tableCard(table && { ...table, title, notes: [] });
    }),
  ];
}

function curveView({ curve, peakAtNs }: Memory, scales: Scales): m.Children {
  // A level holds until the next point.
  const steps = (level: 1 | 2): [number, number][] =>
    curve.flatMap(({ position }, at): [number, number][] => {
      const [up, until] = [position[level], curve[at + 1]?.position[0] ?? position[0]];
      return up === null
        ? []
        : [
            [position[0], up],
            [until, up],
          ];
    });
  const peak = curve
    .filter(({ atNs }) => atNs === peakAtNs)
    .sort((a, b) => b.allocatedBytes - a.allocatedBytes)[0]?.position;
  return m(
    'g.pf-wl-memory',
    m('polygon', { points: pointsOf([[0, 0], ...steps(1), [1, 0]], scales) }),
    m('polyline', { points: pointsOf(steps(1), scales) }),
    m('polyline.pf-wl-memory__reserved', { points: pointsOf(steps(2), scales) }),
    peak && [
      m('circle', { cx: scales.x(peak[0]), cy: scales.y(peak[1]), r: 4 }),
      m('text', { x: scales.x(peak[0]), y: scales.y(1) - 8, 'text-anchor': 'middle' }, 'Peak'),
    ],
  );
}
