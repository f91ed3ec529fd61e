import type { Session } from './session.js';

/** The user's choices, which outlast a profile. */
export interface Settings {
  terminology?: string;
  humanize: boolean;
  /** Unset until the views know whether there is room for it. */
  isOverviewOpen?: boolean;
  /** By section id, where the user has opened or closed one. */
  isOpen: Map<string, boolean>;
}

/** What each part of a workspace needs from it. */
export interface Context {
  readonly session: Session;
  readonly settings: Settings;
  /** Shows a failure in the views rather than letting it reach the host, and redraws. */
  attempt(job: () => Promise<unknown>): Promise<void>;
}
