// Threads for the ranks of one job. Each runs the command's own script.
import { openAsBlob } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { loadCatalogue, type FileSource, type Progress } from '../api/index.js';
import { packRank, readRanks, type RankFile, type RankReader } from '../api/ranks.js';

type Message = { progress: Progress } | { packed: Uint8Array | undefined };
type PathFile = RankFile & { name: string };

async function fileAt(name: string): Promise<PathFile> {
  return { name, data: await openAsBlob(name) };
}

export async function readRanksAt(
  paths: string[],
  catalogues: Uint8Array[],
  onProgress: ((progress: Progress) => void) | undefined,
): Promise<FileSource[]> {
  const start = (): RankReader<PathFile> => {
    const worker = new Worker(process.argv[1] ?? '', { workerData: catalogues });
    return {
      read: ({ name }, tell) =>
        new Promise((resolve, reject) => {
          worker.removeAllListeners('message').removeAllListeners('error').on('error', reject);
          worker.on('message', (message: Message) =>
            'progress' in message ? tell(message.progress) : resolve(message.packed),
          );
          worker.postMessage(name);
        }),
      close: () => void worker.terminate(),
    };
  };
  return readRanks(await Promise.all(paths.map(fileAt)), {
    cores: availableParallelism(),
    start,
    onProgress,
  });
}

/** What such a thread does. */
export function serveRanks(): void {
  (workerData as Uint8Array[]).forEach(loadCatalogue);
  const post = (message: Message): void => parentPort?.postMessage(message);
  const read = async (path: string): Promise<void> =>
    post({ packed: await packRank(await fileAt(path), { onProgress: (progress) => post({ progress }) }) });
  parentPort?.on('message', (path: string) => void read(path));
}
