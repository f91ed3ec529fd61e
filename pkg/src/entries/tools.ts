import './calculator-browser.js';
import { initialize } from '../engine/full-module.js';
import { mountCalculatorWith } from '../tools/calculator.js';
import { mountDevicesWith, type DevicesOptions, type DevicesTool } from '../tools/devices.js';
import type { Tool, ToolOptions } from '../tools/frame.js';

export type { DevicesOptions, DevicesTool } from '../tools/devices.js';
export type { Tool, ToolOptions } from '../tools/frame.js';

const loadFullModule = (): Promise<void> => initialize(new URL('./warplens.wasm', import.meta.url));

/** Draws the occupancy calculator into `element`, which should have a height. */
export function mountCalculator(element: HTMLElement, options: ToolOptions = {}): Tool {
  return mountCalculatorWith(loadFullModule, element, options);
}

/** Draws the list of GPUs, with their limits and capabilities, into `element`, which should have a height. */
export function mountDevices(element: HTMLElement, options: DevicesOptions = {}): DevicesTool {
  return mountDevicesWith(loadFullModule, element, options);
}
