// Nsight Systems' reports have a private format. Where the user has `nsys`, it turns them into databases for us.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { filesAt, type DiskFile } from './disk.js';

const REPORT = /\.(nsys-rep|qdrep)$/i;
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Of what a failed export printed, the end says why. */
const QUOTED_CHARACTERS = 500;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Never from a relative entry of the PATH, since a downloaded folder of profiles could then bring its own. */
function findNsys(): string | undefined {
  const name = process.platform === 'win32' ? 'nsys.exe' : 'nsys';
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

async function exportReport(
  nsys: string,
  report: string,
  output: string,
  signal: AbortSignal,
): Promise<void> {
  const args = ['export', '--type', 'sqlite', '--output', output, resolve(report)];
  const child = spawn(nsys, args, { stdio: ['ignore', 'pipe', 'pipe'], signal });
  let printed = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (printed = `${printed}${chunk}`.slice(-QUOTED_CHARACTERS)));
  const [status] = (await once(child, 'close')) as [number | null];
  if (status === 0 && existsSync(output)) return;
  throw new Error(
    `${report}: nsys could not export this report. It must be at least as new as the one that recorded it. ` +
      `It said: ${printed.replace(/\s+/g, ' ').trim() || 'nothing'}`,
  );
}

/**
 * Runs `use` on the same files, but with each report exported to a temporary folder. A report is left out if its
 * export is among the files, and stays as it is without `nsys`, so that the core says how to convert it.
 */
export async function withExports<T>(given: DiskFile[], use: (files: DiskFile[]) => Promise<T>): Promise<T> {
  const names = new Set(given.map(({ name }) => name));
  const isReport = ({ name }: DiskFile): boolean => REPORT.test(name);
  const files = given.filter((file) => !(isReport(file) && names.has(file.name.replace(REPORT, '.sqlite'))));
  const nsys = files.some(isReport) ? findNsys() : undefined;
  if (!nsys) return use(files);

  const [folder, exporting] = [mkdtempSync(join(tmpdir(), 'warplens-')), new AbortController()];
  function cleanUp(): void {
    for (const signal of INTERRUPTS) process.off(signal, interrupt);
    exporting.abort();
    rmSync(folder, { recursive: true, force: true });
  }
  // An export can take gigabytes, which must not stay behind.
  function interrupt(signal: NodeJS.Signals): void {
    cleanUp();
    process.kill(process.pid, signal);
  }
  for (const signal of INTERRUPTS) process.on(signal, interrupt);
  try {
    for (const [index, file] of files.entries()) {
      if (!isReport(file)) continue;
      const name = file.name.replace(/\p{Cc}/gu, '\ufffd');
      console.error(
        `Exporting ${name} with ${nsys} to a temporary folder. To do that only once, run: nsys export --type sqlite ${name}`,
      );
      const output = join(folder, `${index}.sqlite`);
      await exportReport(nsys, file.name, output, exporting.signal);
      files[index] = { ...(filesAt(output)[0] ?? file), name: file.name };
    }
    return await use(files);
  } finally {
    cleanUp();
  }
}
