import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../scripts/process.mjs';

export const CLI = join(ROOT, 'pkg/dist/cli.js');

export function warplens(...args) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8' });
}

/** Starts `warplens serve` on a free port. */
export async function serve(...args) {
  const server = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [url] = String((await once(server.stdout, 'data'))[0]).match(/http:\S+/);
  return { url, origin: new URL(url).origin, close: () => server.kill() };
}

/** A temporary folder. `write` returns the file's path. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'warplens-'));
  const write = (name, bytes) => (writeFileSync(join(folder, name), bytes), join(folder, name));
  return { folder, write, remove: () => rmSync(folder, { recursive: true }) };
}
