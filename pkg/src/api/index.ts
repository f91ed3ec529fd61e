export { openRows } from './database.js';
export type { WarplensError } from './errors.js';
export { occupancy, occupancyAdvice, type WordingOptions } from './occupancy.js';
export { openProfile, type OpenOptions, type Progress } from './open.js';
export type { Profile } from './profile.js';
export { isTableVisible, SectionRegistry } from './registry.js';
export type { Row, Section, Table, TerminologyInput, Wording } from './registry.js';
export type { Bytes, FileSource, Source } from './source.js';
export type {
  Advice,
  Attachment,
  Cliff,
  Configuration,
  Curve,
  DeviceSummary,
  KernelQuery,
  KernelTotals,
  Launch,
  LaunchRow,
  LaunchRows,
  Occupancy,
  OccupancyConfig,
  OccupancyRecord,
  OccupancyThread,
  Report,
  ReportOptions,
  RowView,
  SectionOptions,
  SectionView,
  Summary,
  Terminology,
  Warning,
} from '../model.js';
