import m from 'mithril';
import { describeDevice, findInstructions, searchDevices } from '../api/devices.js';
import { engine } from '../api/shared-engine.js';
import { messageOf } from '../engine/errors.js';
import type { DeviceRow, Instruction } from '../model.js';
import { pickFiles } from '../viewer/files.js';
import { queryOf } from '../viewer/query.js';
import { gpuOptions } from '../viewer/views/gpu-options.js';
import { valueOf } from '../viewer/views/input.js';
import {
  addCatalogue,
  errorView,
  mountTool,
  orError,
  type LoadFullModule,
  type SetState,
  type Tool,
  type ToolOptions,
} from './frame.js';

const FIRST_EXAMPLE = 'NVIDIA H100 80GB HBM3';
const SHOWN_INSTRUCTIONS = 100;

export interface DevicesOptions extends ToolOptions {
  /** The address of your calculator for a `query` of `mountCalculator`. With it, each GPU links there. */
  calculatorLink?: (query: URLSearchParams) => string;
  /** Called with each catalogue file that was loaded, which a viewer needs among its `catalogues`. */
  onCatalogue?: (file: Uint8Array) => void;
}

export interface DevicesTool extends Tool {
  /** Loads catalogue files, as the tool's own button does, and shows what became of each. */
  addCatalogues(files: readonly { name: string; data: Blob }[]): Promise<void>;
}

/** What became of the last catalogue files. Like the files' GPUs, it outlasts a mount. */
let outcomes: { text: string; isError: boolean }[] = [];

/** @internal */
export function mountDevicesWith(
  loadFullModule: LoadFullModule,
  element: HTMLElement,
  options: DevicesOptions,
): DevicesTool {
  const addCatalogues: DevicesTool['addCatalogues'] = async (files) => {
    outcomes = [];
    for (const { name, data } of files) {
      try {
        const [buffer] = await Promise.all([data.arrayBuffer(), loadFullModule()]);
        const bytes = new Uint8Array(buffer);
        outcomes.push({ text: `${name}: added ${addCatalogue(bytes)}.`, isError: false });
        options.onCatalogue?.(bytes);
      } catch (error) {
        outcomes.push({ text: `${name}: ${messageOf(error)}`, isError: true });
      }
    }
    m.redraw();
  };
  const host = { ...options, addCatalogues };
  return {
    ...mountTool(loadFullModule, element, options, (query, setState) => devicesView(query, setState, host)),
    addCatalogues,
  };
}

function devicesView(
  params: URLSearchParams,
  setState: SetState,
  { calculatorLink, addCatalogues }: DevicesOptions & { addCatalogues: DevicesTool['addCatalogues'] },
): m.Children {
  const state = Object.fromEntries(params);
  const { search = '', device = FIRST_EXAMPLE, versus, instruction = '' } = state;
  const change = (changes: object): void => setState({ ...state, ...changes });
  const found = searchDevices(search);
  const note = engine().call('devices', 'searchNote', { query: search });
  const entered = found.length === 1 ? found[0]?.name : search || undefined;
  const names = [device];
  let versusError: m.Children;
  try {
    if (versus) {
      describeDevice(versus);
      names.push(versus);
    }
  } catch (error) {
    versusError = errorView(error);
  }
  return m(
    '.tool.devices',
    m(
      'form.panel',
      { onsubmit: (event: Event) => (event.preventDefault(), change({ device: entered })) },
      m('input[type=search]', {
        'aria-label': 'Search GPUs',
        placeholder: 'H100, sm_90a, gfx942, 0x56a0, dg2…',
        value: search,
        oninput: (event: Event) => change({ search: valueOf(event) || undefined }),
      }),
      note && m('p.pf-wl-note', note),
      found.length === 0 && orError(() => m('button.link[type=submit]', describeDevice(search).name)),
      m(
        'ul.results',
        found.map(({ name, arch, vendor }) =>
          m(
            'li',
            { class: name === device ? 'marked' : '' },
            m('button.link[type=button]', { onclick: () => change({ device: name }) }, name),
            m('small', name === arch ? vendor : arch),
          ),
        ),
      ),
      m(
        'button[type=button]',
        { onclick: () => void pickFiles().then(addCatalogues) },
        'Load a catalogue file…',
      ),
      outcomes.map(({ text, isError }) =>
        m('p.pf-wl-notice', { role: 'status', class: isError ? 'pf-wl-notice--error' : '' }, text),
      ),
    ),
    orError(() => {
      const table = engine().call('devices', 'table', { devices: names });
      return [
        m(
          'section.panel',
          m(
            '.heading',
            m('h2', table.names[0]),
            calculatorLink &&
              m(
                'a',
                { href: calculatorLink(queryOf({ device: table.names[0], blockSize: 256 })) },
                'Try a kernel',
              ),
            m(
              'select',
              {
                'aria-label': 'Compare with',
                onchange: (event: Event) => change({ versus: valueOf(event) || undefined }),
              },
              m('option', { value: '', selected: names.length === 1 }, 'Compare with…'),
              gpuOptions(searchDevices(), table.names[1]),
            ),
          ),
          versusError,
          rowsView('Limits', table.names, table.limits),
          table.notes.map((note) => m('p.pf-wl-note', note)),
        ),
        m(
          'section.panel',
          rowsView('Capabilities', table.names, table.capabilities),
          instructionsView(device, instruction, (text) => change({ instruction: text || undefined })),
        ),
      ];
    }),
  );
}

function rowsView(title: string, names: string[], rows: DeviceRow[]): m.Children {
  return m(
    'table.listing',
    m(
      'tr',
      m('th', title),
      names.map((name) => (names.length > 1 ? m('th', name) : m('td'))),
    ),
    rows.map(({ label, description, cells, differs }) =>
      m(
        'tr',
        { class: differs ? 'marked' : '' },
        m('td', label, description && m('small', description)),
        cells.map((cell) => m('td', cell ?? '–')),
      ),
    ),
  );
}

function instructionsView(device: string, query: string, setQuery: (text: string) => void): m.Children {
  const found = findInstructions(device, query);
  return [
    m(
      '.heading',
      m('h2', 'Instructions'),
      m('input[type=search]', {
        'aria-label': 'Find an instruction',
        placeholder: 'mfma bf16',
        value: query,
        oninput: (event: Event) => setQuery(valueOf(event)),
      }),
    ),
    m(
      'table.listing',
      found
        .slice(0, SHOWN_INSTRUCTIONS)
        .map((each) => m('tr', m('td', m('code', each.name)), m('td', traitsOf(each)))),
    ),
    found.length > SHOWN_INSTRUCTIONS && m('p.pf-wl-note', `And ${found.length - SHOWN_INSTRUCTIONS} more.`),
    m(
      'p.pf-wl-note',
      found.length === 0 && 'None is known. ',
      'AMD’s matrix instructions are built in; a rocRoller file adds the others.',
    ),
  ];
}

function traitsOf({
  waitQueues,
  waitCount,
  latency,
  isBranch,
  implicitAccess,
  maxOffset,
}: Instruction): string {
  const traits = [
    waitQueues.join(', '),
    waitCount && `wait count ${waitCount}`,
    latency && `latency ${latency}`,
    isBranch && 'branch',
    implicitAccess && 'implicit access',
    maxOffset && `offset up to ${maxOffset}`,
  ];
  return traits.filter(Boolean).join(' · ');
}
