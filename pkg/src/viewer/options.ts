import type m from 'mithril';
import type { SectionRegistry } from '../api/registry.js';
import type { Launch, SectionView } from '../model.js';
import type { AnalysisProvider } from './analyses.js';

/** `auto` follows the system. */
export type Theme = 'light' | 'dark' | 'auto';

/** @internal What a host draws under the kernel's sentence (no section given) and under each section. */
export type Extras = (launch: Launch, section?: SectionView) => m.Children;

export interface ViewerOptions {
  theme?: Theme;
  /** Default: the built-in sections. */
  registry?: SectionRegistry;
  /** Files for `loadCatalogue`, as the Worker has a catalogue of its own. */
  catalogues?: readonly (string | Uint8Array)[];
  /** The address of your calculator for a `query` of `mountCalculator`. With it, a kernel's details link there. */
  calculatorLink?: (query: URLSearchParams) => string;
  analysisProvider?: AnalysisProvider;
  /** Called when the user picks a launch in the table. */
  onPickLaunch?: (launch: Launch) => void;
  /** Called when `state()` may have changed. */
  onChange?: () => void;
  /** With it, findings and gaps offer to show their time on your timeline. The clock is that of `launch.startNs`. */
  onShowRange?: (rangeNs: [number, number]) => void;
  /** @internal */
  extras?: Extras;
}
