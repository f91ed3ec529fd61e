import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { isFile, ROOT, run } from '../../scripts/process.mjs';
import { cargo } from '../../scripts/toolchain.mjs';
import { scratch } from '../support/command.mjs';

/** Copies what a commit of the working tree would hold. */
export function copySources(folder) {
  const paths = run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    stdio: 'pipe',
  });
  for (const path of paths.split('\0').filter((path) => isFile(join(ROOT, path)))) {
    cpSync(join(ROOT, path), join(folder, path));
  }
}

export function targetFolder() {
  return JSON.parse(cargo(['metadata', '--no-deps', '--format-version=1'], { stdio: 'pipe' }))
    .target_directory;
}

/** Commits those sources to a new repository. With `env`, a build of a clone reuses what the checkout has compiled. */
export function createRepository() {
  const [repository, hooks] = [scratch(), scratch()];
  onTestFinished(() => [repository, hooks].forEach(({ remove }) => remove()));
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
  const env = {
    CARGO_TARGET_DIR: targetFolder(),
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.hooksPath',
    GIT_CONFIG_VALUE_0: hooks.folder,
  };
  return { url: `git+${pathToFileURL(repository.folder)}`, env };
}
