import { loadTrace, openPerfetto, perfettoUi } from '../tests/browser/support/perfetto-ui.mjs';
import { median, rounded, timed } from './support/measure.mjs';
import { drop, openWelcome, tableShown, withPage } from './support/page.mjs';
import { trainingTrace, writeChunks } from './support/traces.mjs';

export const title =
  "A PyTorch trace in Chromium, in ms: from the drop to our first kernels and to our overview, and Perfetto's load";

const RUNS = 3;
const CHOOSING_MS = 2000;

const ours = (path) =>
  withPage([], async (page, origin) => {
    await openWelcome(page, origin);
    // The page loads its module once the user leaves it to look for the file.
    await page.evaluate(() => dispatchEvent(new Event('blur')));
    await page.waitForTimeout(CHOOSING_MS);
    return Promise.all([
      timed(() => page.waitForFunction(() => document.querySelector('.pf-wl-preview, .pf-wl-list'))),
      timed(() => drop(page, path).then(() => tableShown(page))),
    ]);
  });

const perfettos = (path) =>
  withPage(['--perfetto', perfettoUi('v52')], async (page, origin) => {
    await page.route('**/warplens/*', (route) => route.abort());
    await openPerfetto(page, origin);
    return timed(() => loadTrace(page, path));
  });

export async function measure({ files, trace }) {
  const path = trace ?? (await writeChunks(files, 'trace.json', trainingTrace(200)));
  const runs = [];
  while (runs.length < RUNS) runs.push([...(await ours(path)), await perfettos(path)]);
  const [kernels, overview, load] = [0, 1, 2].map((side) => median(runs.map((run) => run[side])));
  return [
    {
      kernels: rounded(kernels),
      overview: rounded(overview),
      Perfetto: rounded(load),
      'times as fast': rounded(load / overview),
    },
  ];
}
