// Drives the web page in Chromium.
import { launchChromium } from '../../tests/browser/support/chromium.mjs';
import { serve } from '../../tests/support/command.mjs';
import { peakMbOf } from './measure.mjs';

const PATIENCE_MS = 600_000;

/** Runs `job` with a new browser's page and the origin of `warplens serve ...args`. */
export async function withPage(args, job) {
  const server = await serve(...args);
  let browser;
  try {
    browser = await launchChromium({ origins: [server.origin] });
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    return await job(page, server.origin);
  } finally {
    await browser?.close();
    server.close();
  }
}

/** Drops a file from disk on the page, as a user does. */
export async function drop(page, path) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  }
}

/** Waits for the first kernel, and throws the page's error if it shows one. */
export async function tableShown(page) {
  const shown = await page.waitForFunction(() =>
    document.querySelector('.pf-wl-list, .pf-wl-table__row, [role=alert]'),
  );
  if ((await shown.getAttribute('role')) === 'alert') throw new Error(await shown.textContent());
}

export async function openWelcome(page, origin) {
  await page.goto(origin);
  await page.locator('.drop').waitFor();
  // As Perfetto's time does, ours starts once the page has fetched its code.
  await page.waitForLoadState('networkidle');
}

/** The tab is the largest of the renderers. */
export async function tabPeakMb(page) {
  if (process.platform !== 'linux') return NaN;
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => peakMbOf(id)));
}
