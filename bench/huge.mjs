import { createReadStream } from 'node:fs';
import { createGzip } from 'node:zlib';
import { inProcess } from './support/in-process.mjs';
import { rounded, timed } from './support/measure.mjs';
import { drop, openWelcome, tableShown, tabPeakMb, withPage } from './support/page.mjs';
import { trainingTrace, writeChunks } from './support/traces.mjs';

export const title =
  "A trace of 2.2 GB. Memory is the peak of Node's process, or of the tab's (on Linux only).";

/** Runs in the page. */
function countProgress() {
  window.progressReports = 0;
  const options = { subtree: true, attributeFilter: ['value'] };
  new MutationObserver(() => window.progressReports++).observe(document.body, options);
}

const inChromium = (path) =>
  withPage([], async (page, origin) => {
    await openWelcome(page, origin);
    await page.evaluate(countProgress);
    const ms = await timed(() => drop(page, path).then(() => tableShown(page)));
    const [mb, reports] = [await tabPeakMb(page), await page.evaluate(() => window.progressReports)];

    await openWelcome(page, origin);
    await drop(page, path);
    await page.waitForFunction(() => document.querySelector('progress')?.value > 0.1);
    const cancelMs = await timed(async () => {
      await page.getByRole('button', { name: 'Cancel' }).dispatchEvent('click');
      await page.waitForFunction(() => !document.querySelector('.pf-wl-loading'));
    });
    return { ms, mb, reports, cancelMs };
  });

export async function measure({ files, trace }) {
  const plain = trace ?? (await writeChunks(files, 'trace.json', trainingTrace(2200)));
  const gzip = await writeChunks(files, 'trace.json.gz', createReadStream(plain), createGzip({ level: 1 }));
  const rows = {};
  for (const [kind, path] of Object.entries({ plain, gzip })) {
    for (const [host, open] of Object.entries({
      Node: (path) => inProcess('huge', path),
      Chromium: inChromium,
    })) {
      const { ms, mb, reports, cancelMs } = await open(path);
      rows[`${host}, ${kind}`] = {
        seconds: rounded(ms / 1000),
        MB: rounded(mb),
        'progress reports': reports,
        'ms to cancel': Math.round(cancelMs),
      };
    }
  }
  return rows;
}
