// One step of one GPU: each stream's work by category, and the gaps by cause.
import m from 'mithril';
import type { Strip, StripBlock, StripLane } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { card, legendView, percentOf, slicesOf, WIDE } from './parts.js';

/** A shorter drag is a click. */
const LEAST_DRAG_PX = 4;
const WIDTH = 1000;

const colourOf = ({ category, cause }: StripBlock): string => category ?? cause ?? 'copy';

export function stripCard(workspace: Workspace): m.Children {
  const strip = workspace.answers.get('strip', { scope: workspace.part });
  return strip && card(strip.title, WIDE, m(StripView, { workspace, strip }));
}

function StripView(): m.Component<{ workspace: Workspace; strip: Strip }> {
  /** From 0 to 1. */
  let drag: [from: number, to: number] | undefined;
  let pointed: StripBlock | undefined;

  return {
    view({ attrs: { workspace, strip } }) {
      const [startNs, endNs] = strip.rangeNs;
      const timeAt = (at: number): number => Math.round(startNs + at * (endNs - startNs));
      const positionOf = (ns: number): number => clamped((ns - startNs) / (endNs - startNs));
      const boxOf = (event: PointerEvent): DOMRect =>
        (event.currentTarget as Element).getBoundingClientRect();
      const across = (event: PointerEvent): number =>
        clamped((event.clientX - boxOf(event).left) / boxOf(event).width);
      const blockAt = (event: PointerEvent): StripBlock | undefined => {
        const [box, at] = [boxOf(event), across(event)];
        const lane = strip.lanes[Math.floor(((event.clientY - box.top) / box.height) * strip.lanes.length)];
        const slack = 1 / box.width;
        return lane?.blocks.find(({ span }) => span[0] - slack <= at && at <= span[1] + slack);
      };
      const onpointerup = (event: PointerEvent): void => {
        if (!drag) return;
        const [from, to] = [Math.min(drag[0], across(event)), Math.max(drag[0], across(event))];
        const block = blockAt(event);
        drag = pointed = undefined;
        if ((to - from) * boxOf(event).width >= LEAST_DRAG_PX) {
          // The clocks of different ranks need not agree, so a range means one GPU's.
          const device = workspace.outline.summary.devices.length > 1 ? strip.device : undefined;
          workspace.go({ step: undefined, device, rangeNs: [timeAt(from), timeAt(to)] });
        } else if (block?.launch != null) workspace.showKernel({ kind: 'launch', id: block.launch });
        else if (block) workspace.host.onShowRange?.([timeAt(block.span[0]), timeAt(block.span[1])]);
      };
      const { evidence } = workspace;
      const marked = drag ?? (evidence?.device === strip.device ? evidence.rangeNs.map(positionOf) : []);
      const [left, right] = [Math.min(...marked), Math.max(...marked)];
      const categories = new Set(
        strip.lanes.flatMap(({ blocks }) => blocks.flatMap(({ category }) => category ?? [])),
      );
      const others = slicesOf(strip.parts).filter(
        ({ colour }) => !['compute', 'communication'].includes(colour),
      );
      return m(
        '.pf-wl-strip',
        m(
          '.pf-wl-strip__labels',
          strip.lanes.map(({ label }) => m('span', label)),
        ),
        m(
          '.pf-wl-strip__lanes',
          {
            role: 'img',
            'aria-label': strip.parts.map(({ label, text }) => `${label} ${text}`).join(', '),
            onpointerdown(event: PointerEvent) {
              if (event.button !== 0) return;
              (event.currentTarget as Element).setPointerCapture(event.pointerId);
              drag = [across(event), across(event)];
            },
            onpointermove(event: PointerEvent) {
              if (drag) drag[1] = across(event);
              else pointed = blockAt(event);
            },
            onpointerup,
            onpointercancel: () => (drag = undefined),
            onpointerleave: () => (pointed = undefined),
          },
          strip.lanes.map((lane) => m(Lane, { lane })),
          left < right &&
            m('.pf-wl-strip__range', { style: { left: percentOf(left), width: percentOf(right - left) } }),
        ),
        m(
          '.pf-wl-strip__axis',
          strip.axis.ticks.map(([, text]) => m('span', text)),
        ),
        m(
          'p.pf-wl-strip__readout',
          { class: pointed ? '' : 'pf-wl-minor' },
          pointed?.text ?? 'Drag to narrow every tab to a range. Click a kernel for its details.',
        ),
        legendView([...[...categories].map((colour) => ({ colour, label: colour })), ...others]),
      );
    },
  };
}

const clamped = (at: number): number => Math.min(1, Math.max(0, at));

/** It has up to a thousand blocks, so it is not drawn again while the pointer moves. */
const Lane: m.Component<{ lane: StripLane }> = {
  onbeforeupdate: (now, before) => now.attrs.lane !== before.attrs.lane,
  view: ({ attrs: { lane } }) =>
    m(
      'svg',
      { viewBox: `0 0 ${WIDTH} 1`, preserveAspectRatio: 'none' },
      lane.blocks.map((block) => {
        const {
          span: [left, right],
          density,
        } = block;
        return m('rect', {
          x: WIDTH * left,
          width: WIDTH * (right - left),
          height: 1,
          opacity: density,
          'data-colour': colourOf(block),
        });
      }),
    ),
};
