import m from 'mithril';
import { messageOf } from '../engine/errors.js';
import type { Finding, Launch, SectionView } from '../model.js';

export interface AnalysisRequest {
  launch: Launch;
  /** The one section asked about, or all of them for the whole kernel. */
  sections: SectionView[];
  /** What the built-in rules found in those sections. */
  findings: Finding[];
  /** The `analysisPrompt` of those sections. */
  prompt: string;
}

/** Explains a kernel's numbers. It is called only when the user asks, and its answer is shown as plain text. */
export interface AnalysisProvider {
  name: string;
  analyze(request: AnalysisRequest): string | Promise<string>;
}

export type Analysis = { state: 'running' } | { state: 'done' | 'failed'; text: string };

/** The providers' answers for one profile. */
export class Analyses {
  readonly #byKey = new Map<string, Analysis>();

  get(provider: AnalysisProvider, request: AnalysisRequest): Analysis | undefined {
    return this.#byKey.get(keyOf(provider, request));
  }

  async run(provider: AnalysisProvider, request: AnalysisRequest): Promise<void> {
    const key = keyOf(provider, request);
    this.#byKey.set(key, { state: 'running' });
    try {
      this.#byKey.set(key, { state: 'done', text: String(await provider.analyze(request)) });
    } catch (error) {
      this.#byKey.set(key, { state: 'failed', text: messageOf(error) });
    }
    m.redraw();
  }

  clear(): void {
    this.#byKey.clear();
  }
}

function keyOf(provider: AnalysisProvider, { launch, sections }: AnalysisRequest): string {
  return JSON.stringify([provider.name, launch.index, sections.map((section) => section.id)]);
}
