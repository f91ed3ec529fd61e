import { scaleLinear } from 'd3-scale';
import m from 'mithril';
import type { PlotAxis } from '../../model.js';

/** From a position between 0 and 1 to pixels. */
export interface Scales {
  x: (at: number) => number;
  y: (at: number) => number;
}

interface Attrs {
  label: string;
  heightPx: number;
  xAxis: PlotAxis;
  yAxis: PlotAxis;
  draw: (scales: Scales) => m.Children;
}

export function pointsOf(line: readonly (readonly [number, number])[], { x, y }: Scales): string {
  return line.map(([across, up]) => `${x(across)},${y(up)}`).join(' ');
}

/** Axes and a grid, as wide as there is room for. Text keeps its size. */
export function Plot(): m.Component<Attrs> {
  let widthPx = 340;
  const resizes = new ResizeObserver(([entry]) => {
    widthPx = entry?.contentRect.width || widthPx;
    m.redraw();
  });
  return {
    oncreate: ({ dom }) => resizes.observe(dom),
    onremove: () => resizes.disconnect(),
    view({ attrs: { label, heightPx, xAxis, yAxis, draw } }) {
      const [x, y] = [scaleLinear([60, widthPx - 24]), scaleLinear([heightPx - 36, 24])];
      return m(
        '.pf-wl-plot',
        m(
          'svg',
          { height: heightPx, role: 'img', 'aria-label': label },
          xAxis.ticks.map(([at, text]) => [
            m('line', { x1: x(at), x2: x(at), y1: y(0), y2: y(1) }),
            m('text', { x: x(at), y: y(0) + 15, 'text-anchor': 'middle' }, text),
          ]),
          yAxis.ticks.map(([at, text]) => [
            m('line', { x1: x(0), x2: x(1), y1: y(at), y2: y(at) }),
            m('text', { x: x(0) - 6, y: y(at) + 4, 'text-anchor': 'end' }, text),
          ]),
          m('text', { x: x(0.5), y: heightPx - 4, 'text-anchor': 'middle' }, xAxis.label),
          m('text', { x: 0, y: 11 }, yAxis.label),
          draw({ x, y }),
        ),
      );
    },
  };
}
