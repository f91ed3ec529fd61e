import { readFileSync } from 'node:fs';
import { initializeCalculatorNow } from '../engine/calculator-module.js';

initializeCalculatorNow(() => readFileSync(new URL('./warplens-calculator.wasm', import.meta.url)));

export * from '../api/calculator.js';
