import { readFileSync } from 'node:fs';
import { initializeNow } from '../engine/full-module.js';

initializeNow(readFileSync(new URL('./warplens.wasm', import.meta.url)));

export * from '../api/index.js';
