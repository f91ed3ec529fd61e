// Other programs that the command runs, and the temporary folder that they write to.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { ProgramResult } from '../model.js';

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const KEPT_CHARACTERS = 4096;

const running = new AbortController();
let folder: string | undefined;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, file)).find(isProgram);
}

export async function runProgram(path: string, args: string[]): Promise<ProgramResult> {
  const child = spawn(path, args, { stdio: ['ignore', 'pipe', 'pipe'], signal: running.signal });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output = `${output}${chunk}`.slice(-KEPT_CHARACTERS)));
  const [status] = (await once(child, 'close')) as [number | null];
  return { isSuccess: status === 0, output };
}

export function temporaryPath(name: string): string {
  if (folder === undefined) {
    folder = mkdtempSync(join(tmpdir(), 'warplens-'));
    for (const signal of INTERRUPTS) process.on(signal, interrupt);
  }
  // Each has a folder of its own, since both sides of a comparison may ask for the same name.
  return join(mkdtempSync(join(folder, 'file-')), name);
}

export function removeTemporaryFiles(): void {
  for (const signal of INTERRUPTS) process.off(signal, interrupt);
  running.abort();
  if (folder !== undefined) rmSync(folder, { recursive: true, force: true });
}

/** An export can take gigabytes, which must not stay behind. */
function interrupt(signal: NodeJS.Signals): void {
  removeTemporaryFiles();
  process.kill(process.pid, signal);
}
