import { expose } from 'comlink';
import { initialize } from '../api/core.js';
import { Backend } from '../viewer/backend.js';

const backend = new Backend(initialize(new URL('./warplens.wasm', import.meta.url)));
expose(backend);
// In the extension, the page reaches us through a port that our frame hands over.
addEventListener('message', ({ data }: MessageEvent<unknown>) => {
  if (data instanceof MessagePort) expose(backend, data);
});
