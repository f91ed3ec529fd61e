import type { DeviceEntry, DeviceInfo, Instruction } from '../model.js';
import { argument, changeCore, core, text } from './core.js';
import { bytesOfText } from './source.js';

/** What a product name, target, PCI id, acronym or IP version is. An error lists the candidates or the nearest names. */
export function describeDevice(name: string): DeviceInfo {
  return core().describeDevice(argument(name)) as DeviceInfo;
}

/** The products and architectures that fit; all of them without a query. */
export function searchDevices(query = ''): DeviceEntry[] {
  return core().searchDevices(text('query', query)) as DeviceEntry[];
}

/** A device's known instructions whose name holds every word of the query. */
export function findInstructions(device: string, query = ''): Instruction[] {
  return core().findInstructions(text('device', device), text('query', query)) as Instruction[];
}

/**
 * Adds a device file of ours, ocloc's YAML, or rocRoller's YAML or MessagePack to what every later call knows, and
 * says what it held. After an error nothing has changed.
 */
export function loadCatalogue(file: string | Uint8Array): string {
  const bytes = bytesOfText(file).slice();
  return changeCore((core) => core.loadCatalogue(bytes));
}
