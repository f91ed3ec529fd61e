// Builds everything that is shipped into pkg/dist.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { format, resolveConfig } from 'prettier';
import { build } from 'rolldown';
import { buildWasm } from './build-wasm.mjs';
import { ROOT, run, runAsCommand } from './process.mjs';

const DIST = join(ROOT, 'pkg/dist');
const WASM = join(ROOT, 'pkg/generated/core.wasm');
const CALCULATOR_WASM = join(ROOT, 'pkg/generated/calculator.wasm');
const entry = (name) => join(ROOT, 'pkg/src/entries', `${name}.ts`);

/** SQLite's glue can fetch its module from beside itself. We hand it the bytes, and a user's bundler must not look for that file. */
const sqliteWithoutUrl = {
  name: 'sqlite-without-url',
  transform: {
    filter: { id: /wa-sqlite-async\.mjs$/ },
    handler: (code) => code.replaceAll('import.meta.url', '""'),
  },
};

/** `inputs` maps output names to source files. */
function bundle(folder, inputs, { define, ...output } = {}) {
  return build({
    input: inputs,
    external: /^node:/,
    plugins: [sqliteWithoutUrl],
    moduleTypes: { '.css': 'text', '.wasm': 'binary' },
    tsconfig: join(ROOT, 'tsconfig.json'),
    transform: { target: 'es2022', define },
    output: { dir: folder, chunkFileNames: 'shared-[name].js', ...output },
  });
}

/** Every host has the Worker and the module beside its own script. */
async function addCore(folder) {
  await bundle(folder, { worker: entry('worker') }, { chunkFileNames: 'worker-[name].js', minify: true });
  fs.copyFileSync(WASM, join(folder, 'warplens.wasm'));
}

function addCalculator(folder) {
  fs.copyFileSync(CALCULATOR_WASM, join(folder, 'warplens-calculator.wasm'));
}

async function buildLibrary() {
  const names = [
    'node',
    'node-helper',
    'browser',
    'slim',
    'viewer',
    'perfetto',
    'cli',
    'calculator-node',
    'calculator-browser',
    'tools',
  ];
  await bundle(DIST, Object.fromEntries(names.map((name) => [name, entry(name)])));
  await addCore(DIST);
  addCalculator(DIST);
  fs.chmodSync(join(DIST, 'cli.js'), 0o755);
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  run(process.execPath, [tsc, '--project', join(ROOT, 'pkg/tsconfig.types.json')]);
}

async function buildPage(folder) {
  fs.cpSync(join(ROOT, 'www/public'), folder, { recursive: true });
  await bundle(folder, { page: join(ROOT, 'www/src/page.ts') }, { minify: true });
  await addCore(folder);
  addCalculator(folder);
}

async function buildScriptTag(folder) {
  await bundle(
    folder,
    { 'warplens-perfetto': entry('perfetto-script-tag') },
    { format: 'iife', minify: true },
  );
  await addCore(folder);
}

async function buildExtension(folder) {
  fs.cpSync(join(ROOT, 'pkg/extension'), folder, { recursive: true });
  const read = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));
  const manifest = {
    ...read(join(folder, 'manifest.json')),
    version: read(join(ROOT, 'package.json')).version,
  };
  fs.writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest, null, 2));
  for (const name of ['locator', 'page', 'frame']) {
    await bundle(folder, { [name]: entry(`extension-${name}`) }, { format: 'iife' });
  }
  await addCore(folder);
  const files = fs.readdirSync(folder).map((name) => [name, fs.readFileSync(join(folder, name))]);
  fs.writeFileSync(`${folder}.zip`, zipSync(Object.fromEntries(files)));
}

async function buildInTree(folder) {
  fs.cpSync(join(ROOT, 'pkg/in-tree'), folder, { recursive: true });
  const define = { WASM_BASE64: JSON.stringify(fs.readFileSync(WASM, 'base64')) };
  await bundle(folder, { warplens: entry('perfetto-in-tree') }, { define, codeSplitting: false });
  // Perfetto checks the layout of every script in its tree, generated or not.
  const script = join(folder, 'warplens.js');
  const style = await resolveConfig(join(ROOT, 'pkg/in-tree/index.ts'));
  fs.writeFileSync(script, await format(fs.readFileSync(script, 'utf8'), { ...style, parser: 'babel' }));
}

await runAsCommand(async () => {
  buildWasm();
  fs.rmSync(DIST, { recursive: true, force: true });
  await buildLibrary();
  await buildPage(join(DIST, 'www'));
  await buildScriptTag(join(DIST, 'script-tag'));
  await buildExtension(join(DIST, 'extension'));
  await buildInTree(join(DIST, 'dev.warplens.Kernels'));
});
