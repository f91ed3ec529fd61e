// Gzip finds repeats only within 32 KiB, so a module compresses better when like functions lie together.
const RUN_BYTES = 6;
const WINDOW_BYTES = 16_000;
/** A run in more functions than this is in every window anyway. */
const MOST_HOLDERS = 300;
const SMOOTHING = 10;

/** Hashes of every run of bytes in a function. */
function runsOf(body) {
  const runs = new Set();
  for (let at = 0; at + RUN_BYTES <= body.length; at++) {
    let hash = 0;
    for (let next = at; next < at + RUN_BYTES; next++) hash = Math.imul(hash ^ body[next], 0x01000193);
    runs.add(hash >>> 2);
  }
  return runs;
}

/** The position of each body. The next is always the one with most of its runs in the window, rare runs counting more. */
export function positionsBySimilarity(bodies) {
  const byHash = new Map();
  const runs = bodies.map((body, index) =>
    Array.from(runsOf(body), (hash) => {
      const run = byHash.get(hash) ?? byHash.set(hash, { holders: [], inWindow: 0 }).get(hash);
      run.holders.push(index);
      return run;
    }),
  );
  const scale = Float64Array.from(runs, (own) => 1 / (own.length + SMOOTHING));
  const scores = new Float64Array(bodies.length);
  const count = (index, step) => {
    for (const run of runs[index]) {
      const wasInWindow = run.inWindow > 0;
      run.inWindow += step;
      if (wasInWindow === run.inWindow > 0 || run.holders.length > MOST_HOLDERS) continue;
      const weight = step / Math.sqrt(run.holders.length);
      for (const holder of run.holders) scores[holder] += weight * scale[holder];
    }
  };

  const [positions, window] = [[], []];
  for (let position = 0, windowBytes = 0; position < bodies.length; position++) {
    let best = 0;
    for (let index = 1; index < scores.length; index++) if (scores[index] > scores[best]) best = index;
    [positions[best], scores[best]] = [position, -Infinity];
    count(best, 1);
    window.push(best);
    for (windowBytes += bodies[best].length; windowBytes > WINDOW_BYTES && window.length > 1;) {
      windowBytes -= bodies[window[0]].length;
      count(window.shift(), -1);
    }
  }
  return positions;
}
