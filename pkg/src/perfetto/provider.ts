// Analysis providers written for Perfetto's own compute plugin, which draw their own answers.
import type m from 'mithril';
import type { Launch, SectionView } from '../model.js';
import type { Extras } from '../viewer/options.js';
import type { Engine } from './host.js';

export interface AnalysisResult {
  sectionName: string;
  analysis: string;
  success: boolean;
  error?: string;
  providerName?: string;
}

export interface AnalysisCache {
  getKernelAnalysis(sliceId: number): AnalysisResult | undefined;
  setKernelAnalysis(sliceId: number, result: AnalysisResult): void;
  getSectionAnalysis(sliceId: number, sectionName: string): AnalysisResult | undefined;
  setSectionAnalysis(sliceId: number, sectionName: string, result: AnalysisResult): void;
}

interface Context {
  sliceId: number;
  analysisCache: AnalysisCache;
}

/** Each function returns Mithril children. */
export interface RenderingProvider {
  renderAnalysisTab(context: Context & { engine: unknown }): unknown;
  renderSectionAnalysis(context: Context & { section: SectionView; kernelData: Launch }): unknown;
}

/** @internal */
export function extrasOf(provider: RenderingProvider, engine: Engine): Extras {
  const results = new Map<string, AnalysisResult>();
  const analysisCache: AnalysisCache = {
    getKernelAnalysis: (sliceId) => results.get(`${sliceId}`),
    setKernelAnalysis: (sliceId, result) => results.set(`${sliceId}`, result),
    getSectionAnalysis: (sliceId, name) => results.get(`${sliceId}/${name}`),
    setSectionAnalysis: (sliceId, name, result) => results.set(`${sliceId}/${name}`, result),
  };
  return (launch, section) => {
    if (launch.sliceId === null) return undefined;
    const context = { sliceId: launch.sliceId, analysisCache };
    try {
      return (
        section
          ? provider.renderSectionAnalysis({ ...context, section, kernelData: launch })
          : provider.renderAnalysisTab({ ...context, engine })
      ) as m.Children;
    } catch (error) {
      return `The analysis provider failed: ${String(error)}`;
    }
  };
}
