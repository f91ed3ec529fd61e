// A user's project, in a folder outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { scratch } from '../support/command.mjs';
import { FILES } from '../support/formats.mjs';
import { databaseOf, EXPORT, launches } from '../support/nsys.mjs';

/** A database needs the chunk that is loaded only for it. */
export const PROFILES = [
  { name: 'trace.json', bytes: FILES['pytorch.json'], kernel: 'gemm' },
  { name: 'run.sqlite', bytes: databaseOf(EXPORT + launches(3, 0)), kernel: 'scale' },
];

export function createProject() {
  const project = scratch();
  cpSync(join(ROOT, 'tests/packaging/app'), project.folder, { recursive: true });
  project.write('package.json', '{ "private": true, "type": "module" }');
  for (const { name, bytes } of PROFILES) project.write(name, bytes);

  async function run(program, args, env) {
    const options = {
      cwd: project.folder,
      env: { ...process.env, ...env },
      shell: process.platform === 'win32',
    };
    return (await promisify(execFile)(program, args, options)).stdout;
  }
  const install = (what, env) =>
    run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', what], env);
  return { ...project, run, install };
}

export async function expectNodeAndCommandToWork({ run }) {
  for (const { name, kernel } of PROFILES) {
    expect(await run('node', ['node.js', name])).toContain(kernel);
    expect(await run('npx', ['--no', 'warplens', 'report', name])).toContain(kernel);
  }
}
