import m from 'mithril';
import type { DeviceEntry } from '../../model.js';

/** The content of a `select`. A chosen name that is in no list, such as `dg2`, gets an entry of its own. */
export function gpuOptions(gpus: DeviceEntry[], chosen: string | undefined): m.Children {
  const option = (name: string): m.Children => m('option', { value: name, selected: name === chosen }, name);
  const group = (label: string, isProduct: boolean): m.Children =>
    m(
      'optgroup',
      { label },
      gpus.filter(({ name, arch }) => isProduct === (name !== arch)).map(({ name }) => option(name)),
    );
  return [
    chosen && !gpus.some(({ name }) => name === chosen) ? option(chosen) : undefined,
    group('Products', true),
    group('Architectures', false),
  ];
}
