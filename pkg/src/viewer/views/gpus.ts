import m from 'mithril';
import type { GpuTime } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { card, legendView, linkButton, stackedBar, type Slice } from './parts.js';

const COLOURS: Record<string, string> = {
  Compute: 'compute',
  Communication: 'communication',
  Copies: 'copy',
};

const GPUS_IN_SIGHT = 6;

const slicesOf = ({ parts }: GpuTime): Slice[] =>
  parts.map((part) => ({ ...part, colour: COLOURS[part.label] ?? 'idle' }));

/** How each GPU spent the whole run. */
export function gpusCard(workspace: Workspace): m.Children {
  const all = workspace.overview?.gpus ?? [];
  // In a list that scrolls, the one that lags must be in sight.
  const gpus = all.length > GPUS_IN_SIGHT ? all.toSorted((a, b) => +b.isLagging - +a.isLagging) : all;
  const gpuView = (gpu: GpuTime): m.Children =>
    m(
      'li',
      gpus.length > 1 &&
        m(
          'span',
          workspace.canBeNarrowed
            ? linkButton(gpu.label, () => workspace.go({ device: gpu.activity.device }))
            : gpu.label,
          gpu.isLagging && m('span.pf-wl-stake', 'lags'),
        ),
      stackedBar(slicesOf(gpu)),
      legendView(slicesOf(gpu)),
    );
  return (
    gpus.length > 0 &&
    card(
      gpus.length > 1 ? 'Each GPU over the whole run' : 'The whole run',
      {},
      m('ul.pf-wl-gpus', { tabindex: 0 }, gpus.map(gpuView)),
    )
  );
}
