// The one rule for loading: the newest request wins, shows its progress, and can be cancelled.
import m from 'mithril';
import { messageOf } from '../engine/errors.js';
import { unlessAborted } from '../engine/reading.js';
import type { Progress } from '../engine/source.js';
import type { Preview } from '../model.js';

export type LoadKind = 'profile' | 'baseline' | 'attachment';

/** What a job needs in order to be watched and stopped. It must change nothing once the signal has aborted. */
export interface Watch {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  onPreview: (preview: Preview) => void;
  /** Says that the job has gone on to another file. */
  onNext: (kind: LoadKind, name: string | undefined) => void;
}

export interface Load {
  kind: LoadKind;
  verb: 'Reading' | 'Analysing';
  /** Such as "the baseline before.json". */
  what: string;
  progress?: Progress;
  /** Set once a large trace has been scanned. */
  preview?: Preview;
  /** Starts again with the kernels alone. It is offered once the reading has proved to be a long one. */
  lighten?: () => void;
  cancel(): void;
}

/** Attachments add up, so only a new profile overtakes one. */
const OVERTAKES: Record<LoadKind, LoadKind[]> = {
  profile: ['profile', 'baseline', 'attachment'],
  baseline: ['baseline'],
  attachment: [],
};

const LONG_READING_MS = 3000;

const describe = (kind: LoadKind, name: string | undefined): string => `the ${kind}${name ? ` ${name}` : ''}`;

export class Loads {
  readonly running = new Set<Load>();
  /** Why the latest requests failed. */
  errors: string[] = [];
  /** Set if they failed because a profile did not fit. It reads the kernels alone. */
  lighten: (() => void) | undefined;
  readonly #onChange: () => void;
  #profileRead: Promise<void> | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get isReadingProfile(): boolean {
    return [...this.running].some(({ kind }) => kind === 'profile');
  }

  get preview(): Preview | undefined {
    return [...this.running].find(({ preview }) => preview)?.preview;
  }

  /** Tells whether the job succeeded. */
  async run(
    kind: LoadKind,
    name: string | undefined,
    job: (watch: Watch) => Promise<void>,
    lighten?: () => void,
  ): Promise<boolean> {
    const controller = new AbortController();
    const { signal } = controller;
    const load: Load = {
      kind,
      verb: 'Reading',
      what: describe(kind, name),
      cancel: () => {
        this.running.delete(load);
        controller.abort();
      },
    };
    const longFrom = performance.now() + LONG_READING_MS;
    const onProgress = (progress: Progress): void => {
      load.progress = progress;
      if (performance.now() > longFrom) load.lighten = lighten;
      m.redraw();
    };
    const onPreview = (preview: Preview): void => {
      [load.verb, load.preview, load.progress] = ['Analysing', preview, undefined];
      m.redraw();
    };
    const onNext: Watch['onNext'] = (...file) => {
      [load.verb, load.what, load.progress] = ['Reading', describe(...file), undefined];
      m.redraw();
    };
    this.cancel(OVERTAKES[kind]);
    // What is chosen while a profile is being read is meant for that profile, so it waits its turn.
    const turn = this.isReadingProfile ? this.#profileRead : undefined;
    this.running.add(load);
    [this.errors, this.lighten] = [[], undefined];
    m.redraw();
    const work = unlessAborted(async () => {
      if (turn) await turn;
      signal.throwIfAborted();
      await job({ signal, onProgress, onPreview, onNext });
    }, signal);
    if (kind === 'profile') this.#profileRead = work.catch(() => {});
    try {
      await work;
      return true;
    } catch (error) {
      if (!signal.aborted) this.errors.push(messageOf(error));
      const { code = '' } = (error ?? {}) as { code?: string };
      if (!signal.aborted && ['too-large', 'crashed'].includes(code)) this.lighten = lighten;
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
