import m from 'mithril';
import type { Progress } from '../../engine/source.js';
import type { ViewerOptions } from '../options.js';
import type { Workspace } from '../workspace.js';
import { baselineBar, BaselineDropZone } from './baseline.js';
import { detailsView } from './details.js';
import { overviewView } from './overview.js';
import { KernelTable } from './table.js';
import { toolbarView } from './toolbar.js';

/** What is drawn of a viewer, and what its buttons do. */
interface Viewer {
  readonly options: ViewerOptions;
  readonly workspace: Workspace | undefined;
  readonly loading: { progress?: Progress } | undefined;
  readonly error: string | undefined;
  showError(message: string | undefined): void;
  cancel(): void;
}

export function rootView(viewer: Viewer): m.Children {
  const { workspace, options } = viewer;
  const hasKernels = workspace !== undefined && workspace.outline.summary.kernelCount > 0;
  return frame(viewer, [
    statusViews(viewer),
    workspace && toolbarView(workspace),
    m(
      '.pf-wl-warnings',
      workspace?.attached !== undefined &&
        m(
          '.pf-wl-notice.pf-wl-notice--info',
          { role: 'status' },
          m('span', workspace.attached),
          m('button', { onclick: () => (workspace.attached = undefined) }, 'Dismiss'),
        ),
      workspace?.outline.summary.warnings.map(({ message }) =>
        m('p.pf-wl-notice', { role: 'note' }, message),
      ),
    ),
    hasKernels && [
      baselineBar(workspace),
      overviewView(workspace),
      m('.pf-wl-panes', m(KernelTable, { state: workspace.table }), detailsView(workspace, options)),
      m(BaselineDropZone, { workspace }),
    ],
  ]);
}

export function rangeView(viewer: Viewer): m.Children {
  const state = viewer.workspace?.rangeTable;
  return frame(viewer, [statusViews(viewer), state && m('.pf-wl-panes', m(KernelTable, { state }))]);
}

function frame({ options }: Viewer, children: m.Children): m.Children {
  return m('.pf-wl', { 'data-theme': options.theme }, children);
}

function statusViews(viewer: Viewer): m.Children {
  const { loading, workspace } = viewer;
  const progress = loading?.progress;
  const fraction = progress?.totalBytes ? progress.loadedBytes / progress.totalBytes : undefined;
  const error = viewer.error ?? workspace?.error;
  const dismiss = (): void => {
    viewer.showError(undefined);
    if (workspace) workspace.error = undefined;
  };
  return [
    loading &&
      m(
        '.pf-wl-loading',
        { role: 'status' },
        'Reading the profile…',
        m('progress', { 'aria-label': 'Progress', ...(fraction !== undefined && { value: fraction }) }),
        m('button', { onclick: () => viewer.cancel() }, 'Cancel'),
      ),
    error !== undefined &&
      m(
        '.pf-wl-notice.pf-wl-notice--error',
        { role: 'alert' },
        m('span', error),
        m('button', { onclick: dismiss }, 'Dismiss'),
      ),
  ];
}
