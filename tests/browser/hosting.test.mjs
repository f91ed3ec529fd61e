// The built page as a static site: under a sub-path and a strict policy, in both browsers.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { memoryCap } from '../support/capped.mjs';
import { FILES } from '../support/formats.mjs';
import { databaseOf, EXPORT, launches } from '../support/nsys.mjs';
import { manyNames } from '../support/pytorch.mjs';
import { launchChromium } from './support/chromium.mjs';
import { launchFirefox } from './support/firefox.mjs';
import { serveStatic } from './support/static-site.mjs';
import { expectText } from './support/views.mjs';

const PAGE = join(ROOT, 'pkg/dist/www');
/** As a header it binds the Worker too, which the page's own policy does not. */
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'";

async function open(folder, launch) {
  const site = await serveStatic(folder, {
    headers: { 'content-security-policy': `${POLICY}; report-uri /violation` },
  });
  onTestFinished(site.close);
  const browser = await launch({ origins: [site.origin] });
  onTestFinished(() => browser.close());
  return { site, page: await browser.newPage() };
}

/** With calls that Playwright and Puppeteer share. */
function drop(page, name, bytes) {
  return page.evaluate(
    ([name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      const event = new Event('drop', { bubbles: true, cancelable: true });
      document.body.dispatchEvent(Object.assign(event, { dataTransfer }));
    },
    [name, Buffer.from(bytes).toString('base64')],
  );
}

test.each([
  ['Chromium', launchChromium],
  ['Firefox', launchFirefox],
])('in %s, the page works and asks only for its own files', async (_, launch) => {
  const { site, page } = await open(PAGE, launch);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error));
  const shows = (text) => expect.poll(() => page.evaluate(() => document.body.textContent)).toMatch(text);
  await page.goto(site.url);

  const press = (text) =>
    page.evaluate(
      (text) =>
        [...document.querySelectorAll('button')].find((it) => it.textContent.startsWith(text)).click(),
      text,
    );

  await press('A slow training run');
  await shows('The GPU waits for the data loader');
  for (const [tab, text] of [
    ['Code', /model\.py\(9\): gelu.*Operators by shape/s],
    ['Communication', /arrives last/],
    ['Memory', /Held at the peak/],
    ['Kernels', /Takes [\d.]+% of all kernel time/],
  ]) {
    await press(tab);
    await shows(text);
  }
  await page.evaluate(() => history.back());
  await shows(/Held at the peak/);
  await drop(page, 'trace.json', FILES['pytorch.json']);
  await shows(/trace\.json.*3 kernels/s);
  await press('Kernels');
  await shows('limited by shared memory to 2 blocks per SM');
  await drop(page, 'run.sqlite', databaseOf(EXPORT + launches(3, 0)));
  await shows('Made-up Ampere');
  await press('Kernels');
  await shows('Open in the calculator');
  await page.evaluate(() =>
    [...document.links].find((it) => /in the calculator/.test(it.textContent)).click(),
  );
  await shows(/Occupancy[\d.]+%.*AMD Instinct MI300X/s);

  expect(faults).toEqual([]);
  const base = new URL(site.url).pathname;
  const isOwnFile = (path) => path.startsWith(base) && existsSync(join(PAGE, path.slice(base.length)));
  expect(site.requests).toContain(`${base}warplens.wasm`);
  expect(site.requests.filter((path) => !isOwnFile(path))).toEqual([]);

  // A violation, which any request to another site is, would have shown among them.
  await page.evaluate(() => void (new Image().src = 'data:,'));
  await expect.poll(() => site.requests).toContain('/violation');
});

test('the first screen, the calculator and the devices fetch only the small module', async () => {
  const { site, page } = await open(PAGE, launchChromium);
  const modules = () => site.requests.filter((path) => path.endsWith('.wasm')).map((path) => basename(path));
  await page.goto(site.url, { waitUntil: 'networkidle' });
  await page.getByRole('link', { name: 'Calculator' }).click();
  await expectText(page.getByRole('region', { name: 'Result' }), /Occupancy25%/);
  await page.getByRole('link', { name: 'Devices' }).click();
  await page.getByRole('heading', { name: 'Instructions' }).waitFor();
  expect(modules()).toEqual(['warplens-calculator.wasm']);

  await drop(page, 'devices.yaml', readFileSync(join(ROOT, 'examples/devices.yaml')));
  await page.getByRole('button', { name: 'Made-up X1' }).waitFor();
  expect(modules()).toEqual(['warplens-calculator.wasm', 'warplens.wasm']);
});

const launchShortOfMemory = (options) =>
  launchChromium({ ...options, flags: [`--js-flags=${memoryCap(24)}`] });

test('when memory runs out, the page says so and opens the next file', async () => {
  const { site, page } = await open(PAGE, launchShortOfMemory);
  await page.goto(site.url);
  await drop(page, 'large.json', manyNames(24));
  await expectText(page.getByRole('alert'), /ran out of memory/);
  await drop(page, 'trace.json', FILES['pytorch.json']);
  await expectText(page.locator('.pf-wl-list'), /60%.*30%.*10%/);
});

test('so does the plain API in a browser', async () => {
  const { site, page } = await open(join(ROOT, 'pkg/dist'), launchShortOfMemory);
  await page.goto(`${site.url}www/`);
  // As text, since Vitest would rewrite the import.
  await page.evaluate(`import('../browser.js').then((warplens) => void (window.warplens = warplens))`);
  const countLaunches = async (text) => {
    const opening = window.warplens.openProfile(new Blob([text]));
    return opening.then(
      (profile) => profile.summary().launchCount,
      (error) => error.code,
    );
  };
  expect(await page.evaluate(countLaunches, String(manyNames(24)))).toBe('crashed');
  expect(await page.evaluate(countLaunches, String(FILES['pytorch.json']))).toBe(4);
});
