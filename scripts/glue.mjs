// Adds to the glue that wasm-bindgen generates, whose compiled module and instance are private.
//
// After a crash, the glue makes a new instance synchronously. On a page's main thread, Chromium allows that
// only for modules of up to 8 MiB. So the glue gets a way to have the next instance ready beforehand.
// It also gives out its compiled module, from which helper threads make their instances.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const RESTART = 'wasmInstance = new WebAssembly.Instance(';
const ADDITIONS = `
export const compiledModule = () => wasmModule;
let spare;
export async function prepareSpare() {
    spare = await WebAssembly.instantiate(wasmModule, __wbg_get_imports());
}
function takeSpare() {
    const taken = spare;
    spare = undefined;
    // Without a spare, the next restart tries the synchronous way.
    if (taken) prepareSpare().catch(() => {});
    return taken;
}
`;
const TYPES = `
export function compiledModule(): WebAssembly.Module;
export function prepareSpare(): Promise<void>;
`;

/** `files` has the paths of the glue and its types, by file extension. */
export function extendGlue(files) {
  const glue = readFileSync(files.js, 'utf8');
  if (!glue.includes(RESTART)) throw new Error('wasm-bindgen now restarts an instance in another way.');
  writeFileSync(
    files.js,
    glue.replace(RESTART, 'wasmInstance = takeSpare() ?? new WebAssembly.Instance(') + ADDITIONS,
  );
  appendFileSync(files['d.ts'], TYPES);
  return files;
}
