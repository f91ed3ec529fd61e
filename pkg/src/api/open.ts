import { checkedOptions } from '../engine/errors.js';
import { readFiles } from '../engine/reading.js';
import type { Progress, Source } from '../engine/source.js';
import type { Detail, LaunchRows } from '../model.js';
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
  /** `kernels` leaves out what the host did and the memory, which is faster. Default: `everything`. */
  detail?: Detail;
  /** Python packages that are not your own code, such as `transformers`. Their time goes to your function above them. */
  libraries?: string[];
}

/** Reads a profile, or the files of one run. The format is recognised by content. */
export async function openProfile(source: Source, options: OpenOptions = {}): Promise<Profile> {
  const { onProgress, signal, device, registry, detail, libraries } = checkedOptions(options);
  const engine = fullEngine();
  const handle = await readFiles(engine, source, {
    onProgress,
    signal,
    device,
    detail,
    registry: handleOf(registry),
  });
  const profile = new Profile(new Held(engine, handle), registry);
  try {
    if (libraries != null) profile.setLibraries(libraries);
  } catch (error) {
    profile.free();
    throw error;
  }
  return profile;
}

/** Makes a profile of launches that another program has already read. */
export function openRows(rows: LaunchRows, options: Pick<OpenOptions, 'device' | 'registry'> = {}): Profile {
  const { device, registry } = checkedOptions(options);
  const engine = fullEngine();
  const handle = engine.call('reading', 'openRows', { rows, device, registry: handleOf(registry) });
  return new Profile(new Held(engine, handle), registry);
}
