// A user's Python environment, in a folder outside the checkout.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { createEnvironment, programIn } from '../../scripts/python-environment.mjs';
import { createProject, PROFILES } from './project.mjs';

const SCRIPT = 'import sys, warplens; print(warplens.open(sys.argv[1]).kernels()[0]["name"])';

/** Installs into a new environment outside the checkout, and uses that with nothing else on the PATH. */
export async function expectPythonToWorkAfter(pipArgs, installEnv) {
  const project = createProject();
  onTestFinished(project.remove);
  const folder = join(project.folder, 'environment');
  createEnvironment(folder);
  const bare = { cwd: project.folder, env: { PATH: dirname(programIn('python', folder)) } };
  const run = async (name, args, env = bare.env) =>
    (await promisify(execFile)(programIn(name, folder), args, { ...bare, env })).stdout;
  await run('pip', ['install', ...pipArgs], installEnv);

  for (const { name, kernel } of PROFILES) {
    expect(await run('python', ['-c', SCRIPT, name])).toContain(kernel);
    expect(await run('warplens', ['report', name])).toContain(kernel);
  }
  const server = spawn(programIn('warplens', folder), ['serve', '--port', '0'], bare);
  onTestFinished(() => void server.kill());
  const [line] = await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
  expect(String(line)).toMatch(/^warplens is at http/);
  const module = await fetch(`${String(line).match(/http:\S+/)}warplens.wasm`);
  expect(WebAssembly.validate(await module.arrayBuffer())).toBe(true);
}
