import m from 'mithril';
import { pickFiles, type NamedBlob } from '../files.js';
import type { Workspace } from '../workspace.js';
import { exportMenu } from './export.js';
import { gpuOptions } from './gpu-options.js';
import { valueOf } from './input.js';

export function toolbarView(workspace: Workspace): m.Children {
  const { outline, settings, table } = workspace;
  const change = (choices: Partial<typeof settings>): void => {
    Object.assign(settings, choices);
    workspace.refresh();
  };
  const terminology = settings.terminology ?? outline.summary.terminology;
  return m(
    '.pf-wl-toolbar',
    m('span.pf-wl-headline', { title: outline.summary.headline }, outline.summary.headline),
    outline.summary.kernelCount > 0 && [
      gpuPicker(workspace),
      outline.summary.launchCount > 0 &&
        fileButton('Attach…', 'Add a counter profile or a compiler’s log of the same kernels', (files) =>
          workspace.attach(files),
        ),
      fileButton('Baseline…', 'Show what changed since another profile or a saved report', (files) =>
        workspace.baseline.open(files),
      ),
      exportMenu(workspace),
      m('input[type=search]', {
        'aria-label': 'Filter kernels',
        placeholder: 'Filter by kernel or operator',
        value: table.query.filter ?? '',
        oninput: (event: Event) => table.change({ filter: valueOf(event) }),
      }),
      m(
        'select',
        { 'aria-label': 'Terminology', onchange: (event: Event) => change({ terminology: valueOf(event) }) },
        outline.terminologies.map(([id, name]) =>
          m('option', { value: id, selected: id === terminology }, `${name} terms`),
        ),
      ),
      m(
        'label',
        m('input[type=checkbox]', {
          checked: settings.humanize,
          onchange: () => change({ humanize: !settings.humanize }),
        }),
        'Scale units',
      ),
    ],
  );
}

function gpuPicker(workspace: Workspace): m.Children {
  const { chosenDevice } = workspace;
  const { gpus } = workspace.outline;
  if (!gpus) return undefined;
  return m(
    'select.pf-wl-gpu-picker',
    {
      'aria-label': 'GPU',
      class: chosenDevice ? '' : 'pf-wl-gpu-picker--needed',
      onchange: (event: Event) => workspace.setDevice(valueOf(event)),
    },
    m('option', { value: '', disabled: true, selected: !chosenDevice }, 'Choose the GPU…'),
    gpuOptions(gpus, chosenDevice),
  );
}

function fileButton(label: string, title: string, use: (files: NamedBlob[]) => Promise<void>): m.Children {
  const onclick = (): void => void pickFiles().then((files) => (files.length > 0 ? use(files) : undefined));
  return m('button', { onclick, title }, label);
}
