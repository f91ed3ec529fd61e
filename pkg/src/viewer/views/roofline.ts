import { scaleLinear } from 'd3-scale';
import m from 'mithril';
import type { Roofline, RooflineSeries } from '../../model.js';

const WIDTH = 340;
const HEIGHT = 196;
const x = scaleLinear([42, WIDTH - 14]);
const y = scaleLinear([HEIGHT - 32, 18]);

export function rooflineView({ series, note, xAxis, yAxis }: Roofline): m.Children {
  return m(
    'figure.pf-wl-roofline',
    m('h3', 'Roofline'),
    m(
      'svg',
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': 'Roofline' },
      xAxis.ticks.map(([at, text]) => [
        m('line', { x1: x(at), x2: x(at), y1: y(0), y2: y(1) }),
        m('text', { x: x(at), y: y(0) + 13, 'text-anchor': 'middle' }, text),
      ]),
      yAxis.ticks.map(([at, text]) => [
        m('line', { x1: x(0), x2: x(1), y1: y(at), y2: y(at) }),
        m('text', { x: x(0) - 5, y: y(at) + 3, 'text-anchor': 'end' }, text),
      ]),
      m('text', { x: x(0.5), y: HEIGHT - 4, 'text-anchor': 'middle' }, xAxis.label),
      m('text', { x: 0, y: 8 }, yAxis.label),
      series.map(seriesView),
    ),
    m(
      'figcaption',
      series.map(({ sentence }) => m('p', sentence)),
      m('p.pf-wl-note', note),
    ),
  );
}

function seriesView({ label, roof, point, sentence }: RooflineSeries): m.Children {
  return m(
    'g',
    m('polyline', { points: roof.map(([across, up]) => `${x(across)},${y(up)}`).join(' ') }),
    m('text', { x: x(1) - 2, y: y(roof[2][1]) - 4, 'text-anchor': 'end' }, label),
    m('circle', { cx: x(point[0]), cy: y(point[1]), r: 4.5 }, m('title', sentence)),
  );
}
