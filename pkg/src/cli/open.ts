import { addCatalogueFile, fullEngine } from '../api/shared-engine.js';
import { readFiles } from '../engine/reading.js';
import type { Progress } from '../engine/source.js';
import type { Handle, HostCall } from '../model.js';
import { diskFile } from './disk.js';
import { readRanksInThreads } from './ranks.js';

/** Those added so far, which every thread needs. */
const catalogues: Uint8Array[] = [];

export function addCatalogue(file: Uint8Array): void {
  addCatalogueFile(file);
  catalogues.push(file);
}

export async function open(run: Extract<HostCall, { open: unknown }>['open']): Promise<Handle> {
  const onProgress = process.stderr.isTTY ? showProgress : undefined;
  try {
    const detail = run.detail ?? undefined;
    const files = run.files.map(diskFile);
    const source =
      run.ranks === 'inTurn'
        ? files
        : await readRanksInThreads(
            files,
            { catalogues, detail, summarise: run.ranks === 'summarised' },
            onProgress,
          );
    return await readFiles(fullEngine(), source, { device: run.device ?? undefined, detail, onProgress });
  } finally {
    if (onProgress) process.stderr.write('\r\x1b[K');
  }
}

function showProgress({ loadedBytes, totalBytes }: Progress): void {
  process.stderr.write(`\rReading… ${totalBytes ? `${Math.floor((100 * loadedBytes) / totalBytes)}%` : ''}`);
}
