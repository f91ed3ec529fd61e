export { initialize, type WasmSource } from '../engine/full-module.js';
export * from '../api/index.js';
