import type { Registrations } from '../perfetto/plugin.js';
import { sideload } from '../perfetto/sideload.js';
import { workerConnection } from '../engine/worker-connection.js';

export type { Registrations } from '../perfetto/plugin.js';
export type { AnalysisCache, AnalysisResult, RenderingProvider } from '../perfetto/provider.js';
export type { AnalysisProvider, AnalysisRequest } from '../viewer/analyses.js';

/** Adds the plugin to the Perfetto UI that runs in this page. It must be served from that UI's origin. */
export function installPlugin(): Promise<Registrations> {
  const connect = () =>
    workerConnection(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }));
  return sideload(new URL('./warplens.wasm', import.meta.url), connect);
}
