import { initialize } from '../api/core.js';

await initialize(new URL('./warplens.wasm', import.meta.url));

export * from '../api/index.js';
