import { mkdirSync, symlinkSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { ROOT, run } from '../scripts/process.mjs';
import { createEnvironment, programIn } from '../scripts/python-environment.mjs';
import { median, rounded } from './support/measure.mjs';
import { trainingTrace, writeChunks } from './support/traces.mjs';

export const title =
  'From Python to the time split, idle causes and operators, in ms, beside Holistic Trace Analysis. Imports do not count';

const RUNS = 3;

const timing = (imports, work) =>
  `import sys, time\n${imports}\nstart = time.perf_counter()\n${work}\nprint(1000 * (time.perf_counter() - start))`;
const OURS = timing(
  'import warplens',
  'p = warplens.open(sys.argv[1]); p.overview(); p.idle(); p.breakdown("operator")',
);
const PEER = timing(
  'from hta.trace_analysis import TraceAnalysis',
  'a = TraceAnalysis(trace_dir=sys.argv[1]); a.get_temporal_breakdown(visualize=False); ' +
    'a.get_idle_time_breakdown(ranks=list(a.t.traces), visualize=False); a.get_gpu_kernel_breakdown(visualize=False)',
);

export async function measure({ files, trace }) {
  run(process.execPath, [join(ROOT, 'scripts/python.mjs'), 'install', 'wheel']);
  const peer = join(ROOT, 'target/hta');
  createEnvironment(peer);
  run(programIn('pip', peer), ['install', '--quiet', 'HolisticTraceAnalysis', 'pandas<3']);

  // The peer reads only folders.
  const [path, folder] = [
    trace ?? (await writeChunks(files, 'trace.json', trainingTrace(200))),
    join(files.folder, 'run'),
  ];
  mkdirSync(folder);
  symlinkSync(resolve(path), join(folder, basename(path)));
  const ms = (python, script) =>
    Number(run(python, ['-c', script, folder], { stdio: 'pipe' }).trim().split('\n').at(-1));
  const runs = Array.from({ length: RUNS }, () => [
    ms(programIn('python'), OURS),
    ms(programIn('python', peer), PEER),
  ]);
  const [ours, theirs] = [0, 1].map((side) => median(runs.map((both) => both[side])));
  return [{ warplens: rounded(ours), HTA: rounded(theirs), 'times as fast': rounded(theirs / ours) }];
}
