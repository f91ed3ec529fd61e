import type { Subject } from '../model.js';

/** @internal */
export const TABS = {
  overview: 'Overview',
  code: 'Code',
  kernels: 'Kernels',
  communication: 'Communication',
  memory: 'Memory',
  changes: 'Changes',
};

export type Tab = 'overview' | 'code' | 'kernels' | 'communication' | 'memory' | 'changes';

/** The part of a run that every tab is narrowed to. */
export interface Part {
  /** A step's name, such as `ProfilerStep#5`. */
  step?: string;
  /** A GPU, as an index into the summary's `devices`. */
  device?: number;
  /** On the clock of `launch.startNs`. */
  rangeNs?: [number, number];
}

/** Where the user is in a profile. What the user has not chosen is left out. */
export interface Place extends Part {
  tab?: Tab;
  /** Whether the kernel's source takes the place of the table and the details. */
  showsSource?: true;
  /** The row of the kernel table. */
  subject?: Subject;
  /** The row that others are compared with. */
  pinned?: Subject;
}
