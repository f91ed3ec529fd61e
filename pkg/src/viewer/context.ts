import type { Session } from './session.js';

/** The user's choices, which outlast a profile. */
export interface Settings {
  /** Unset for the words of the GPU's vendor. */
  terminology?: string;
  humanize: boolean;
  /** By section id, where the user has opened or closed one. */
  isOpen: Map<string, boolean>;
}

/** What each part of a workspace needs from it. */
export interface Context {
  readonly session: Session;
  readonly settings: Settings;
  /** Where the host's timeline starts, on the clock of `launch.startNs`. */
  readonly zeroNs: number | undefined;
  /** Shows a failure in the views rather than letting it reach the host, and redraws. */
  attempt(job: () => Promise<unknown>): Promise<void>;
}
