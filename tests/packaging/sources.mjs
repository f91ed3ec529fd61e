import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { isFile, ROOT, run } from '../../scripts/process.mjs';
import { cargo } from '../../scripts/toolchain.mjs';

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
