import { readFile } from 'node:fs/promises';
import { initialize } from '../engine/full-module.js';

await initialize(readFile(new URL('./warplens.wasm', import.meta.url)));

export * from '../api/index.js';
