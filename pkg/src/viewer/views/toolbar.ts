// The header: what is open, what can be done with it, the tabs, and the part of the run that they show.
import m from 'mithril';
import { pickFiles, type NamedBlob } from '../files.js';
import { TABS, type Tab } from '../place.js';
import type { AttachedFiles } from '../sources.js';
import type { Workspace } from '../workspace.js';
import { exportMenu } from './export.js';
import { gpuOptions } from './gpu-options.js';
import { valueOf } from './input.js';
import { linkButton } from './parts.js';

/** What the viewer does with the user's files and choices. */
export interface Actions {
  attach(files: NamedBlob[]): Promise<void>;
  detach(files: AttachedFiles): Promise<void>;
  setBaseline(files: NamedBlob[]): Promise<void>;
  setDevice(name: string): void;
}

export function toolbarView(workspace: Workspace, actions: Actions): m.Children {
  const { headline, kernelCount, launchCount } = workspace.outline.summary;
  return m(
    '.pf-wl-toolbar',
    m('span.pf-wl-headline', { title: headline }, headline),
    kernelCount > 0 && [
      gpuPicker(workspace, actions),
      launchCount > 0 &&
        fileButton(
          'Attach…',
          'Add a counter profile, a compiled file or a compiler’s log of the same kernels',
          (files) => actions.attach(files),
        ),
      fileButton('Baseline…', 'Show what changed since another profile or a saved report', (files) =>
        actions.setBaseline(files),
      ),
      exportMenu(workspace),
      terminologyPicker(workspace),
    ],
  );
}

export function tabsView(workspace: Workspace): m.Children {
  const { tabs, tab: current, overview } = workspace;
  const findingCount = overview?.findings.length ?? 0;
  const onkeydown = (event: KeyboardEvent): void => {
    const at = tabs.indexOf(current);
    const next = { ArrowRight: (at + 1) % tabs.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    workspace.go({ tab: tabs.at(next) });
    [...(event.currentTarget as Element).querySelectorAll('button')].at(next)?.focus();
  };
  const tabView = (tab: Tab): m.Children =>
    m(
      'button',
      {
        key: tab,
        role: 'tab',
        'aria-selected': String(tab === current),
        tabindex: tab === current ? 0 : -1,
        onclick: () => tab === current || workspace.go({ tab }),
      },
      TABS[tab],
      tab === 'overview' &&
        findingCount > 0 &&
        m('span.pf-wl-count', { title: 'Findings', 'aria-hidden': 'true' }, findingCount),
    );
  return m(
    '.pf-wl-tabs',
    m('div', { role: 'tablist', 'aria-label': 'Questions', onkeydown }, tabs.map(tabView)),
    workspace.canBeNarrowed && partPickers(workspace),
  );
}

function partPickers(workspace: Workspace): m.Children {
  const { overview, part } = workspace;
  const [steps, gpus] = [overview?.steps.steps ?? [], overview?.gpus ?? []];
  const picker = (
    label: string,
    all: string,
    choices: string[],
    chosen: number,
    pick: (at: number) => void,
  ): m.Children =>
    (choices.length > 1 || chosen >= 0) &&
    m(
      'select',
      {
        'aria-label': label,
        class: chosen >= 0 ? 'pf-wl-narrowed' : '',
        onchange: ({ target }: { target: HTMLSelectElement }) => pick(target.selectedIndex - 1),
      },
      [all, ...choices].map((text, at) => m('option', { selected: at - 1 === chosen }, text)),
    );
  return m(
    '.pf-wl-part',
    part.rangeNs &&
      m('button.pf-wl-narrowed', { onclick: () => workspace.go({ rangeNs: undefined }) }, 'Clear the range'),
    picker(
      'Step',
      overview?.steps.areAnnotations ? 'All annotations' : 'All steps',
      steps.map(({ name }) => name),
      steps.findIndex(({ name }) => name === part.step),
      (at) => workspace.go({ step: steps[at]?.name, rangeNs: undefined }),
    ),
    picker(
      'Rank',
      'All GPUs',
      gpus.map(({ label }) => label),
      gpus.findIndex(({ activity }) => activity.device === part.device),
      (at) => workspace.go({ device: gpus[at]?.activity.device, rangeNs: undefined }),
    ),
    workspace.isNarrowed &&
      linkButton('Show all', () => workspace.go({ step: undefined, device: undefined, rangeNs: undefined })),
  );
}

function terminologyPicker(workspace: Workspace): m.Children {
  const { outline, settings } = workspace;
  const onchange = (event: Event): void => {
    settings.terminology = valueOf(event) || undefined;
    workspace.refresh();
  };
  return m(
    'select',
    { 'aria-label': 'Terminology', onchange },
    [['', 'Automatic'], ...outline.terminologies].map(([id, name]) =>
      m('option', { value: id, selected: id === (settings.terminology ?? '') }, `${name} terms`),
    ),
  );
}

function gpuPicker({ chosenDevice, outline: { gpus } }: Workspace, actions: Actions): m.Children {
  if (!gpus) return undefined;
  return m(
    'select.pf-wl-gpu-picker',
    {
      'aria-label': 'GPU',
      class: chosenDevice ? '' : 'pf-wl-gpu-picker--needed',
      onchange: (event: Event) => actions.setDevice(valueOf(event)),
    },
    m('option', { value: '', disabled: true, selected: !chosenDevice }, 'Choose the GPU…'),
    gpuOptions(gpus, chosenDevice),
  );
}

function fileButton(label: string, title: string, use: (files: NamedBlob[]) => Promise<void>): m.Children {
  const onclick = (): void => void pickFiles().then((files) => (files.length > 0 ? use(files) : undefined));
  return m('button', { onclick, title }, label);
}
