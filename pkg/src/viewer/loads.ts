// The one rule for loading: the newest request wins, shows its progress, and can be cancelled.
import m from 'mithril';
import { messageOf } from '../engine/errors.js';
import { unlessAborted } from '../engine/reading.js';
import type { Progress } from '../engine/source.js';

export type LoadKind = 'profile' | 'baseline' | 'attachment';

/** What a job needs in order to be watched and stopped. It must change nothing once the signal has aborted. */
export interface Watch {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  /** Says that the job has gone on to another file. */
  onNext: (kind: LoadKind, name: string | undefined) => void;
}

export interface Load {
  kind: LoadKind;
  /** Such as "the baseline before.json". */
  what: string;
  progress?: Progress;
  cancel(): void;
}

/** Attachments add up, so only a new profile overtakes one. */
const OVERTAKES: Record<LoadKind, LoadKind[]> = {
  profile: ['profile', 'baseline', 'attachment'],
  baseline: ['baseline'],
  attachment: [],
};

const describe = (kind: LoadKind, name: string | undefined): string => `the ${kind}${name ? ` ${name}` : ''}`;

export class Loads {
  readonly running = new Set<Load>();
  /** Why the latest requests failed. */
  errors: string[] = [];
  readonly #onChange: () => void;
  #profileRead: Promise<void> | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get isReadingProfile(): boolean {
    return [...this.running].some(({ kind }) => kind === 'profile');
  }

  /** Tells whether the job succeeded. */
  async run(
    kind: LoadKind,
    name: string | undefined,
    job: (watch: Watch) => Promise<void>,
  ): Promise<boolean> {
    const controller = new AbortController();
    const { signal } = controller;
    const load: Load = {
      kind,
      what: describe(kind, name),
      cancel: () => {
        this.running.delete(load);
        controller.abort();
      },
    };
    const onProgress = (progress: Progress): void => {
      load.progress = progress;
      m.redraw();
    };
    const onNext: Watch['onNext'] = (...file) => {
      load.what = describe(...file);
      load.progress = undefined;
      m.redraw();
    };
    this.cancel(OVERTAKES[kind]);
    // What is chosen while a profile is being read is meant for that profile, so it waits its turn.
    const turn = this.isReadingProfile ? this.#profileRead : undefined;
    this.running.add(load);
    this.errors = [];
    m.redraw();
    const work = unlessAborted(async () => {
      if (turn) await turn;
      signal.throwIfAborted();
      await job({ signal, onProgress, onNext });
    }, signal);
    if (kind === 'profile') this.#profileRead = work.catch(() => {});
    try {
      await work;
      return true;
    } catch (error) {
      if (!signal.aborted) this.errors.push(messageOf(error));
      // This ends any download that is still going.
      controller.abort();
      return false;
    } finally {
      this.running.delete(load);
      this.#onChange();
      m.redraw();
    }
  }

  cancel(kinds = OVERTAKES.profile): void {
    for (const load of this.running) if (kinds.includes(load.kind)) load.cancel();
  }
}
