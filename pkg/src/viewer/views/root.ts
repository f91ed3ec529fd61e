import m from 'mithril';
import type { Load, Loads } from '../loads.js';
import type { ViewerOptions } from '../options.js';
import { TABS, type Tab } from '../place.js';
import { titleOf } from '../sources.js';
import type { Workspace } from '../workspace.js';
import { baselineBar, BaselineDropZone } from './baseline.js';
import { changesView } from './changes.js';
import { codeView } from './code.js';
import { communicationView } from './communication.js';
import { kernelsView } from './kernels.js';
import { memoryView } from './memory.js';
import { overviewView } from './overview.js';
import { previewView } from './preview.js';
import { tabsView, toolbarView, type Actions } from './toolbar.js';

/** What is drawn of a viewer, and what its buttons do. */
interface Viewer extends Actions {
  readonly options: ViewerOptions;
  readonly workspace: Workspace | undefined;
  readonly loads: Loads;
  showError(message: string | undefined): void;
  readEverything(): void;
}

const PANELS: Record<Tab, (workspace: Workspace) => m.Children> = {
  overview: overviewView,
  code: codeView,
  kernels: (workspace) => kernelsView(workspace, workspace.kernels),
  communication: communicationView,
  memory: memoryView,
  changes: changesView,
};

export function rootView(viewer: Viewer): m.Children {
  const { workspace, loads } = viewer;
  return frame(viewer, [
    statusViews(viewer),
    loads.preview && previewView(loads.preview),
    workspace && [
      toolbarView(workspace, viewer),
      noticesView(workspace, viewer),
      workspace.outline.summary.kernelCount > 0 && [
        tabsView(workspace),
        panelView(workspace),
        m(BaselineDropZone, { workspace, actions: viewer }),
      ],
    ],
  ]);
}

export function areaView(viewer: Viewer): m.Children {
  const { workspace } = viewer;
  return frame(viewer, [statusViews(viewer), workspace && kernelsView(workspace, workspace.area)]);
}

export function statusView(viewer: Viewer): m.Children {
  return frame(viewer, statusViews(viewer));
}

function frame({ options }: Viewer, children: m.Children): m.Children {
  return m('.pf-wl', { 'data-theme': options.theme }, children);
}

/** Each tab of each profile has an element of its own, which comes back scrolled as the user left it. */
function panelView(workspace: Workspace): m.Children {
  const { tab, id, scrolled } = workspace;
  const attrs = {
    key: `${id} ${tab}`,
    role: 'tabpanel',
    'aria-label': TABS[tab],
    'data-tab': tab,
    tabindex: tab === 'kernels' ? undefined : 0,
    oncreate: ({ dom }: m.VnodeDOM) => (dom.scrollTop = scrolled.get(tab) ?? 0),
    onupdate: ({ dom }: m.VnodeDOM) => scrolled.has(tab) || ((dom.scrollTop = 0), scrolled.set(tab, 0)),
    onscroll(event: Event & { redraw?: boolean }) {
      scrolled.set(tab, (event.target as Element).scrollTop);
      event.redraw = false;
    },
  };
  return [m('.pf-wl-panel', attrs, PANELS[tab](workspace))];
}

function noticesView(workspace: Workspace, actions: Viewer): m.Children {
  const { outline } = workspace;
  return m(
    '.pf-wl-warnings',
    baselineBar(workspace, actions),
    attachmentsBar(workspace, actions),
    workspace.detail &&
      m(
        '.pf-wl-notice.pf-wl-notice--info',
        { role: 'status' },
        m('span', 'Only the kernels were read, so there are no steps, operators, stacks or memory.'),
        m('button', { onclick: () => actions.readEverything() }, 'Read everything'),
      ),
    outline.summary.warnings.map(({ message }) => m('p.pf-wl-notice', { role: 'note' }, message)),
  );
}

function attachmentsBar({ attachments }: Workspace, actions: Actions): m.Children {
  return attachments.map(({ files, result }) =>
    m(
      '.pf-wl-notice.pf-wl-notice--info',
      { role: 'status' },
      m('span', m('b', titleOf(files)), ` is attached. ${result}`),
      m(
        'button',
        { 'aria-label': `Remove ${titleOf(files)}`, onclick: () => void actions.detach(files) },
        'Remove',
      ),
    ),
  );
}

function statusViews(viewer: Viewer): m.Children {
  const { loads, workspace } = viewer;
  const errors = [...loads.errors, ...(workspace?.error === undefined ? [] : [workspace.error])];
  const dismiss = (): void => {
    viewer.showError(undefined);
    if (workspace) workspace.error = undefined;
  };
  return [
    [...loads.running].map(loadView),
    errors.length > 0 &&
      m(
        '.pf-wl-notice.pf-wl-notice--error',
        { role: 'alert' },
        m(
          'div',
          errors.map((error) => m('p', error)),
        ),
        lightenButton(loads.lighten),
        m('button', { onclick: dismiss }, 'Dismiss'),
      ),
  ];
}

function lightenButton(onclick: (() => void) | undefined): m.Children {
  const title = 'Leaves out steps, operators, stacks and memory, which take most of the time and space';
  return onclick && m('button', { onclick, title }, 'Read only the kernels');
}

function loadView(load: Load): m.Children {
  const { verb, what, progress } = load;
  const fraction = progress?.totalBytes ? progress.loadedBytes / progress.totalBytes : undefined;
  return m(
    '.pf-wl-loading',
    { role: 'status' },
    m('span', `${verb} ${what}…`),
    m('progress', { 'aria-label': 'Progress', ...(fraction !== undefined && { value: fraction }) }),
    lightenButton(load.lighten),
    m('button', { onclick: () => load.cancel() }, 'Cancel'),
  );
}
