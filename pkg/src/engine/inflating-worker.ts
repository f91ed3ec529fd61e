// A browser's helper thread for inflating. The Worker that reads the file starts it, and it ends with that Worker.
//
// It uses our module, because a `DecompressionStream` cannot be stopped within a step that holds too much.
import { compiledModule, initializeNow } from './full-module.js';
import { MOST_BYTES_OF_A_STEP, type Inflater, type Reply } from './inflating.js';
import { LocalEngine } from './local.js';

/** The helper runs the Worker's own script under this name, so a host has no further file to serve. */
export const INFLATER_NAME = 'warplens-inflater';

export const workerInflater: Inflater = {
  leastBytes: 16 << 20,
  start(onReply) {
    const helper = new Worker(location.href, { type: 'module', name: INFLATER_NAME });
    helper.onmessage = ({ data }: MessageEvent<Reply>) => onReply(data);
    helper.onerror = (event) => {
      // Otherwise it would reach the page as a failure of the Worker that reads.
      event.preventDefault();
      onReply(null);
    };
    helper.postMessage(compiledModule());
    return { send: (step) => helper.postMessage(step, [step.buffer]), stop: () => helper.terminate() };
  },
};

/** The helper's side. Nothing in it awaits, because the other side would not hear of a rejected promise. */
export function serveInflating(scope: MessagePort): void {
  scope.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    initializeNow(module);
    const engine = new LocalEngine();
    const inflater = engine.call('reading', 'beginInflating', {});
    scope.onmessage = ({ data: bytes }: MessageEvent<Uint8Array>) => {
      const reply = engine.call('reading', 'inflate', { inflater, bytes, mostBytes: MOST_BYTES_OF_A_STEP });
      scope.postMessage(reply, reply?.pieces.map(({ buffer }) => buffer) ?? []);
    };
  };
}
