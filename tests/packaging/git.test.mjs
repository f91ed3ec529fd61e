// One file, since both builds write to the checkout's target folder and must not do so at once.
import { onTestFinished, test } from 'vitest';
import { toolchainEnvironment } from '../../scripts/toolchain.mjs';
import { createProject, expectNodeAndCommandToWork } from './project.mjs';
import { expectPythonToWorkAfter } from './python-project.mjs';
import { createRepository } from './sources.mjs';

test('npm builds the package from a git URL', { timeout: 900_000 }, async () => {
  const [{ url, env }, project] = [createRepository(), createProject()];
  onTestFinished(project.remove);
  await project.install(url, env);
  await expectNodeAndCommandToWork(project);
});

test('pip builds the package from a git URL, with its page', { timeout: 900_000 }, async () => {
  const { url, env } = createRepository();
  const quickly = { MATURIN_PEP517_ARGS: '--profile dev --strip' };
  await expectPythonToWorkAfter([url], { ...toolchainEnvironment(), ...env, ...quickly });
});
