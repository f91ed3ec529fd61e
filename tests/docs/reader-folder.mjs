// The folder of someone who follows a page: warplens is installed, and the files that the page names are there.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sourceReport } from '../../scripts/make-source-sample.mjs';
import { ROOT } from '../../scripts/process.mjs';
import { scratch } from '../support/command.mjs';
import { compiled, hostFile } from '../support/compiled.mjs';
import { NVVP, RPD } from '../support/databases.mjs';
import { FILES } from '../support/formats.mjs';
import { databaseOf, EXPORT, launches } from '../support/nsys.mjs';
import { stepsOf } from '../support/training.mjs';

const WITH_STEPS = gzipSync(
  stepsOf((p) => (p.run('aten::mm', 'gemm', 600), p.run('aten::copy_', 'copy', 300))),
);

/** The first ending that fits decides. */
const FILE_BY_ENDING = Object.entries({
  '.pt.trace.json.gz': WITH_STEPS,
  'before.json.gz': WITH_STEPS,
  'after.json.gz': WITH_STEPS,
  '.trace.json.gz': gzipSync(FILES['xla.json']),
  '.json.gz': gzipSync(FILES['pytorch.json']),
  '.json': FILES['pytorch.json'],
  'lines.ncu-rep': sourceReport(),
  'lines.csv': FILES['ncu-source.csv'],
  '.ncu-rep': FILES['report.ncu-rep'],
  '.pftrace': FILES['compute.pftrace'],
  '.sqlite': databaseOf(EXPORT + launches(3, 0)),
  '.xplane.pb': FILES['xla.xplane.pb'],
  '.hatchet': FILES['proton.hatchet'],
  '.nvvp': databaseOf(NVVP),
  '.rpd': databaseOf(RPD),
  '.csv': FILES['ncu-details.csv'],
  '.log': String(FILES['ptxas.txt']).replaceAll('sm_90a', 'sm_80'),
  'worse/libkernels.so': hostFile(compiled('worse-zstd.fatbin')),
  '.so': hostFile(compiled('lz4.fatbin')),
  '.occupancy': FILES['rcp.occupancy'],
});

/** All that the plugin needs of a Perfetto UI in order to start. */
export const PERFETTO_HEAD =
  '<head><link rel="icon" href="data:,"><script>app = { plugins: { getAllPlugins: () => [{ active: true, desc: {} }], registerPlugin() {}, activatePlugins() {} } }</script>';

export function createReaderFolder() {
  const { folder, write, remove } = scratch();
  function provide(path, bytes) {
    if (existsSync(join(folder, path))) return;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    write(path, bytes);
  }
  function provideFilesNamedIn(text) {
    for (const word of text.match(/(?<![\w*./-])[\w*][\w*./-]*/g) ?? []) {
      const [, bytes] = FILE_BY_ENDING.find(([ending]) => word.endsWith(ending)) ?? [];
      if (bytes) provide(word.replaceAll('*', 'any'), bytes);
    }
  }
  provide('DIR/index.html', PERFETTO_HEAD);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/warplens'), 'junction');
  symlinkSync(join(ROOT, 'examples'), join(folder, 'examples'), 'junction');
  return { folder, write, remove, provideFilesNamedIn };
}
