import { chmodSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { onTestFinished, test } from 'vitest';
import { run } from '../../scripts/process.mjs';
import { scratch } from '../support/command.mjs';
import { createProject, expectNodeAndCommandToWork } from './project.mjs';
import { copySources, targetFolder } from './sources.mjs';

test('installing from a git URL builds the package', { timeout: 900_000 }, async () => {
  const [repository, hooks, project] = [scratch(), scratch(), createProject()];
  onTestFinished(() => [repository, hooks, project].forEach(({ remove }) => remove()));
  copySources(repository.folder);
  const git = (...args) => run('git', args, { cwd: repository.folder, stdio: 'pipe' });
  git('init');
  git('add', '.');
  git(
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--no-gpg-sign',
    '--message=Sources',
  );

  // Cargo goes by file times. These very sources are compiled already, and old times let it see that.
  chmodSync(
    hooks.write('post-checkout', '#!/bin/sh\ngit ls-files -z | xargs -0 touch -t 200001010000\n'),
    0o755,
  );
  await project.install(`git+${pathToFileURL(repository.folder)}`, {
    CARGO_TARGET_DIR: targetFolder(),
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.hooksPath',
    GIT_CONFIG_VALUE_0: hooks.folder,
  });
  await expectNodeAndCommandToWork(project);
});
