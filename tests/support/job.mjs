import { stepsOf } from './training.mjs';

/**
 * The traces of a made-up job, one for each rank. Before each step's all-reduce, rank r spends `delaysUs[r]` in its data
 * loader, and every rank waits for the last. If the delays differ between steps, give a function of the step's index.
 */
export function jobOf(delaysUs, { steps = 4, worldSize, transferUs = 200 } = {}) {
  const delaysIn = typeof delaysUs === 'function' ? delaysUs : () => delaysUs;
  const step = (rank) => (program, index) => {
    const [delay, longest] = [delaysIn(index)[rank], Math.max(...delaysIn(index))];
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
  return delaysIn(0).map((_, rank, { length }) =>
    stepsOf(step(rank), {
      count: steps,
      header: { distributedInfo: { rank, world_size: worldSize ?? length } },
    }),
  );
}

/** The delays of a job in which only some ranks have one, as in `{ 7: 3000 }`. */
export const delaysOf = (count, slow) => Array.from({ length: count }, (_, rank) => slow[rank] ?? 0);
