import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { ROOT } from '../../../scripts/process.mjs';
import { scratch } from '../../support/command.mjs';
import { launchChromium } from './chromium.mjs';
import { serveStatic } from './static-site.mjs';

/** The query that opens the sample of a training run. */
export const TRAINING = `?${[0, 1].map((rank) => `url=samples/made-up-training-rank${rank}.pt.trace.json.gz`).join('&')}`;

/**
 * Serves the built page with `fixtures` beside it, and gives each test of a file a new `page`.
 * An error in the page fails the test.
 */
export function usePage(fixtures = {}, browserOptions = {}) {
  const files = scratch();
  let site, browser, faults;
  const test = {
    page: undefined,
    files,
    path: (name) => join(files.folder, name),
    visit: (address = '') => test.page.goto(site.url + address),
    /** Waits until nothing is being read, and what was read is drawn. */
    async settle() {
      const frames = () =>
        test.page.evaluate(
          () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
        );
      await test.page.locator('header.bar').waitFor();
      await frames();
      await test.page.waitForFunction(() => !document.querySelector('.pf-wl-loading'));
      await frames();
    },
    /** Holds back the download of a fixture until the returned function is called. */
    async holdBack(name) {
      let release;
      const released = new Promise((resolve) => (release = resolve));
      // The page may have given up the request by then.
      await test.page.route(
        (url) => url.pathname.endsWith(`/${name}`),
        (route) => released.then(() => route.continue()).catch(() => {}),
      );
      return release;
    },
  };
  beforeAll(async () => {
    cpSync(join(ROOT, 'pkg/dist/www'), files.folder, { recursive: true });
    for (const [name, bytes] of Object.entries(fixtures)) files.write(name, bytes);
    site = await serveStatic(files.folder);
    browser = await launchChromium({ origins: [site.origin], ...browserOptions });
  });
  beforeEach(async () => {
    test.page = await browser.newPage();
    faults = [];
    test.page.on('pageerror', (error) => faults.push(error));
    // Mithril logs what a view throws. A missing file is what some tests are about.
    test.page.on(
      'console',
      (it) => it.type() === 'error' && !it.text().includes('404') && faults.push(it.text()),
    );
  });
  afterEach(async () => {
    await test.page.close();
    expect(faults.slice(0, 3)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await site?.close();
    files.remove();
  });
  return test;
}

/** Drops files or folders from disk on the page, as a user does. */
export async function dropPaths(page, files) {
  // Chromium ignores input until it has drawn the page.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 100, y: 300, data });
}
