import m from 'mithril';
import { describeDevice, searchDevices } from '../api/devices.js';
import { occupancyChart, occupancyOnDevices } from '../api/occupancy.js';
import { engine } from '../api/shared-engine.js';
import { messageOf } from '../engine/errors.js';
import type { Control, OccupancyConfig } from '../model.js';
import { download } from '../viewer/files.js';
import { queryOf } from '../viewer/query.js';
import { gpuOptions } from '../viewer/views/gpu-options.js';
import { valueOf } from '../viewer/views/input.js';
import { occupancyView } from '../viewer/views/occupancy.js';
import {
  mountTool,
  orError,
  type LoadFullModule,
  type SetState,
  type Tool,
  type ToolOptions,
} from './frame.js';

const FIRST_EXAMPLE =
  'device=NVIDIA H100 80GB HBM3&blockSize=256&registersPerThread=88&sharedMemoryBytes=16384';

/** The link's keys are those of the config, and `kernel`, a title. An empty value is unknown. */
function stateOf(params: URLSearchParams): { config: OccupancyConfig; kernel: string | undefined } {
  const { kernel, ...texts } = Object.fromEntries(
    params.size > 0 ? params : new URLSearchParams(FIRST_EXAMPLE),
  );
  const parse = ([key, text]: [string, string]): [string, unknown] => {
    if (key === 'device' || key === 'arch') return [key, text];
    return [key, key === 'cuMode' ? text === 'true' : text === '' ? null : Number(text)];
  };
  return { config: Object.fromEntries(Object.entries(texts).map(parse)), kernel };
}

/** @internal */
export function mountCalculatorWith(
  loadFullModule: LoadFullModule,
  element: HTMLElement,
  options: ToolOptions,
): Tool {
  const chart: Chart = {
    async save(config, title) {
      try {
        await loadFullModule();
        download('occupancy.html', occupancyChart(config, { title }));
        chart.error = undefined;
      } catch (error) {
        chart.error = `The chart could not be saved. ${messageOf(error)}`;
      }
      m.redraw();
    },
  };
  return mountTool(loadFullModule, element, options, (query, setState) =>
    calculatorView(query, setState, chart),
  );
}

interface Chart {
  save(config: OccupancyConfig, title: string | undefined): Promise<void>;
  /** Why the last attempt failed. */
  error?: string;
}

/** Asks about the config or, if that has a value such as -1 that no request takes, about its GPU alone. */
function withConfigOrGpu<T>(config: OccupancyConfig, ask: (config: OccupancyConfig) => T): T | undefined {
  for (const asked of [config, { arch: config.arch, device: config.device }]) {
    try {
      return ask(asked);
    } catch {
      // The result pane shows what is wrong.
    }
  }
  return undefined;
}

/** The inputs as the user last stated them, by kernel and vendor. */
const stated = new Map<string, OccupancyConfig>();
/** The result of the last move, which the user has not stated. */
let lastMove: string | undefined;

/** Registers do not carry over to another vendor's GPU, but they come back when the user does. */
function moved(
  config: OccupancyConfig,
  kernel: string | undefined,
  device: string,
): OccupancyConfig | undefined {
  const keyOf = (gpu: OccupancyConfig): string =>
    JSON.stringify([
      kernel,
      withConfigOrGpu(gpu, ({ device, arch }) => describeDevice(device ?? arch ?? '').vendor),
    ]);
  if (String(queryOf(config)) !== lastMove) stated.set(keyOf(config), config);
  const { blockSize, sharedMemoryBytes, dynamicSharedMemoryBytes, gridSize } = config;
  const from = {
    ...(stated.get(keyOf({ device })) ?? config),
    blockSize,
    sharedMemoryBytes,
    dynamicSharedMemoryBytes,
    gridSize,
  };
  const result = withConfigOrGpu(from, (config) =>
    engine().call('calculator', 'configFor', { config, device }),
  );
  lastMove = String(queryOf(result ?? {}));
  return result;
}

function calculatorView(params: URLSearchParams, setState: SetState, chart: Chart): m.Children {
  const { config, kernel } = stateOf(params);
  const change = (changes: object): void => setState({ ...config, kernel, ...changes });
  // The driver sized a profile's pool for the inputs as they were; held fixed, it would hide a gain.
  // Its count of clusters is for those inputs too.
  const setInput = (key: string, value: string | null | undefined): void =>
    change({ [key]: value, configuredSharedMemoryBytes: undefined, activeClusters: undefined });
  const moveTo = (device: string): void => setState({ ...moved(config, kernel, device), kernel });
  const typed = config as Record<string, number | null>;
  const controls = withConfigOrGpu(config, (config) =>
    engine().call('calculator', 'controls', { config }),
  )?.map((control) => ({ ...control, value: control.value ?? typed[control.key] ?? null }));

  return m(
    '.tool.calculator',
    m(
      'form.panel',
      { onsubmit: (event: Event) => event.preventDefault() },
      kernel && m('h2', kernel),
      m(
        'label.control',
        m('span', 'GPU'),
        m(
          'select',
          { onchange: (event: Event) => moveTo(valueOf(event)) },
          gpuOptions(searchDevices(), config.device ?? config.arch),
        ),
      ),
      controls?.map((control) => controlView(control, (value) => setInput(control.key, value))),
      m(
        'label.control',
        m('span', 'Grid size in blocks, to see waves'),
        m('input[type=number]', {
          min: 1,
          value: config.gridSize ?? '',
          oninput: (event: Event) => change({ gridSize: valueOf(event) || undefined }),
        }),
      ),
    ),
    orError(() => {
      const view = engine().call('calculator', 'view', { config, words: {} });
      return [
        m(
          'section.panel.result',
          { 'aria-label': 'Result' },
          m('h2', 'Result'),
          occupancyView(view, 'h3'),
          view.result.notes.map((note) => m('p.pf-wl-note', note)),
          m('p', m('button', { onclick: () => void chart.save(config, kernel) }, 'Save the chart as HTML')),
          chart.error && m('p.pf-wl-notice.pf-wl-notice--error', { role: 'alert' }, chart.error),
        ),
        otherGpusView(config, moveTo),
      ];
    }),
  );
}

function controlView(
  { key, label, value, min, max, step, choices }: Control,
  set: (value: string | null | undefined) => void,
): m.Children {
  if (key === 'cuMode')
    return m(
      'label.control',
      { key },
      m('span', label),
      m('input[type=checkbox]', { checked: value === 1, onchange: () => set(value ? undefined : 'true') }),
    );
  // An empty carve-out is not unknown: it leaves the choice to the driver.
  const [empty, placeholder] = key === 'carveoutPct' ? [undefined, 'default'] : [null, 'unknown'];
  const oninput = (event: Event): void => set(valueOf(event) || empty);
  const options = [...(value === null ? [null] : []), ...choices].map((choice) =>
    m('option', { value: choice ?? '', selected: choice === value }, choice ?? 'unknown'),
  );
  return m(
    '.control',
    { key },
    m('label', { for: key }, label),
    choices.length > 0
      ? m('select', { id: key, onchange: oninput }, options)
      : [
          m('input[type=number]', { id: key, min: 0, value: value ?? '', placeholder, oninput }),
          m('input[type=range]', {
            'aria-label': `${label}, slider`,
            min,
            max,
            step,
            value: value ?? min,
            oninput,
          }),
        ],
  );
}

function otherGpusView(config: OccupancyConfig, moveTo: (device: string) => void): m.Children {
  const hasGrid = config.gridSize !== undefined;
  return m(
    'section.panel',
    m('h2', 'This kernel on other GPUs'),
    m(
      'p.pf-wl-note',
      'The register count is kept within a vendor, though a compiler may choose another for each architecture.',
    ),
    m(
      'table.listing',
      m('tr', m('th', 'GPU'), m('th', 'Occupancy'), m('th', 'Limiter'), hasGrid && m('th', 'Waves')),
      occupancyOnDevices(config).map(({ device, occupancyText, limiterText, wavesText }) =>
        m(
          'tr',
          { class: device === config.device ? 'marked' : '' },
          m('td', m('button.link', { onclick: () => moveTo(device) }, device)),
          m('td', occupancyText),
          m('td', limiterText),
          hasGrid && m('td', wavesText ?? '–'),
        ),
      ),
    ),
  );
}
