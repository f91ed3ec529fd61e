import { initializeCalculator } from '../engine/calculator-module.js';

await initializeCalculator(() => new URL('./warplens-calculator.wasm', import.meta.url));

export * from '../api/calculator.js';
