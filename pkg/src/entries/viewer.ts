import { workerConnection } from '../viewer/connection.js';
import { Viewer, type ViewerOptions } from '../viewer/viewer.js';

export type { AnalysisProvider, AnalysisRequest } from '../viewer/analyses.js';
export type { Theme, Viewer, ViewerOptions } from '../viewer/viewer.js';

/** Draws the views into `element`, which should have a height. Profiles are read and kept in a Worker. */
export function mountViewer(element: HTMLElement, options: ViewerOptions = {}): Viewer {
  // Bundlers look for exactly this expression.
  const connect = () =>
    workerConnection(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }));
  const viewer = new Viewer(connect, options);
  viewer.mount(element);
  return viewer;
}
