import type { DeviceEntry, DeviceInfo, Instruction } from '../model.js';
import { engine } from './shared-engine.js';

/** What a product name, target, PCI id, acronym or IP version is. An error lists the candidates or the nearest names. */
export function describeDevice(name: string): DeviceInfo {
  return engine().call('devices', 'describe', { device: name });
}

/** The products and architectures that fit; all of them without a query. */
export function searchDevices(query = ''): DeviceEntry[] {
  return engine().call('devices', 'search', { query });
}

/** A device's known instructions whose name holds every word of the query. */
export function findInstructions(device: string, query = ''): Instruction[] {
  return engine().call('devices', 'findInstructions', { device, query });
}
