import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { cargo } from '../../scripts/toolchain.mjs';
import { scratch } from '../support/command.mjs';
import { FILES } from '../support/formats.mjs';
import { targetFolder } from './sources.mjs';

const MANIFEST = `
[package]
name = "user"
edition = "2024"

[dependencies]
warplens = { path = "warplens" }

[profile.dev]
debug = false
`;

test('another Rust project runs the example on the files that the crate ships', { timeout: 600_000 }, () => {
  const project = scratch();
  onTestFinished(project.remove);
  const shipped = cargo(['package', '--list', '--allow-dirty', '--offline'], { stdio: 'pipe' }).split(
    /\r?\n/,
  );
  for (const path of shipped.filter((path) => /^(src|examples)\b/.test(path))) {
    cpSync(join(ROOT, path), join(project.folder, 'warplens', path));
  }
  // As publishing does.
  const manifest = readFileSync(join(ROOT, 'Cargo.toml'), 'utf8').replace(/^\[workspace\][^]*?\n\r?\n/m, '');
  project.write('warplens/Cargo.toml', manifest);
  project.write('Cargo.toml', MANIFEST);
  cpSync(join(ROOT, 'Cargo.lock'), join(project.folder, 'Cargo.lock'));
  cpSync(join(project.folder, 'warplens/examples/kernels.rs'), join(project.folder, 'src/main.rs'));

  // A folder of its own, or the library would overwrite the checkout's: a cdylib has no hash in its name.
  const env = { CARGO_TARGET_DIR: join(targetFolder(), 'user'), CARGO_INCREMENTAL: '0' };
  const args = ['run', '--offline', '--', project.write('trace.json', FILES['pytorch.json'])];
  expect(cargo(args, { cwd: project.folder, env, stdio: 'pipe' })).toMatch(
    /^ 60\.0% .*gemm.*\n 30\.0% +copy\n/,
  );
});
