import { initialize } from '../engine/full-module.js';
import { LocalEngine } from '../engine/local.js';
import { serve } from '../engine/worker-server.js';

const engine = initialize(new URL('./warplens.wasm', import.meta.url)).then(() => new LocalEngine());
// Here `self` is the Worker's scope, which the DOM's types take for a window.
serve(self as unknown as MessagePort, engine);
