// How a second profile comes in, and the line that says what changed.
import m from 'mithril';
import { droppedFiles } from '../files.js';
import type { Workspace } from '../workspace.js';

export function baselineBar({ baseline }: Workspace): m.Children {
  const { comparison } = baseline;
  if (baseline.isLoading)
    return m('.pf-wl-loading', { role: 'status' }, 'Reading the baseline…', m('progress'));
  return (
    comparison &&
    m(
      '.pf-wl-warnings',
      m(
        '.pf-wl-notice.pf-wl-notice--info.pf-wl-against',
        { role: 'status' },
        m('b', { 'data-status': comparison.total.status, title: comparison.noiseRule }, comparison.sentence),
        m('span.pf-wl-minor', { title: comparison.base.headline }, `Baseline: ${baseline.name}`),
        m('button', { onclick: () => void baseline.open([]) }, 'Remove'),
      ),
      comparison.warnings.map((warning) => m('p.pf-wl-notice', { role: 'note' }, warning)),
    )
  );
}

/** Appears while files are dragged over the views. A drop anywhere else is left to the host. */
export function BaselineDropZone(): m.Component<{ workspace: Workspace }> {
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
    view: ({ attrs: { workspace } }) =>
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
              void workspace.attempt(async () => workspace.baseline.open(await droppedFiles(dataTransfer)));
          },
        },
        'Drop here to use it as the baseline',
      ),
  };
}
