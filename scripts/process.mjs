// Finding and running other programs.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

const SUFFIX = process.platform === 'win32' ? '.exe' : '';

export const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** The full path of the first of `names` that is on the PATH, or `undefined`. */
export function findProgram(names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name + SUFFIX))).find(isFile);
}

/**
 * Runs a program to its end, by default in the project's root and on this terminal.
 * Returns its output if `options.stdio` pipes it. A failure throws an error with the exit `status`.
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', encoding: 'utf8', ...options });
  if (result.status === 0) return result.stdout ?? '';
  const cause = result.error?.message ?? result.signal ?? `exit status ${result.status}`;
  const message = `\`${[program, ...args].join(' ')}\` failed (${cause})\n${result.stderr ?? ''}`;
  throw Object.assign(new Error(message.trim()), { status: result.status });
}

/** Runs a script's `main`, turning an error into its message and an exit status. */
export async function runAsCommand(main) {
  try {
    await main();
  } catch (error) {
    console.error(error.message);
    process.exitCode = error.status ?? 1;
  }
}
