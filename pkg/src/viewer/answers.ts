import type { AnswerTo, QuestionName, QuestionOf } from '../engine/protocol.js';
import type { Context } from './context.js';

/** Lets a view ask as it draws. Only the tab in sight draws, so the others cost nothing. */
export class Answers {
  readonly #workspace: Context;
  readonly #slots = new Map<string, { question?: string; answer?: unknown }>();

  constructor(workspace: Context) {
    this.#workspace = workspace;
  }

  /**
   * Gives the latest answer, and asks again if the question has changed. The earlier answer stays until then, so that
   * nothing flickers. Two views that ask the same kind of question at once each name their own `slot`.
   */
  get<N extends QuestionName>(name: N, args: QuestionOf<N>, slot = ''): AnswerTo<N> | undefined {
    const question = JSON.stringify(args);
    const kept = this.#slots.get(name + slot) ?? {};
    this.#slots.set(name + slot, kept);
    if (kept.question !== question) {
      kept.question = question;
      void this.#workspace.attempt(async () => {
        let answer;
        try {
          answer = await this.#workspace.session.ask(name, args);
        } finally {
          if (kept.question === question) kept.answer = answer;
        }
      });
    }
    return kept.answer as AnswerTo<N> | undefined;
  }

  /** For when the profile has changed under the same questions. */
  expire(): void {
    for (const kept of this.#slots.values()) kept.question = undefined;
  }
}
