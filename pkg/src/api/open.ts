import { checkedOptions } from '../engine/errors.js';
import { readFiles } from '../engine/reading.js';
import type { Progress, Source } from '../engine/source.js';
import type { LaunchRows } from '../model.js';
import { Profile } from './profile.js';
import { handleOf, type SectionRegistry } from './registry.js';
import { fullEngine, Held } from './shared-engine.js';

export interface OpenOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
  /** The GPU, for a profile that does not name its own. */
  device?: string;
  /** Default: the built-in sections. */
  registry?: SectionRegistry;
}

/** Reads a profile, or the files of one run. The format is recognised by content. */
export async function openProfile(source: Source, options: OpenOptions = {}): Promise<Profile> {
  const { onProgress, signal, device, registry } = checkedOptions(options);
  const engine = fullEngine();
  const handle = await readFiles(engine, source, {
    onProgress,
    signal,
    device,
    registry: handleOf(registry),
  });
  return new Profile(new Held(engine, handle), registry);
}

/** Makes a profile of launches that another program has already read. */
export function openRows(rows: LaunchRows, options: Pick<OpenOptions, 'device' | 'registry'> = {}): Profile {
  const { device, registry } = checkedOptions(options);
  const engine = fullEngine();
  const handle = engine.call('reading', 'openRows', { rows, device, registry: handleOf(registry) });
  return new Profile(new Held(engine, handle), registry);
}
