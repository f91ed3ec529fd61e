// Counts the bytes of a reading, and pauses it now and then so that progress is told and an abort can arrive.
import type { NamedFile, Progress } from './source.js';

const TURN_MS = 80;

export const nextTurn = (): Promise<void> => new Promise((resume) => setTimeout(resume));

export class ProgressCounter {
  readonly #totalBytes: number | null;
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  readonly #signal: AbortSignal | undefined;
  #earlierFilesBytes = 0;
  #fileBytes = 0;
  #turnEnd = 0;

  constructor(files: NamedFile[], onProgress?: (progress: Progress) => void, signal?: AbortSignal) {
    this.#totalBytes = files.every((file) => file.size !== undefined)
      ? files.reduce((sum, file) => sum + (file.size ?? 0), 0)
      : null;
    this.#onProgress = onProgress;
    this.#signal = signal;
  }

  /** Gives a counter for one pass through the current file. If a helper makes a second pass, the furthest counts. */
  beginPass(): (bytes: number) => Promise<void> {
    let position = 0;
    return async (bytes) => {
      position += bytes;
      this.#fileBytes = Math.max(this.#fileBytes, position);
      if (performance.now() > this.#turnEnd) {
        this.tell();
        if (this.#signal) await nextTurn();
        this.#turnEnd = performance.now() + TURN_MS;
      }
      this.#signal?.throwIfAborted();
    };
  }

  /** The rest of a file may not have been needed. */
  endFile({ size }: NamedFile): void {
    this.#earlierFilesBytes += Math.max(this.#fileBytes, size ?? 0);
    this.#fileBytes = 0;
  }

  tell(): void {
    this.#onProgress?.({
      loadedBytes: this.#earlierFilesBytes + this.#fileBytes,
      totalBytes: this.#totalBytes,
    });
  }
}
