export { initialize, type WasmSource } from '../api/core.js';
export * from '../api/index.js';
