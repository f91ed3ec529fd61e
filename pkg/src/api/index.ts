export type { Bytes, FileSource, Progress, Source } from '../engine/source.js';
export type {
  Attachment,
  CompareOptions,
  Comparison,
  ComparisonFormat,
  Configuration,
  DeviceSummary,
  Finding,
  FindingOptions,
  KernelChange,
  KernelComparison,
  KernelPairOptions,
  KernelQuery,
  KernelTotals,
  Launch,
  LaunchRow,
  LaunchRows,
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
  Warning,
} from '../model.js';
export * from './calculator.js';
export { ArchitectureCatalogue, IntelCatalogue, loadCatalogue } from './catalogues.js';
export { compare, compareKernels, comparisonReport, kernelComparisonReport } from './compare.js';
export { occupancyChart } from './occupancy.js';
export { openProfile, openRows, type OpenOptions } from './open.js';
export type { Profile } from './profile.js';
