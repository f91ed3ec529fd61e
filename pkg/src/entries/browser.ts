import { initialize } from '../engine/full-module.js';

await initialize(new URL('./warplens.wasm', import.meta.url));

export * from '../api/index.js';
