export { ArchitectureCatalogue, IntelCatalogue } from './catalogues.js';
export { compare, compareKernels, comparisonReport, kernelComparisonReport } from './compare.js';
export { describeDevice, findInstructions, loadCatalogue, searchDevices } from './devices.js';
export { openRows } from './database.js';
export type { WarplensError } from './errors.js';
export {
  occupancy,
  occupancyAdvice,
  occupancyBatch,
  occupancyChart,
  occupancyOnDevices,
  type OccupancyBatch,
  type WordingOptions,
} from './occupancy.js';
export { openProfile, type OpenOptions, type Progress } from './open.js';
export type { Profile } from './profile.js';
export { isTableVisible, SectionRegistry } from './registry.js';
export type { Row, Section, Table, TerminologyInput, Wording } from './registry.js';
export type { Bytes, FileSource, Source } from './source.js';
export type {
  Advice,
  Attachment,
  BatchInput,
  Cliff,
  CompareOptions,
  Comparison,
  ComparisonFormat,
  Configuration,
  Curve,
  DeviceEntry,
  DeviceInfo,
  DeviceSummary,
  Finding,
  FindingOptions,
  Instruction,
  KernelChange,
  KernelComparison,
  KernelPairOptions,
  KernelQuery,
  KernelTotals,
  Launch,
  LaunchRow,
  LaunchRows,
  Occupancy,
  OccupancyConfig,
  PortedKernel,
  OccupancyRecord,
  OccupancyThread,
  Overview,
  Report,
  ReportFormat,
  ReportOptions,
  Roofline,
  RowView,
  SectionOptions,
  SectionView,
  Summary,
  Terminology,
  Warning,
} from '../model.js';
