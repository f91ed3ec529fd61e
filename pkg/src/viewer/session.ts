import type { RunQuery } from '../engine/columns.js';
import type { Connect, Connection } from '../engine/connection.js';
import {
  answerTo,
  questionOf,
  requestOf,
  resultOf,
  type AnswerTo,
  type ArgumentsOf,
  type Caller,
  type QuestionName,
  type QuestionOf,
  type RequestName,
  type ResultOf,
  type Topic,
} from '../engine/protocol.js';
import { packRank, readRanks, type RankReader } from '../engine/ranks.js';
import { readPerfetto, unlessAborted } from '../engine/reading.js';
import { bytesOfText, filesOf, type NamedFile, type Progress, type Source } from '../engine/source.js';
import type { Attachment, Detail, Handle, LaunchRows, Outline, Preview, Summary } from '../model.js';
import type { Watch } from './loads.js';

/** Where a profile comes from. */
export type Input =
  | { files: Source; detail?: Detail }
  | { rows: LaunchRows }
  /** One that the engine holds already, as in a notebook. */
  | { profile: Handle }
  | { perfettoFile: Blob | undefined; runQuery: RunQuery; startNs: bigint };

/** What the host has added to the built-in sections and devices. */
export interface Knowledge {
  registryState: string | undefined;
  catalogues: readonly (string | Uint8Array)[];
}

const PRACTICE_ROUNDS = 60;

type OnProgress = (progress: Progress) => void;
type OnPreview = (preview: Preview) => void;
type BlobFile = NamedFile & { data: Blob };

/** A file without kernels is valid, but not worth giving up an open one for. Its warnings say why it has none. */
export function noKernelsError({ warnings }: Summary, name = 'The profile'): Error {
  return new Error([`${name} was not opened.`, ...warnings.map(({ message }) => message)].join(' '));
}

/** The views' side of one engine, and of the one profile that it holds. Closing it cancels any work. */
export class Session implements Caller {
  readonly #connect: Connect;
  readonly #connection: Connection;
  readonly #ending = new AbortController();
  /** Those that read the ranks of a run. */
  readonly #helpers: Session[] = [];
  #hasWork = false;
  #sharesCores = false;
  #registry: Handle | undefined;
  #profile: Handle | undefined;
  /** It holds for the baseline too, so that like is compared with like. */
  #detail: Detail | undefined;

  constructor(connect: Connect) {
    this.#connect = connect;
    this.#connection = connect();
    this.#connection.failure?.catch((error: Error) => this.#end(error));
  }

  /** By `close`, or by a failure. */
  get hasEnded(): boolean {
    return this.#ending.signal.aborted;
  }

  get isClosed(): boolean {
    return (this.#ending.signal.reason as Error | undefined)?.name === 'AbortError';
  }

  async open(
    input: Input,
    knowledge: Knowledge,
    onProgress: OnProgress,
    onPreview?: OnPreview,
  ): Promise<void> {
    this.#hasWork = true;
    await this.#learn(knowledge);
    const registry = this.#registry;
    if ('profile' in input) {
      this.#profile = input.profile;
    } else if ('rows' in input) {
      this.#profile = await this.call('reading', 'openRows', { rows: input.rows, registry });
    } else if ('files' in input) {
      this.#detail = input.detail;
      const files = filesOf(input.files);
      const source = files.length > 1 ? await this.#readRanks(files, knowledge, onProgress) : input.files;
      this.#profile = await this.#read(source, onProgress, onPreview);
    } else {
      // The file may be in a format that only Perfetto reads.
      const { perfettoFile, runQuery } = input;
      const fromFile = perfettoFile && (await this.#read(perfettoFile, onProgress).catch(() => undefined));
      this.#profile = await readPerfetto(this, runQuery, { fromFile, registry });
    }
  }

  /**
   * Reads a small trace over and over until there is real work. A browser optimises only code that has run for a while,
   * and never in the middle of a call, so without this a large trace is mostly analysed by the slow version.
   */
  async practise(trace: Blob): Promise<void> {
    for (let round = 0; round < PRACTICE_ROUNDS && !this.#hasWork; round++) {
      const profile = await this.#read(trace);
      await this.call('profiles', 'ask', {
        profile,
        question: questionOf('overview', { terminology: undefined }),
      });
      await this.call('objects', 'free', { handle: profile });
    }
  }

  /** Puts a question to the open profile. */
  async ask<N extends QuestionName>(name: N, args: QuestionOf<N>): Promise<AnswerTo<N>> {
    const question = questionOf(name, args);
    return answerTo(name, await this.call('profiles', 'ask', { ...this.#own, question }));
  }

  outline(): Promise<Outline> {
    return this.call('profiles', 'outline', this.#own);
  }

  async attach(files: Source, watch: Watch): Promise<Attachment> {
    return this.call('profiles', 'attach', { ...this.#own, other: await this.#readOther(files, watch) });
  }

  /** Reads a profile for `setBaseline`. */
  readBaseline(files: Source, watch: Watch): Promise<Handle> {
    return this.#readOther(files, watch, async (profile) => {
      const { summary } = await this.call('profiles', 'outline', { profile });
      if (summary.kernelCount === 0) throw noKernelsError(summary, 'The baseline');
    });
  }

  /** Without one, the baseline is removed. */
  async setBaseline(baseline: Handle | undefined): Promise<void> {
    await this.call('profiles', 'setBaseline', { ...this.#own, baseline });
  }

  async call<T extends Topic, N extends RequestName<T>>(
    topic: T,
    name: N,
    args: ArgumentsOf<T, N>,
  ): Promise<ResultOf<T, N>> {
    const response = await this.#unlessEnded(() => this.#connection.send(requestOf(topic, name, args)));
    return resultOf(response, topic, name);
  }

  close(): void {
    this.#end(new DOMException('The profile was closed.', 'AbortError'));
  }

  get #own(): { profile: Handle } {
    if (this.#profile === undefined) throw new Error('No profile is open.');
    return { profile: this.#profile };
  }

  async #learn({ catalogues, registryState: state }: Knowledge): Promise<void> {
    for (const file of catalogues) await this.call('catalogues', 'load', { file: bytesOfText(file) });
    if (state !== undefined) this.#registry = await this.call('profiles', 'restoreRegistry', { state });
  }

  #read(files: Source, onProgress?: OnProgress, onPreview?: OnPreview): Promise<Handle> {
    return this.#unlessEnded(() =>
      this.#connection.readFiles(files, {
        registry: this.#registry,
        detail: this.#detail,
        sharesCores: this.#sharesCores,
        onProgress,
        onPreview,
      }),
    );
  }

  /** This engine must live on, so a reading that was cancelled runs to its end and is then thrown away. */
  async #readOther(
    files: Source,
    { signal, onProgress }: Watch,
    check?: (handle: Handle) => Promise<void>,
  ): Promise<Handle> {
    const handle = await this.#read(files, onProgress);
    try {
      await check?.(handle);
      signal.throwIfAborted();
      return handle;
    } catch (error) {
      await this.call('objects', 'free', { handle });
      throw error;
    }
  }

  async #readRanks(files: NamedFile[], { catalogues }: Knowledge, onProgress: OnProgress): Promise<Source> {
    // A file may be read twice, which a stream cannot be.
    const asBlob = async ({ name, data }: NamedFile): Promise<BlobFile> => {
      const blob = data instanceof Blob ? data : await new Response(data as BodyInit).blob();
      return { name, data: blob, size: blob.size };
    };
    const start = (): RankReader<BlobFile> => {
      const helper = new Session(this.#connect);
      this.#helpers.push(helper);
      helper.#detail = this.#detail;
      helper.#sharesCores = true;
      const ready = helper.#learn({ catalogues, registryState: undefined });
      return {
        async read({ name, data }, tell) {
          await ready;
          return packRank(helper, (bytes) => {
            const part = data.slice(0, bytes);
            return helper.#read(name === undefined ? part : { name, data: part }, bytes ? undefined : tell);
          });
        },
        close: () => helper.close(),
      };
    };
    const blobs = await this.#unlessEnded(() => Promise.all(files.map(asBlob)));
    return readRanks(blobs, { cores: navigator.hardwareConcurrency, start, onProgress });
  }

  #end(reason: Error): void {
    if (this.hasEnded) return;
    for (const helper of this.#helpers.splice(0)) helper.#end(reason);
    this.#ending.abort(reason);
    this.#connection.close();
  }

  /** A connection that has ended never answers. */
  #unlessEnded<T>(work: () => Promise<T>): Promise<T> {
    return unlessAborted(work, this.#ending.signal);
  }
}
