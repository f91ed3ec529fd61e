// The calculator and the devices. They answer on this thread, so that they keep up with a slider, and their code and
// its small module load when one of them is first shown.
import m from 'mithril';
import type { DevicesTool, Tool } from 'warplens/tools';
import type { Theme } from 'warplens/viewer';
import { calculatorLink, replaceQuery, route } from './route.js';

/** The files that were loaded, for the Workers of profiles that open later. */
export const catalogues: Uint8Array[] = [];

let devices: DevicesTool | undefined;

export const isTool = (page: string): boolean => page === 'calculator' || page === 'devices';

export async function addCatalogues(files: Promise<{ name: string; data: Blob }[]>): Promise<void> {
  await devices?.addCatalogues(await files);
}

/** Shows the tool that the address names, as the address was when this was created. */
export function ToolPage(): m.Component<{ theme: Theme }> {
  const { page, query } = route();
  let tool: Tool | undefined;
  let error: Error | undefined;

  async function mount(element: HTMLElement, theme: Theme): Promise<void> {
    const { mountCalculator, mountDevices } = await import('warplens/tools');
    if (!element.isConnected) return;
    const options = { query, theme, onChange: replaceQuery };
    const onCatalogue = (file: Uint8Array): void => void catalogues.push(file);
    tool =
      page === 'devices'
        ? (devices = mountDevices(element, { ...options, calculatorLink, onCatalogue }))
        : mountCalculator(element, options);
  }

  return {
    oncreate({ dom, attrs }) {
      mount(dom as HTMLElement, attrs.theme).catch((cause: Error) => {
        error = cause;
        m.redraw();
      });
    },
    onremove: () => tool?.destroy(),
    view: () => (error ? m('p', { role: 'alert' }, error.message) : m('.tool-page')),
  };
}
