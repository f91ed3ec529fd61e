// Builds, lints and tests the Python package. Usage: python.mjs TASK [ARGS]. Most tasks need pkg/dist to be built.
import fs from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { ROOT, run, runAsCommand } from './process.mjs';
import { pipInstall, programIn, setUpEnvironment, TEST_WHEELS } from './python-environment.mjs';
import { pythonTypes } from './python-types.mjs';
import { toolchainEnvironment } from './toolchain.mjs';

const PACKAGE = join(ROOT, 'python/warplens');

const writeTypes = () => fs.writeFileSync(join(PACKAGE, 'model.pyi'), pythonTypes());

function maturin(...args) {
  setUpEnvironment();
  run(programIn('maturin'), ['build', '--interpreter', programIn('python'), ...args], {
    env: { ...toolchainEnvironment(), MATURIN_NO_MISSING_BUILD_BACKEND_WARNING: '1' },
  });
}

const TASKS = {
  setup: setUpEnvironment,

  /** Puts all that is not Python or native code into the package. */
  async assets() {
    const built = join(PACKAGE, 'built');
    fs.rmSync(built, { recursive: true, force: true });
    for (const name of ['www', 'script-tag'])
      fs.cpSync(join(ROOT, 'pkg/dist', name), join(built, name), { recursive: true });
    await build({
      input: { notebook: join(ROOT, 'pkg/src/entries/notebook.ts') },
      // The script travels with every widget, and the kernel refuses a database before this would be loaded.
      external: /sqlite-engine/,
      moduleTypes: { '.css': 'text' },
      tsconfig: join(ROOT, 'tsconfig.json'),
      transform: { target: 'es2022' },
      output: { dir: built, minify: true, codeSplitting: false },
    });
    writeTypes();
  },

  /** For users, into target/wheels. */
  async wheel(...args) {
    await TASKS.assets();
    maturin('--out', 'target/wheels', ...args);
  },

  /** Installs a wheel that compiles quickly into target/python, where the tests look for it. */
  async install(profile = 'dev') {
    await TASKS.assets();
    fs.rmSync(TEST_WHEELS, { recursive: true, force: true });
    maturin('--out', TEST_WHEELS, '--profile', profile, '--strip');
    pipInstall(['--force-reinstall', '--no-deps', join(TEST_WHEELS, fs.readdirSync(TEST_WHEELS)[0])]);
  },

  async test(...args) {
    await TASKS.install();
    run(programIn('pytest'), args);
  },

  lint() {
    setUpEnvironment();
    writeTypes();
    run(programIn('ruff'), ['format', '--check']);
    run(programIn('ruff'), ['check']);
    run(programIn('mypy'), []);
  },

  format() {
    setUpEnvironment();
    run(programIn('ruff'), ['check', '--select', 'I', '--fix', '--quiet']);
    run(programIn('ruff'), ['format', '--quiet']);
  },
};

await runAsCommand(() => {
  const [task, ...args] = process.argv.slice(2);
  if (!Object.hasOwn(TASKS, task))
    throw new Error(`Give one of these tasks: ${Object.keys(TASKS).join(', ')}.`);
  return TASKS[task](...args);
});
