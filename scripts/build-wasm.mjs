// Builds the Rust core into pkg/generated: core.js, core.d.ts and core_bg.wasm.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { positionsBySimilarity } from './function-order.mjs';
import { ROOT, run, runAsCommand } from './process.mjs';
import { WASM_TARGET, cargo } from './toolchain.mjs';
import { functionBodies, withFunctionNames } from './wasm-sections.mjs';

const GENERATED = join(ROOT, 'pkg/generated');
// Inline the smallest helpers, but no function with a stack frame: what results compresses 5% better.
const LLVM_FLAGS = ['-Cllvm-args=-inline-threshold=15', '-Cllvm-args=-inline-max-stacksize=0'];
// What rustc emits. Named here because stripping a module removes its own list.
const FEATURES = ['bulk-memory', 'multivalue', 'nontrapping-float-to-int', 'reference-types', 'simd'];
// Higher levels, and inlining, give fewer bytes that compress to more.
const WASM_OPT_FLAGS = ['--no-inline=*', '-O1'];

/** `optimise` runs wasm-opt, the slow step. It is on unless WARPLENS_FAST=1. */
export function buildWasm({ optimise = process.env.WARPLENS_FAST !== '1' } = {}) {
  const module = namedModule();
  const staging = dirname(module);
  publish(optimise ? optimised(module) : module, 'core_bg.wasm');
  publish(join(staging, 'core.js'), 'core.js');
  publish(join(staging, 'core.d.ts'), 'core.d.ts');
}

/** Builds the module as it is before wasm-opt, with the glue beside it, and returns its path. */
export function namedModule() {
  const compiled = compile();
  const staging = join(dirname(compiled), 'bindgen');
  cargo(['run', '--package', 'warplens-bindgen', '--', compiled, staging]);
  return join(staging, 'core_bg.wasm');
}

/** Returns the module's path as cargo reports it, since users can move the target folder. */
function compile() {
  // Cargo leaves out link-time optimisation if it also builds the rlib.
  const library = ['--lib', '--crate-type', 'cdylib', '--profile', 'wasm', '--target', WASM_TARGET];
  const messages = cargo(
    ['rustc', ...library, '--message-format=json-render-diagnostics', '--', ...LLVM_FLAGS],
    { stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: Infinity },
  );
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
  const rewrite = (input, flags) =>
    run(process.execPath, [wasmOpt, ...features, ...flags, input, '--output', output]);
  rmSync(stamp, { force: true });
  rewrite(module, WASM_OPT_FLAGS);
  writeFileSync(output, namedByPosition(readFileSync(output)));
  rewrite(output, ['--reorder-functions-by-name']);
  writeFileSync(stamp, digest);
  return output;
}

/** Sorting by name is the one way to make wasm-opt put functions in an order of ours. */
function namedByPosition(module) {
  const positions = positionsBySimilarity(functionBodies(module));
  return withFunctionNames(
    module,
    positions.map((position) => String(position).padStart(6, '0')),
  );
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
