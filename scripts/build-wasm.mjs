// Builds the Rust core into pkg/generated: core.js, core.d.ts and core_bg.wasm.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ROOT, run, runAsCommand } from './process.mjs';
import { WASM_TARGET, cargo } from './toolchain.mjs';

const GENERATED = join(ROOT, 'pkg/generated');
// What rustc emits. Named here because stripping a module removes its own list.
const FEATURES = ['bulk-memory', 'multivalue', 'nontrapping-float-to-int', 'reference-types', 'simd'];
const WASM_OPT_FLAGS = ['-O1'];

/** With WARPLENS_FAST=1 the module is built for development: quickly, and without wasm-opt. */
export function buildWasm() {
  const isQuick = process.env.WARPLENS_FAST === '1';
  const compiled = compile(isQuick ? 'quick' : 'release');
  const staging = join(dirname(compiled), 'bindgen');
  cargo(['run', '--package', 'warplens-bindgen', '--', compiled, staging]);
  const module = join(staging, 'core_bg.wasm');
  publish(isQuick ? module : optimised(module), 'core_bg.wasm');
  publish(join(staging, 'core.js'), 'core.js');
  publish(join(staging, 'core.d.ts'), 'core.d.ts');
}

/** Returns the module's path as cargo reports it, since users can move the target folder. */
function compile(profile) {
  // Cargo leaves out link-time optimisation if it also builds the rlib.
  const library = ['--lib', '--crate-type', 'cdylib', '--profile', profile, '--target', WASM_TARGET];
  const messages = cargo(['rustc', ...library, '--message-format=json-render-diagnostics'], {
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  });
  return messages
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).filenames ?? [])
    .findLast((path) => path.endsWith('.wasm'));
}

/** Returns the path of an optimised copy of `module`, reusing the last one if nothing has changed. */
function optimised(module) {
  const wasmOpt = createRequire(import.meta.url).resolve('binaryen/bin/wasm-opt');
  const output = `${module}.opt`;
  const stamp = `${output}.sha256`;
  const inputs = [readFileSync(module), readFileSync(wasmOpt), WASM_OPT_FLAGS.join(' ')];
  const digest = inputs.reduce((hash, input) => hash.update(input), createHash('sha256')).digest('hex');
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return output;

  console.error('Running wasm-opt (WARPLENS_FAST=1 skips it)');
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  rmSync(stamp, { force: true });
  run(process.execPath, [wasmOpt, ...features, ...WASM_OPT_FLAGS, module, '--output', output]);
  writeFileSync(stamp, digest);
  return output;
}

/** Leaves an unchanged file alone, so that watchers do not reload. */
function publish(source, name) {
  const bytes = readFileSync(source);
  const destination = join(GENERATED, name);
  if (existsSync(destination) && bytes.equals(readFileSync(destination))) return;
  mkdirSync(GENERATED, { recursive: true });
  writeFileSync(destination, bytes);
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  await runAsCommand(buildWasm);
}
