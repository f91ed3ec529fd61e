// A chunk of its own with the engine's WebAssembly inside, so that no host has a second file to find.
import initSqlJs from 'sql.js/dist/sql-wasm-browser.js';
import wasm from 'sql.js/dist/sql-wasm-browser.wasm';

// Despite its name, this build runs in Node too when it is given its bytes.
/** @internal Each call would return the same instance. */
export const loadEngine = () => initSqlJs({ wasmBinary: wasm.buffer });
