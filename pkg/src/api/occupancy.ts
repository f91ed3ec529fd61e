import type { Calculation } from '../../generated/core.js';
import type { Advice, BatchInput, Occupancy, OccupancyConfig, PortedKernel } from '../model.js';
import { argument, core, text } from './core.js';
import { failure } from './errors.js';
import { coreRegistry, type SectionRegistry } from './registry.js';

export interface WordingOptions {
  /** The id of the terminology for messages. Default: that of the GPU's vendor. */
  terminology?: string;
  /** Needed only for a terminology of your own. */
  registry?: SectionRegistry;
}

/** How many blocks of a kernel are resident on one multiprocessor, and what stops more. */
export function occupancy(config: OccupancyConfig, options?: WordingOptions): Occupancy {
  return calculate(config, options, (calculation) => calculation.occupancy() as Occupancy);
}

/** One entry for each row of the columns. */
export interface OccupancyBatch {
  activeBlocks: Uint32Array;
  activeWarps: Uint32Array;
  occupancyPct: Float64Array;
  /** An input is unknown for all rows. */
  isUpperBound: boolean;
}

/** `occupancy` for many kernels on one GPU. Each column, all of one length, takes the place of that input of `config`. */
export function occupancyBatch(
  config: OccupancyConfig,
  columns: { [input in BatchInput]?: ArrayLike<number> },
): OccupancyBatch {
  const batch = new (core().Batch)();
  try {
    for (const [input, values] of Object.entries(columns ?? {})) {
      if (values !== undefined) batch.add(argument(input), numbersOf(input, values));
    }
    const [activeBlocks, activeWarps, occupancyPct, isUpperBound] = batch.calculate(
      argument(config),
    ) as unknown[];
    return { activeBlocks, activeWarps, occupancyPct, isUpperBound } as OccupancyBatch;
  } finally {
    batch.free();
  }
}

/** The glue converts any list of numbers as it copies it, but would take `null` for 0. */
function numbersOf(input: string, values: unknown): Float64Array {
  const isTyped =
    ArrayBuffer.isView(values) && typeof (values as Float64Array)[0] !== 'bigint' && 'length' in values;
  if (isTyped || (Array.isArray(values) && values.every((value) => typeof value === 'number')))
    return values as Float64Array;
  throw failure('invalid-input', `${input}: expected an array or a typed array of numbers`);
}

/** The best block size, the dynamic shared memory still free, the nearest cliffs and the what-if curves. */
export function occupancyAdvice(config: OccupancyConfig, options?: WordingOptions): Advice {
  return calculate(config, options, (calculation) => calculation.advice() as Advice);
}

/** The kernel on every known product. Across vendors its registers are unknown, so those are upper bounds. */
export function occupancyOnDevices(config: OccupancyConfig): PortedKernel[] {
  return calculate(config, undefined, (calculation) => calculation.onOtherDevices() as PortedKernel[]);
}

/** The what-if curves, the device's limits and the kernel's use, as one self-contained HTML file. */
export function occupancyChart(
  config: OccupancyConfig,
  options?: WordingOptions & { title?: string },
): string {
  return calculate(config, options, (calculation) =>
    calculation.html(text('title', options?.title ?? 'Occupancy')),
  );
}

/** @internal */
export function calculate<T>(
  config: OccupancyConfig,
  options: WordingOptions | undefined,
  ask: (calculation: Calculation) => T,
): T {
  const calculation = new (core().Calculation)(
    argument(config),
    coreRegistry(options?.registry),
    options?.terminology == null ? undefined : text('terminology', options.terminology),
  );
  try {
    return ask(calculation);
  } finally {
    calculation.free();
  }
}
