import { readFile } from 'node:fs/promises';
import { initializeCalculator } from '../engine/calculator-module.js';

await initializeCalculator(() => readFile(new URL('./warplens-calculator.wasm', import.meta.url)));

export * from '../api/calculator.js';
