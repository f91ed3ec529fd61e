// Installs the npm dependencies if they are missing or out of date, so that a fresh clone needs one command.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, runAsCommand } from './process.mjs';

const changedAt = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

await runAsCommand(() => {
  // npm writes the second file at the end of every install.
  if (changedAt('package-lock.json') <= changedAt('node_modules/.package-lock.json')) return;
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  run('npm', ['ci', ...flags], { cwd: ROOT, shell: process.platform === 'win32' });
});
