// Threads for the ranks of one job. Each runs the command's own script.
import { availableParallelism } from 'node:os';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { loadCatalogue, type Detail, type FileSource, type Progress } from '../api/index.js';
import { fullEngine } from '../api/shared-engine.js';
import { packRank, readRanks, type RankReader } from '../engine/ranks.js';
import { readFiles } from '../engine/reading.js';
import { contents, type DiskFile } from './disk.js';

type Packing = { catalogues: Uint8Array[]; detail: Detail | undefined; summarise: boolean };
type Job = { name: string; path: string };
type Message = { progress: Progress } | { packed: Uint8Array | undefined };

export function readRanksInThreads(
  files: DiskFile[],
  packing: Packing,
  onProgress: ((progress: Progress) => void) | undefined,
): Promise<FileSource[]> {
  const start = (): RankReader<DiskFile> => {
    const worker = new Worker(process.argv[1] ?? '', { workerData: packing });
    return {
      read: ({ name, path, size }, tell) =>
        new Promise((resolve, reject) => {
          // A pipe cannot be read twice, so it is left to the main thread.
          if (size === undefined) return resolve(undefined);
          worker.removeAllListeners('message').removeAllListeners('error').on('error', reject);
          worker.on('message', (message: Message) =>
            'progress' in message ? tell(message.progress) : resolve(message.packed),
          );
          worker.postMessage({ name, path });
        }),
      close: () => void worker.terminate(),
    };
  };
  return readRanks(files, { cores: availableParallelism(), start, onProgress });
}

/** What such a thread does. */
export function serveRanks(): void {
  const { catalogues, detail, summarise } = workerData as Packing;
  catalogues.forEach(loadCatalogue);
  const post = (message: Message): void => parentPort?.postMessage(message);
  const onProgress = (progress: Progress): void => post({ progress });
  async function pack({ name, path }: Job): Promise<void> {
    const engine = fullEngine();
    const read = (bytes?: number) =>
      readFiles(engine, { name, data: contents(path, bytes) }, bytes ? {} : { detail, onProgress });
    post({ packed: await packRank(engine, read, summarise) });
  }
  parentPort?.on('message', (job: Job) => void pack(job));
}
