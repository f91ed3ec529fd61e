import { scaleLinear } from 'd3-scale';
import m from 'mithril';
import type { Curve, CurvePoint } from '../../model.js';

const WIDTH = 136;
const HEIGHT = 84;
const PLOT = { left: 27, right: WIDTH - 8, top: 7, bottom: HEIGHT - 15 };
const compact = new Intl.NumberFormat('en', { notation: 'compact' });
const plain = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

function describe({ value, occupancyPct }: CurvePoint): string {
  return `${plain.format(value)}: ${plain.format(occupancyPct)}%`;
}

/** Occupancy against one input, as steps, with this kernel marked. */
export function curveView({ label, points, current, isLimiting }: Curve): m.Children {
  const x = scaleLinear([0, points.at(-1)?.value ?? 1], [PLOT.left, PLOT.right]).clamp(true);
  const y = scaleLinear([0, 100], [PLOT.bottom, PLOT.top]);
  const steps = points.map((point) => `V${y(point.occupancyPct)}H${x(point.value)}`).join('');
  return m(
    'figure.pf-wl-curve',
    { class: isLimiting ? 'pf-wl-limiting' : '' },
    m(
      'svg',
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: 'img',
        'aria-label': `Occupancy by ${label}. ${points.map(describe).join('; ')}`,
      },
      y
        .ticks(2)
        .map((tick) => [
          m('line', { x1: PLOT.left, x2: PLOT.right, y1: y(tick), y2: y(tick) }),
          m('text', { x: PLOT.left - 4, y: y(tick) + 3, 'text-anchor': 'end' }, `${tick}%`),
        ]),
      x
        .ticks(2.5)
        .map((tick) =>
          m('text', { x: x(tick), y: HEIGHT - 3, 'text-anchor': 'middle' }, compact.format(tick)),
        ),
      m('path.pf-wl-curve__area', { d: `M${PLOT.left} ${PLOT.bottom}${steps}V${PLOT.bottom}Z` }),
      m('path.pf-wl-curve__line', { d: `M${PLOT.left} ${y(points[0]?.occupancyPct ?? 0)}${steps}` }),
      points.map((point, index) => {
        const from = x(points[index - 1]?.value ?? 0);
        const box = { x: from, y: PLOT.top, width: x(point.value) - from, height: PLOT.bottom - PLOT.top };
        return m('rect', box, m('title', `Up to ${describe(point)}`));
      }),
      current &&
        m(
          'circle',
          { cx: x(current.value), cy: y(current.occupancyPct), r: 3.5 },
          m('title', `This kernel, ${describe(current)}`),
        ),
    ),
    m('figcaption', label),
  );
}
