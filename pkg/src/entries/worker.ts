import { initialize } from '../engine/full-module.js';
import { LocalEngine } from '../engine/local.js';
import { serve } from '../engine/worker-server.js';

// The DOM's types take the Worker's scope for a window.
const scope = self as unknown as MessagePort;

// SQLite's chunk imports this script, and Vite's development server then runs it again under another address.
// A second engine must not take over from the one that holds the profile.
if (!scope.onmessage) {
  const loading = initialize(new URL('./warplens.wasm', import.meta.url));
  serve(
    scope,
    loading.then(() => new LocalEngine()),
  );
}
