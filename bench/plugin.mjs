import { loadTrace, openPerfetto, perfettoUi, withholdFiles } from '../tests/browser/support/perfetto-ui.mjs';
import { computePackets, traceOf } from '../tests/support/compute-trace.mjs';
import { median, rounded } from './support/measure.mjs';
import { withPage } from './support/page.mjs';

export const title = "The Perfetto plugin's SQL route in ms, beside the bare scans that it rests on";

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
async function analyseAgain() {
  const { engine } = window.pluginTrace;
  const [query, statements] = [engine.query, []];
  const isLoading = () => document.querySelector('.pf-wl-loading') !== null;
  const until = async (isMet) => {
    while (!isMet()) await new Promise(requestAnimationFrame);
  };
  await until(() => document.querySelector('.pf-wl-list, .pf-wl-table__row') && !isLoading());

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

export const measure = ({ files }) =>
  withPage(['--perfetto', perfettoUi('v55-engine')], async (page, origin) => {
    await openPerfetto(page, origin);
    await withholdFiles(page);
    const rows = {};
    for (const size of SIZES) {
      await loadTrace(page, files.write('made-up.pftrace', traceOf(computePackets(kernels(size), IDS))));
      const runs = [];
      while (runs.length < RUNS) runs.push(await page.evaluate(analyseAgain));
      const [table, scans] = ['tableMs', 'scansMs'].map((key) => median(runs.map((run) => run[key])));
      rows[`${size} kernels`] = {
        table: rounded(table),
        'bare scans': rounded(scans),
        ratio: rounded(table / scans),
      };
    }
    return rows;
  });
