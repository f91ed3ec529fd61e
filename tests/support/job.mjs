import { stepsOf } from './training.mjs';

/**
 * The traces of a made-up job, one for each rank. Before each step's all-reduce, rank r spends `delaysUs[r]` in its data
 * loader, and every rank waits for the last.
 */
export function jobOf(delaysUs, { steps = 4, worldSize = delaysUs.length, transferUs = 200 } = {}) {
  const longest = Math.max(...delaysUs);
  const step = (delay) => (program) => {
    program.python('train.py(7): load', () =>
      program.annotation('enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__', () =>
        program.work(delay),
      ),
    );
    program.python('train.py(9): step', () =>
      program.matmul(1000, {
        shapes: [
          [64, 64],
          [64, 64],
        ],
      }),
    );
    program.allReduce(transferUs + longest - delay);
    program.synchronize();
  };
  return delaysUs.map((delay, rank) =>
    stepsOf(step(delay), { count: steps, header: { distributedInfo: { rank, world_size: worldSize } } }),
  );
}

/** The delays of a job in which only some ranks have one, as in `{ 7: 3000 }`. */
export const delaysOf = (count, slow) => Array.from({ length: count }, (_, rank) => slow[rank] ?? 0);
