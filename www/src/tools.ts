// The calculator and the devices. They answer on this thread, so that they keep up with a slider, and their code and
// its small module load when one of them is first shown.
import m from 'mithril';
import type { DevicesTool, Tool } from 'warplens/tools';
import type { Theme } from 'warplens/viewer';
import { catalogues, keepCatalogue } from './catalogues.js';
import { calculatorLink, type ToolName } from './route.js';
import { record, tools, viewer } from './state.js';

let devices: DevicesTool | undefined;

export async function addCatalogues(files: Promise<{ name: string; data: Blob }[]>): Promise<void> {
  await devices?.addCatalogues(await files);
}

function onCatalogue(file: Uint8Array): void {
  keepCatalogue(file);
  if (viewer.summary()?.devices.some(({ canBeChosen }) => canBeChosen)) void viewer.reload();
}

export function ToolPage(): m.Component<{ name: ToolName; theme: Theme }> {
  let tool: Tool | undefined;
  let error: Error | undefined;

  async function mount(element: HTMLElement, name: ToolName, theme: Theme): Promise<void> {
    const { mountCalculator, mountDevices } = await import('warplens/tools');
    if (!element.isConnected) return;
    const onChange = (query: URLSearchParams): void => {
      tools.queries[name] = query;
      record();
    };
    const options = { query: tools.queries[name], theme, catalogues, onChange };
    tool =
      name === 'devices'
        ? (devices = mountDevices(element, { ...options, calculatorLink, onCatalogue }))
        : mountCalculator(element, options);
  }

  return {
    oncreate({ dom, attrs }) {
      mount(dom as HTMLElement, attrs.name, attrs.theme).catch((cause: Error) => {
        error = cause;
        m.redraw();
      });
    },
    onremove: () => tool?.destroy(),
    view: () => (error ? m('p', { role: 'alert' }, error.message) : m('.tool-page')),
  };
}
