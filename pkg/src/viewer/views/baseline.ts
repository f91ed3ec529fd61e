// How a second profile comes in, and the line that says what changed.
import m from 'mithril';
import type { Comparison } from '../../model.js';
import { droppedFiles } from '../files.js';
import type { Workspace } from '../workspace.js';
import type { Actions } from './toolbar.js';

export function baselineBar({ baseline }: Workspace, actions: Actions): m.Children {
  const { comparison } = baseline;
  return (
    comparison && [
      m(
        '.pf-wl-notice.pf-wl-notice--info.pf-wl-against',
        { role: 'status' },
        m('b', { 'data-status': statusOf(comparison), title: comparison.noiseRule }, comparison.sentence),
        m('span.pf-wl-minor', { title: comparison.base.headline }, `Baseline: ${baseline.name}`),
        m('button', { onclick: () => void actions.setBaseline([]) }, 'Remove'),
      ),
      comparison.warnings.map((warning) => m('p.pf-wl-notice', { role: 'note' }, warning)),
    ]
  );
}

/** The sentence leads with the step, so its colour follows the step where that has changed. */
function statusOf({ step, total, resources }: Comparison): string {
  if (resources?.some(({ losesBlock, spillsMore }) => losesBlock || spillsMore)) return 'slower';
  if (!step?.isBeyondNoise) return total.status;
  return step.deltaNs > 0 ? 'slower' : 'faster';
}

/** Appears while files are dragged over the views. A drop anywhere else is left to the host. */
export function BaselineDropZone(): m.Component<{ workspace: Workspace; actions: Actions }> {
  const listening = new AbortController();
  return {
    oncreate({ dom }) {
      const zone = dom as HTMLElement;
      const views = zone.parentElement;
      const options = { signal: listening.signal, capture: true };
      const onOver = (event: DragEvent): boolean =>
        (zone.hidden = !event.dataTransfer?.types.includes('Files'));
      const onLeave = (event: DragEvent): boolean =>
        (zone.hidden ||= !views?.contains(event.relatedTarget as Node | null));
      views?.addEventListener('dragenter', onOver, options);
      views?.addEventListener('dragleave', onLeave, options);
      addEventListener('drop', () => (zone.hidden = true), options);
    },
    onremove: () => listening.abort(),
    view: ({ attrs: { workspace, actions } }) =>
      m(
        '.pf-wl-drop',
        {
          hidden: true,
          ondragover: (event: DragEvent) => event.preventDefault(),
          ondrop: (event: DragEvent) => {
            event.preventDefault();
            event.stopPropagation();
            const { dataTransfer } = event;
            if (dataTransfer)
              void workspace.attempt(async () => {
                const files = await droppedFiles(dataTransfer);
                if (files.length === 0) throw new Error('What was dropped holds no files.');
                await actions.setBaseline(files);
              });
          },
        },
        'Drop here to use it as the baseline',
      ),
  };
}
