import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const PAGES_PER_MIB = 16;
/** Far more than any case needs, and far less than one would take that was not stopped. */
const TIMEOUT_MS = 90_000;

/** V8's flag that makes WebAssembly run out of memory early. */
export const memoryCap = (mib) => `--wasm-max-mem-pages=${mib * PAGES_PER_MIB}`;

/** Runs a script of this folder with little memory and time, and returns what it printed. */
export async function runCapped(script, args, memoryMib) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const flags = [memoryCap(memoryMib), '--max-old-space-size=256'];
  return (await promisify(execFile)(process.execPath, [...flags, path, ...args], { timeout: TIMEOUT_MS }))
    .stdout;
}
