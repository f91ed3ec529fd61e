import { initialize } from '../engine/full-module.js';
import { INFLATER_NAME, serveInflating, workerInflater } from '../engine/inflating-worker.js';
import { LocalEngine } from '../engine/local.js';
import { useInflater } from '../engine/reading.js';
import { serve } from '../engine/worker-server.js';

// The DOM's types take the Worker's scope for a window.
const scope = self as unknown as MessagePort;

if (self.name === INFLATER_NAME) {
  serveInflating(scope);
} else if (!scope.onmessage) {
  // SQLite's chunk imports this script, and Vite's development server then runs it again under another address.
  // A second engine must not take over from the one that holds the profile.
  const loading = initialize(new URL('./warplens.wasm', import.meta.url));
  if (navigator.hardwareConcurrency > 1) useInflater(workerInflater);
  serve(
    scope,
    loading.then(() => new LocalEngine()),
  );
}
