import type { CostlyLine, SourceChoice } from '../model.js';

/** What the user has chosen in the Source view. */
export class SourceState {
  choice: SourceChoice = {};
  /** The line whose instructions are shown. `null` stands for those without a line, and unset for the costliest line. */
  line: number | null | undefined;
  /** Whether the view has yet to scroll to that line. */
  mustScroll = true;
  /** The first line of each fold that the user has opened. */
  readonly unfolded = new Set<number>();
  #launch: number | undefined;

  /** Another launch starts at its own costliest line. */
  showLaunch(launch: number): void {
    if (this.#launch !== undefined && this.#launch !== launch) this.choose({ file: undefined });
    this.#launch = launch;
  }

  choose(changes: SourceChoice, line?: number): void {
    this.choice = { ...this.choice, ...changes };
    this.line = line;
    this.mustScroll = true;
    this.unfolded.clear();
  }

  jumpTo({ file, line, measure }: CostlyLine, launch = this.#launch): void {
    this.#launch = launch;
    this.choose({ file, measure }, line);
  }
}
