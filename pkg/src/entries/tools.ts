import './calculator-browser.js';
import { initialize } from '../engine/full-module.js';
import { mountDevicesWith, type DevicesOptions, type DevicesTool } from '../tools/devices.js';

export { mountCalculator } from '../tools/calculator.js';
export type { DevicesOptions, DevicesTool } from '../tools/devices.js';
export type { Tool, ToolOptions } from '../tools/frame.js';

/** Draws the list of GPUs, with their limits and capabilities, into `element`, which should have a height. */
export function mountDevices(element: HTMLElement, options: DevicesOptions = {}): DevicesTool {
  return mountDevicesWith(() => initialize(new URL('./warplens.wasm', import.meta.url)), element, options);
}
