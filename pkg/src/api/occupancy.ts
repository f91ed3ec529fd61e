import { failure } from '../engine/errors.js';
import type { Advice, BatchInput, Occupancy, OccupancyConfig, PortedKernel, Words } from '../model.js';
import { handleOf, type SectionRegistry } from './registry.js';
import { engine, fullEngine } from './shared-engine.js';

export interface WordingOptions {
  /** The id of the terminology for messages. Default: that of the GPU's vendor. */
  terminology?: string;
  /** Needed only for a terminology of your own. */
  registry?: SectionRegistry;
}

/** How many blocks of a kernel are resident on one multiprocessor, and what stops more. */
export function occupancy(config: OccupancyConfig, options?: WordingOptions): Occupancy {
  return engine().call('calculator', 'occupancy', { config, words: wordsOf(options) });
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
  const given = Object.entries(columns ?? {}).filter(([, values]) => values !== undefined);
  const { activeBlocks, activeWarps, occupancyPct, isUpperBound } = engine().call('calculator', 'batch', {
    config,
    columns: given.map(([input, values]) => [input as BatchInput, numbersOf(input, values)]),
  });
  return {
    activeBlocks: new Uint32Array(activeBlocks.buffer),
    activeWarps: new Uint32Array(activeWarps.buffer),
    occupancyPct: new Float64Array(occupancyPct.buffer),
    isUpperBound,
  };
}

/** `Float64Array` converts any list, but would take `null` for 0. */
function numbersOf(input: string, values: unknown): Float64Array {
  const isTyped =
    ArrayBuffer.isView(values) && typeof (values as Float64Array)[0] !== 'bigint' && 'length' in values;
  if (isTyped || (Array.isArray(values) && values.every((value) => typeof value === 'number')))
    return values instanceof Float64Array ? values : new Float64Array(values as ArrayLike<number>);
  throw failure('invalid-input', `${input}: expected an array or a typed array of numbers`);
}

/** The best block size, the dynamic shared memory still free, the nearest cliffs and the what-if curves. */
export function occupancyAdvice(config: OccupancyConfig, options?: WordingOptions): Advice {
  return engine().call('calculator', 'advice', { config, words: wordsOf(options) });
}

/** The kernel on every known product. Across vendors its registers are unknown, so those are upper bounds. */
export function occupancyOnDevices(config: OccupancyConfig): PortedKernel[] {
  return engine().call('calculator', 'onOtherDevices', { config });
}

/** The what-if curves, the device's limits and the kernel's use, as one self-contained HTML file. */
export function occupancyChart(
  config: OccupancyConfig,
  options?: WordingOptions & { title?: string },
): string {
  return fullEngine().call('reports', 'chart', { config, words: wordsOf(options), title: options?.title });
}

function wordsOf(options: WordingOptions | undefined): Words {
  return { terminology: options?.terminology, registry: handleOf(options?.registry) };
}
