import { checkedOptions } from '../engine/errors.js';
import type {
  CompareOptions,
  Comparison,
  ComparisonFormat,
  Handle,
  KernelComparison,
  KernelPairOptions,
} from '../model.js';
import { Profile } from './profile.js';
import { fullEngine } from './shared-engine.js';

/** What changed from one run to the next, kernel by kernel. Either may be a saved report. */
export function compare(base: Profile, next: Profile, options: CompareOptions = {}): Comparison {
  return fullEngine().call('profiles', 'compare', { ...handlesOf(base, next), options });
}

/** Two kernels or launches, metric by metric. `base` and `next` may be one profile. */
export function compareKernels(
  base: Profile,
  next: Profile,
  options: KernelPairOptions = {},
): KernelComparison {
  return fullEngine().call('profiles', 'compareKernels', { ...handlesOf(base, next), options });
}

/** The result of `compare` as text, JSON, Markdown, CSV or HTML. */
export function comparisonReport(
  base: Profile,
  next: Profile,
  given: CompareOptions & ComparisonFormat = {},
): string {
  const { format, limit, ...options } = checkedOptions(given);
  const args = { ...handlesOf(base, next), options, format: { format, limit } };
  return fullEngine().call('profiles', 'comparisonReport', args);
}

/** The result of `compareKernels` in those formats. */
export function kernelComparisonReport(
  base: Profile,
  next: Profile,
  given: KernelPairOptions & Pick<ComparisonFormat, 'format'> = {},
): string {
  const { format, ...options } = checkedOptions(given);
  const args = { ...handlesOf(base, next), options, format: { format } };
  return fullEngine().call('profiles', 'kernelComparisonReport', args);
}

function handlesOf(base: Profile, next: Profile): { base: Handle; next: Handle } {
  const handleOf = (profile: Profile): Handle => Profile.heldBy(profile).handleIn(fullEngine());
  return { base: handleOf(base), next: handleOf(next) };
}
