// The plugin's SQL route on traces of growing size, beside the bare scans that it rests on.
import { launchChromium } from '../tests/browser/support/chromium.mjs';
import { loadTrace, openPerfetto, perfettoUi, withholdFiles } from '../tests/browser/support/perfetto-ui.mjs';
import { scratch, serve } from '../tests/support/command.mjs';
import { computePackets, traceOf } from '../tests/support/compute-trace.mjs';

import { median } from './median.mjs';

const SIZES = [1_000, 10_000, 50_000];
const IDS = Array.from({ length: 40 }, (_, index) => `made_up_counter_${index}`);
const RUNS = 3;

function kernels(count) {
  return Array.from({ length: count }, (_, index) => ({
    name: `kernel_${index % 50}`,
    ts: 1_000_000 + index * 20_000,
    dur: 10_000 + (index % 7) * 1000,
    counters: IDS.map((_, counter) => index + counter + 1),
  }));
}

/** Runs in the page. Registering a metric makes the plugin analyse the open trace again, from its first query on. */
async function measure() {
  const { engine } = window.pluginTrace;
  const [query, statements] = [engine.query, []];
  const isLoading = () => document.querySelector('.pf-wl-loading') !== null;
  const until = async (isMet) => {
    while (!isMet()) await new Promise(requestAnimationFrame);
  };
  await until(() => document.querySelector('.pf-wl-table__row') && !isLoading());

  engine.query = (sql) => (statements.push(sql), query.call(engine, sql));
  let start = performance.now();
  (await window.warplens).getSectionRegistry().registerWellKnownMetric('bench', 'bench');
  await until(isLoading);
  await until(() => !isLoading());
  const tableMs = performance.now() - start;
  engine.query = query;

  start = performance.now();
  for (const sql of statements) {
    const result = await engine.query(sql);
    const columns = result.columns();
    for (const cursor = result.iter({}); cursor.valid(); cursor.next())
      for (const name of columns) cursor.get(name);
  }
  return { tableMs, scansMs: performance.now() - start };
}

const files = scratch();
const server = await serve('--perfetto', perfettoUi('v55-engine'));
const browser = await launchChromium({ origins: [server.origin] });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  await openPerfetto(page, server.origin);
  await withholdFiles(page);
  console.log('kernels  table ms  bare scans ms  ratio');
  for (const size of SIZES) {
    await loadTrace(page, files.write('made-up.pftrace', traceOf(computePackets(kernels(size), IDS))));
    const runs = [];
    while (runs.length < RUNS) runs.push(await page.evaluate(measure));
    const [table, scans] = ['tableMs', 'scansMs'].map((key) => median(runs.map((run) => run[key])));
    const cells = [
      `${size}`.padStart(7),
      table.toFixed(0).padStart(8),
      scans.toFixed(0).padStart(13),
      (table / scans).toFixed(2).padStart(5),
    ];
    console.log(cells.join('  '));
  }
} finally {
  await browser.close();
  server.close();
  files.remove();
}
