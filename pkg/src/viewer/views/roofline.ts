import m from 'mithril';
import type { OperatorRoofline, Roofline } from '../../model.js';
import { withCode } from './parts.js';
import { Plot, pointsOf, type Scales } from './plot.js';

/** One kernel, from its counters, at the level of memory that the user chooses. */
export function RooflineView(): m.Component<{ roofline: Roofline }> {
  let chosen: string | undefined;
  return {
    view({ attrs: { roofline } }) {
      const plots = [roofline, ...roofline.caches];
      const { level, series, note, xAxis, yAxis } = plots.find((plot) => plot.level === chosen) ?? roofline;
      const draw = (scales: Scales): m.Children =>
        series.map(({ label, roof, point, sentence }) =>
          m(
            'g',
            roofView(label, roof, scales),
            m('circle', { cx: scales.x(point[0]), cy: scales.y(point[1]), r: 4.5 }, m('title', sentence)),
          ),
        );
      const levelView = (plot: Roofline): m.Children =>
        m(
          'button',
          { 'aria-pressed': String(plot.level === level), onclick: () => (chosen = plot.level) },
          plot.level,
        );
      return m(
        'figure.pf-wl-roofline',
        m(
          '.pf-wl-controls',
          m('h4', 'Roofline'),
          plots.length > 1 &&
            m('.pf-wl-segments', { role: 'group', 'aria-label': 'Level of memory' }, plots.map(levelView)),
        ),
        m(Plot, { label: 'Roofline', heightPx: 230, xAxis, yAxis, draw }),
        m(
          'figcaption',
          series.map(({ sentence }) => m('p', sentence)),
          m('p.pf-wl-note', withCode(note)),
        ),
      );
    },
  };
}

/** Each operator and shape, from the shapes of its inputs. `onPick` gets its row. */
export function operatorRooflineView(
  { roofs, points, xAxis, yAxis }: OperatorRoofline,
  onPick: (row: number) => void,
): m.Children {
  const draw = (scales: Scales): m.Children => [
    roofs.map(({ label, line }) => m('g', roofView(label, line, scales))),
    points.map(([row, [across, up], weight, text]) =>
      m(
        'circle.pf-wl-roofline__operator',
        { cx: scales.x(across), cy: scales.y(up), r: 3 + 7 * Math.sqrt(weight), onclick: () => onPick(row) },
        m('title', text),
      ),
    ),
  ];
  return m(
    'figure.pf-wl-roofline',
    m(Plot, { label: 'Roofline of the operators', heightPx: 300, xAxis, yAxis, draw }),
    m(
      'figcaption.pf-wl-note',
      'Each dot is one operator and shape, and a larger one takes more time. The closer it is to the roof for its type, the less there is to gain.',
    ),
  );
}

function roofView(
  label: string,
  roof: [[number, number], [number, number], [number, number]],
  scales: Scales,
): m.Children {
  return [
    m('polyline', { points: pointsOf(roof, scales) }),
    m('text', { x: scales.x(1) - 2, y: scales.y(roof[2][1]) - 5, 'text-anchor': 'end' }, label),
  ];
}
