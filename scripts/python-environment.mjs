// The virtual environment in which the Python package is linted, built and tested.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, ROOT, run } from './process.mjs';

const ENVIRONMENT = join(ROOT, 'target/python');
export const TEST_WHEELS = join(ROOT, 'target/wheels-for-tests');
const REQUIREMENTS = join(ROOT, 'python/requirements-dev.txt');

/** The path of a program in a virtual environment. */
export function programIn(name, environment = ENVIRONMENT) {
  return join(environment, process.platform === 'win32' ? `Scripts/${name}.exe` : `bin/${name}`);
}

export function createEnvironment(folder) {
  const python = process.env.PYTHON || findProgram(['python3', 'python']);
  if (!python)
    throw new Error('The Python package needs Python 3.10 or later, on the PATH or named in PYTHON.');
  run(python, ['-m', 'venv', folder]);
}

export function pipInstall(args) {
  run(programIn('python'), [
    '-m',
    'pip',
    'install',
    '--quiet',
    '--no-compile',
    '--disable-pip-version-check',
    ...args,
  ]);
}

/** Does nothing if it is up to date. */
export function setUpEnvironment() {
  const [wanted, stamp] = [readFileSync(REQUIREMENTS, 'utf8'), join(ENVIRONMENT, 'installed.txt')];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  console.error('Installing the Python tools into target/python');
  createEnvironment(ENVIRONMENT);
  pipInstall(['--requirement', REQUIREMENTS]);
  writeFileSync(stamp, wanted);
}
