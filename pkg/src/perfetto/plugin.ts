import { SectionRegistry, type TerminologyInput } from '../api/registry.js';
import type { AnalysisProvider } from '../viewer/analyses.js';
import type { Connect } from '../engine/connection.js';
import type { Trace } from './host.js';
import type { RenderingProvider } from './provider.js';
import { KernelsTab, PLUGIN_ID } from './tab.js';

/** What other code can add. The names are those of Perfetto's own compute plugin. */
export interface Registrations {
  getSectionRegistry(): SectionRegistry;
  getContext(): { terminologyRegistry: { register(id: string, terminology: TerminologyInput): void } };
  /** The last one registered is used. */
  registerAnalysisProvider(provider: AnalysisProvider | RenderingProvider): void;
}

/** @internal */
export interface KernelsPlugin {
  readonly id: string;
  readonly description: string;
  /** The same as on each trace's instance, and there before any trace is. */
  readonly registrations: Registrations;
  new (): Registrations & { onTraceLoad(trace: unknown): Promise<void> };
}

/** @internal The core must be initialised before a trace loads. */
export function createPlugin(connect: Connect): KernelsPlugin & { attach(trace: Trace): void } {
  const tabs = new Map<Trace, KernelsTab>();
  let registry: SectionRegistry | undefined;
  let provider: AnalysisProvider | RenderingProvider | undefined;
  let reloadTimer: ReturnType<typeof setTimeout> | undefined;

  // An uncaught rejection would open the host's crash dialog.
  const analyse = (tab: KernelsTab): void =>
    void tab.analyse().catch((error) => console.error('warplens:', error));

  function sharedRegistry(): SectionRegistry {
    if (!registry) {
      registry = SectionRegistry.builtin();
      registry.onChange(() => {
        clearTimeout(reloadTimer);
        if (tabs.size > 0) reloadTimer = setTimeout(() => tabs.forEach(analyse));
      });
    }
    return registry;
  }

  return class Plugin implements Registrations {
    static readonly id = PLUGIN_ID;
    static readonly description = 'Shows which GPU kernels cost the time, and what limits each.';
    static readonly registrations: Registrations = new this();

    /** For a trace that has finished loading. */
    static attach(trace: Trace): void {
      try {
        const tab = new KernelsTab(trace, connect, sharedRegistry());
        tab.setProvider(provider);
        tabs.set(trace, tab);
        trace.trash.defer(() => {
          tabs.delete(trace);
          tab.close();
        });
        analyse(tab);
      } catch (error) {
        console.error('warplens:', error);
      }
    }

    /** The host waits for this, and gives up the trace if it throws. */
    onTraceLoad(trace: unknown): Promise<void> {
      (trace as Partial<Trace>).onTraceReady?.addListener(() => Plugin.attach(trace as Trace));
      return Promise.resolve();
    }

    getSectionRegistry(): SectionRegistry {
      return sharedRegistry();
    }

    getContext(): ReturnType<Registrations['getContext']> {
      return {
        terminologyRegistry: { register: (id, terms) => sharedRegistry().registerTerminology(id, terms) },
      };
    }

    registerAnalysisProvider(latest: AnalysisProvider | RenderingProvider): void {
      provider = latest;
      for (const tab of tabs.values()) tab.setProvider(latest);
    }
  };
}
