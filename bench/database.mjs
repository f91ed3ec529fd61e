import { statSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../scripts/process.mjs';
import { EXPORT, launches } from '../tests/support/nsys.mjs';
import { inProcess } from './support/in-process.mjs';
import { rounded, timed } from './support/measure.mjs';
import { drop, openWelcome, tableShown, tabPeakMb, withPage } from './support/page.mjs';

export const title =
  "An Nsight Systems export of over 4 GiB with a million kernels. Memory is the peak of Node's process, or of the tab's.";

const PARTS = 1000;
/** Python's SQLite is native and writes to disk. It makes the file, and is the peer. */
const python = (path, script, ...args) =>
  run('python3', [
    '-c',
    `import sqlite3, sys\ndatabase = sqlite3.connect(sys.argv[1])\n${script}`,
    path,
    ...args,
  ]);

/** Kernels take turns with a table that we do not read, as in a real export, so that their pages lie all over the file. */
function writeExport(files) {
  const other = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1069)
    INSERT INTO OSRT_API SELECT zeroblob(4000) FROM n;`;
  const parts = Array.from({ length: PARTS }, (_, part) => launches(1000, 1e9 + 10_000 * part) + other);
  const sql = `PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; ${EXPORT} CREATE TABLE OSRT_API (data); ${parts.join('')}`;
  const path = join(files.folder, 'run.sqlite');
  python(path, 'database.executescript(open(sys.argv[2]).read())', files.write('export.sql', sql));
  return path;
}

const inChromium = (path) =>
  withPage([], async (page, origin) => {
    await openWelcome(page, origin);
    const ms = await timed(() => drop(page, path).then(() => tableShown(page)));
    return { ms, mb: await tabPeakMb(page) };
  });

export async function measure({ files }) {
  const path = writeExport(files);
  const scan = () =>
    python(path, "for row in database.execute('SELECT * FROM CUPTI_ACTIVITY_KIND_KERNEL'): pass");
  const node = inProcess('database', path);
  if (node.launches !== 1000 * PARTS) throw new Error(`Read ${node.launches} launches.`);
  const results = {
    Node: node,
    Chromium: await inChromium(path),
    "Python's SQLite, only fetching the kernels": { ms: await timed(scan) },
  };
  const row = ({ ms, mb }) => ({
    'file GB': rounded(statSync(path).size / 1e9),
    seconds: rounded(ms / 1000),
    MB: mb && rounded(mb),
  });
  return Object.fromEntries(Object.entries(results).map(([host, result]) => [host, row(result)]));
}
