// Builds the two WebAssembly modules into pkg/generated: NAME.wasm, with its glue in NAME.js and NAME.d.ts.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { extendGlue } from './glue.mjs';
import { ROOT, run, runAsCommand } from './process.mjs';
import { WASM_TARGET, cargo } from './toolchain.mjs';

const GENERATED = join(ROOT, 'pkg/generated');
// What rustc emits. Named here because stripping a module removes its own list.
const FEATURES = ['bulk-memory', 'multivalue', 'nontrapping-float-to-int', 'reference-types', 'simd'];

const FULL = { profile: 'release', features: ['--features', 'wasm'], wasmOpt: ['-O1'] };
const CALCULATOR = {
  profile: 'small',
  features: ['--no-default-features', '--features', 'wasm'],
  // Inlining and the two skipped passes give fewer bytes that compress to more. The second round works on simplified control flow.
  wasmOpt: [
    '--no-inline=*',
    '--skip-pass=merge-similar-functions',
    '--skip-pass=local-cse',
    '-Oz',
    '--flatten',
    '--rereloop',
    '-Oz',
    '--gufa',
    '-Oz',
    '--zero-filled-memory',
    '--strip-producers',
    '--strip-target-features',
  ],
};

export function buildWasm() {
  if (process.env.WARPLENS_FAST === '1') {
    // For development: one quick build, without wasm-opt, stands in for both modules.
    const quick = extendGlue(build({ ...FULL, profile: 'quick', wasmOpt: undefined }));
    publish(quick, 'core');
    publish(quick, 'calculator');
    return;
  }
  publish(extendGlue(build(FULL)), 'core');
  publish(build(CALCULATOR), 'calculator');
}

/** Returns the paths of the module and its glue, by file extension. */
function build({ profile, features, wasmOpt }) {
  const compiled = compile(profile, features);
  const staging = join(dirname(compiled), 'bindgen');
  cargo(['run', '--package', 'warplens-bindgen', '--', compiled, staging]);
  const module = join(staging, 'core_bg.wasm');
  return {
    wasm: wasmOpt ? optimised(module, wasmOpt) : module,
    js: join(staging, 'core.js'),
    'd.ts': join(staging, 'core.d.ts'),
  };
}

/** Returns the module's path as cargo reports it, since users can move the target folder. */
function compile(profile, features) {
  // Cargo leaves out link-time optimisation if it also builds the rlib.
  const library = [
    '--lib',
    '--crate-type',
    'cdylib',
    '--profile',
    profile,
    '--target',
    WASM_TARGET,
    ...features,
  ];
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
function optimised(module, passes) {
  const wasmOpt = createRequire(import.meta.url).resolve('binaryen/bin/wasm-opt');
  const output = `${module}.opt`;
  const stamp = `${output}.sha256`;
  const inputs = [readFileSync(module), readFileSync(wasmOpt), passes.join(' ')];
  const digest = inputs.reduce((hash, input) => hash.update(input), createHash('sha256')).digest('hex');
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return output;

  console.error('Running wasm-opt (WARPLENS_FAST=1 skips it)');
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  rmSync(stamp, { force: true });
  run(process.execPath, [wasmOpt, ...features, ...passes, module, '--output', output]);
  writeFileSync(stamp, digest);
  return output;
}

/** Leaves an unchanged file alone, so that watchers do not reload. */
function publish(files, name) {
  mkdirSync(GENERATED, { recursive: true });
  for (const [extension, source] of Object.entries(files)) {
    const bytes = readFileSync(source);
    const destination = join(GENERATED, `${name}.${extension}`);
    if (!existsSync(destination) || !bytes.equals(readFileSync(destination)))
      writeFileSync(destination, bytes);
  }
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  await runAsCommand(buildWasm);
}
