import { workerConnection } from '../engine/worker-connection.js';
import type { ViewerOptions } from '../viewer/options.js';
import { Viewer } from '../viewer/viewer.js';

export type { AnalysisProvider, AnalysisRequest } from '../viewer/analyses.js';
export { droppedFiles, pickFiles } from '../viewer/files.js';
export type { Theme, ViewerOptions } from '../viewer/options.js';
export type { Part, Place, Tab } from '../viewer/place.js';
export type { AttachedFiles, ViewerFile } from '../viewer/sources.js';
export type { Viewer, ViewerState } from '../viewer/viewer.js';
export { mountMenu } from '../viewer/views/menu.js';

/** Draws the views into `element`, which should have a height. Profiles are read and kept in a Worker. */
export function mountViewer(element: HTMLElement, options: ViewerOptions = {}): Viewer {
  // Bundlers look for exactly this expression.
  const connect = () =>
    workerConnection(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }));
  const viewer = new Viewer(connect, options);
  viewer.mount(element);
  return viewer;
}
