// `warplens/calculator`: all that the small module can do.
export type { WarplensError } from '../engine/errors.js';
export type {
  Advice,
  BatchInput,
  Cliff,
  Curve,
  DeviceEntry,
  DeviceInfo,
  Instruction,
  Occupancy,
  OccupancyConfig,
  PortedKernel,
  Terminology,
} from '../model.js';
export { describeDevice, findInstructions, searchDevices } from './devices.js';
export {
  occupancy,
  occupancyAdvice,
  occupancyBatch,
  occupancyOnDevices,
  type OccupancyBatch,
  type WordingOptions,
} from './occupancy.js';
export { isTableVisible, SectionRegistry } from './registry.js';
export type { Row, Section, Table, TerminologyInput, Wording } from './registry.js';
