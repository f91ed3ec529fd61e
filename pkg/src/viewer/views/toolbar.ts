import m from 'mithril';
import type { Workspace } from '../workspace.js';
import { gpuOptions } from './gpu-options.js';
import { valueOf } from './input.js';

export function toolbarView(workspace: Workspace): m.Children {
  const { overview, settings, table } = workspace;
  const change = (choices: Partial<typeof settings>): void => {
    Object.assign(settings, choices);
    workspace.refresh();
  };
  const terminology = settings.terminology ?? overview.summary.terminology;
  return m(
    '.pf-wl-toolbar',
    m('span.pf-wl-headline', { title: overview.summary.headline }, overview.summary.headline),
    overview.summary.kernelCount > 0 && [
      gpuPicker(workspace),
      overview.summary.launchCount > 0 && attachButton(workspace),
      m('input[type=search]', {
        'aria-label': 'Filter kernels',
        placeholder: 'Filter by kernel or operator',
        value: table.query.filter ?? '',
        oninput: (event: Event) => table.change({ filter: valueOf(event) }),
      }),
      m(
        'select',
        { 'aria-label': 'Terminology', onchange: (event: Event) => change({ terminology: valueOf(event) }) },
        overview.terminologies.map(({ id, name }) =>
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
  const { overview, chosenDevice } = workspace;
  const device = overview.summary.devices.find(({ canBeChosen }) => canBeChosen);
  if (!device) return undefined;
  const gpus = overview.gpus.filter(({ vendor }) => device.vendor === null || vendor === device.vendor);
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

function attachButton(workspace: Workspace): m.Children {
  const onclick = (): void => {
    const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
    input.onchange = () => void workspace.attach([...(input.files ?? [])]);
    input.click();
  };
  return m(
    'button',
    { onclick, title: 'Add a counter profile or a compiler’s log of the same kernels' },
    'Attach…',
  );
}
