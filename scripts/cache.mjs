import { homedir } from 'node:os';
import { join } from 'node:path';

/** A path in the folder that keeps downloaded tools, shared by every clone of this user. */
export function cachePath(...parts) {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'warplens', ...parts);
}
