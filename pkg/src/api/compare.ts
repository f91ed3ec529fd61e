import type {
  CompareOptions,
  Comparison,
  ComparisonFormat,
  KernelComparison,
  KernelPairOptions,
} from '../model.js';
import { argument } from './core.js';
import { Profile } from './profile.js';

/** What changed from one run to the next, kernel by kernel. Either may be a saved report. */
export function compare(base: Profile, next: Profile, options: CompareOptions = {}): Comparison {
  return Profile.handleOf(next).compare(Profile.handleOf(base), argument(options)) as Comparison;
}

/** Two kernels or launches, metric by metric. `base` and `next` may be one profile. */
export function compareKernels(
  base: Profile,
  next: Profile,
  options: KernelPairOptions = {},
): KernelComparison {
  return Profile.handleOf(next).compareKernels(Profile.handleOf(base), argument(options)) as KernelComparison;
}

/** The result of `compare` as text, JSON, Markdown, CSV or HTML. */
export function comparisonReport(
  base: Profile,
  next: Profile,
  { format, limit, ...options }: CompareOptions & ComparisonFormat = {},
): string {
  return Profile.handleOf(next).compare(
    Profile.handleOf(base),
    argument(options),
    argument({ format, limit }),
  ) as string;
}

/** The result of `compareKernels` in those formats. */
export function kernelComparisonReport(
  base: Profile,
  next: Profile,
  { format, ...options }: KernelPairOptions & Pick<ComparisonFormat, 'format'> = {},
): string {
  return Profile.handleOf(next).compareKernels(
    Profile.handleOf(base),
    argument(options),
    argument({ format }),
  ) as string;
}
