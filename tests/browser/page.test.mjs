import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { scratch, serve } from '../support/command.mjs';
import { launch, THREE_KERNELS, trace } from '../support/pytorch.mjs';
import { launchChromium } from './support/chromium.mjs';
import { column, expectText, metric, pickWith, row, tab } from './support/views.mjs';

const files = scratch();
let server, browser, page, faults;

beforeAll(async () => {
  server = await serve(files.write('run.pt.trace.json.gz', gzipSync(trace(THREE_KERNELS))));
  browser = await launchChromium({ origins: [server.origin] });
});
beforeEach(async () => {
  page = await browser.newPage();
  faults = [];
  page.on('pageerror', (error) => faults.push(error));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(server.origin) || faults.push(request.url()));
  await page.goto(`${server.url}#kernels`);
  await row(page, 'gemm').waitFor();
});
afterEach(async () => {
  await page.close();
  expect(faults).toEqual([]);
});
afterAll(async () => {
  await browser?.close();
  server?.close();
  files.remove();
});

const pick = (name, buffer) =>
  pickWith(page, 'Open…', { name, buffer, mimeType: 'application/octet-stream' });

const sentence = () => page.locator('.pf-wl-sentence');

test('?url= shows the table, and the costliest kernel with its true occupancy', async () => {
  expect(await column(page, 'share')).toEqual(['60%', '30%', '10%']);
  expect(await column(page, 'limiter')).toEqual(['shared memory', 'no limit', 'registers']);
  await expectText(
    sentence(),
    'Takes 60% of all kernel time; it is limited by shared memory to 2 blocks per SM, an occupancy of 25%.',
  );
  await expectText(page.locator('.pf-wl-details'), /PyTorch’s estimate0%A false 0/);
  expect(await page.locator('.pf-wl-curve circle').count()).toBe(3);
  expect(await page.locator('.pf-wl img').count()).toBe(0);
});

test('sort, filter, terminology and units', async () => {
  await page.getByRole('button', { name: 'Registers' }).click();
  await expect.poll(() => column(page, 'registers')).toEqual(['72', '64', '32']);
  await page.getByLabel('Filter kernels').fill('copy_');
  await expect.poll(() => column(page, 'name')).toEqual(['copy']);
  await page.getByLabel('Terminology').selectOption('hip');
  await expectText(sentence(), 'LDS to 2 work-groups per CU');
  await page.getByLabel('Scale units').uncheck();
  await expectText(metric(page, 'shared_mem_per_block'), '65,536byte/work-group');
});

test('the keyboard reaches a launch, which compares with a pinned baseline', async () => {
  await page.getByRole('button', { name: 'Pin as baseline' }).click();
  await page.locator('.pf-wl-table__body').press('ArrowRight');
  await row(page, 'Launch #2').waitFor();
  await page.keyboard.press('ArrowDown');
  await expectText(sentence(), 'This launch takes 400 µs');
  await page.keyboard.press('End');
  await expectText(metric(page, 'registers_per_thread'), '+8 (+12.5%)');
});

test('a dropped trace that names no GPU offers a picker', async () => {
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'anonymous.json'));
      return transfer;
    },
    String(trace(THREE_KERNELS, {})),
  );
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await expectText(page.locator('.file'), 'anonymous.json');
  await tab(page, 'Kernels').click();
  await expect.poll(() => column(page, 'occupancy')).toEqual(['–', '–', '–']);
  await page.getByLabel('GPU', { exact: true }).selectOption('NVIDIA H200');
  await expect.poll(() => column(page, 'occupancy')).toEqual(['37.5%', '100%', '37.5%']);
});

test('a bad file gets an error and loses nothing', async () => {
  await pick('notes.txt', Buffer.from('hello'));
  await expectText(page.getByRole('alert'), /notes.txt: This is plain text/);
  await row(page, 'copy').click();
  await expectText(sentence(), 'Takes 30%');
});

test('only the rows in sight are drawn', async () => {
  await pick(
    'many.json',
    trace(Array.from({ length: 20_000 }, (_, i) => launch({ name: 'many', ts: 20 * i + 20, dur: 5 }))),
  );
  await page.getByRole('button', { name: 'Show the table' }).click();
  await row(page, 'many').dblclick();
  await row(page, 'Launch #0 ').waitFor();
  await page.locator('.pf-wl-table__body').evaluate((body) => (body.scrollTop = body.scrollHeight));
  await row(page, 'Launch #19999').waitFor();
  expect(await page.locator('.pf-wl-table__row').count()).toBeLessThan(25);
});

test('every sample opens', async () => {
  await page.getByRole('button', { name: 'Samples' }).click();
  await page.getByRole('menu').waitFor();
  const titles = await page.getByRole('menuitem').allTextContents();
  expect(titles.join()).toMatch(/NVIDIA.*AMD.*Intel/);
  for (const title of titles) {
    await page.goto(server.origin);
    await page.getByRole('button', { name: title }).click();
    await tab(page, 'Kernels').click();
    if (title.includes('line by line'))
      await page.getByRole('button', { name: 'Back to the summary' }).click();
    await expectText(sentence(), /^Takes [\d.]+% of all kernel time/);
  }
});

test('a kernel opens in the calculator, whose state is in the address', async () => {
  await page.getByRole('link', { name: 'Open in the calculator' }).click();
  await expectText(page.locator('.pf-wl-figures'), /^Occupancy25%/);
  expect(await page.locator('.pf-wl-table').count()).toBe(0);
  await page.getByLabel('Bytes of shared memory', { exact: true }).fill('0');
  await page.reload();
  await expectText(page.locator('.pf-wl-figures'), /^Occupancy50%/);
  await page.getByRole('button', { name: 'AMD Instinct MI300X' }).click();
  await page.getByLabel('VGPRs per work-item, slider').fill('128');
  await page.getByLabel('SGPRs per wavefront', { exact: true }).fill('32');
  await expectText(page.locator('.pf-wl-limiting'), 'VGPRs4 · limit');
  await page.getByRole('link', { name: 'Profile' }).click();
  await row(page, 'gemm').waitFor();
});

test("a changed input frees the driver's pool", async () => {
  const kernel = 'arch=sm_86&blockSize=256&registersPerThread=64&sharedMemoryBytes=9000';
  await page.goto(`${server.origin}/#calculator?${kernel}&configuredSharedMemoryBytes=16384`);
  await expectText(page.locator('.pf-wl-figures'), /^Occupancy16.7%/);
  await page.getByLabel('Registers per thread', { exact: true }).fill('32');
  await expectText(page.locator('.pf-wl-figures'), /^Occupancy100%/);
});

test('another GPU keeps the inputs while the block size is empty', async () => {
  await page.goto(`${server.origin}/#calculator?device=H200&blockSize=&registersPerThread=88`);
  await page.getByRole('combobox', { name: 'GPU' }).selectOption('NVIDIA B200');
  await expectText(page.locator('.pf-wl-figures'), /^Occupancy25%/);
});

test('devices are found, compared and added', async () => {
  await page.getByRole('link', { name: 'Devices' }).click();
  await page.getByLabel('Search GPUs').fill('0x56a0');
  await page.getByRole('button', { name: 'Intel(R) Arc(TM) A770 Graphics' }).click();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByText('Load a catalogue file').click(),
  ]);
  await chooser.setFiles(join(ROOT, 'examples/devices.yaml'));
  await page.getByLabel('Compare with').selectOption('Made-up X1');
  await expectText(page.locator('.listing tr'), /^Xe-cores \/ SMs32200$/m);
});

test('a pasted log is attached to the open trace', async () => {
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    const log =
      "ptxas info : Compiling entry function 'copy' for 'sm_80'\nptxas info : Used 32 registers, used 0 barriers\n";
    clipboardData.setData('text/plain', log);
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await expectText(page.getByRole('status'), 'Matched 1 of 4 launches');
  await row(page, 'copy').click();
  await expectText(page.locator('.pf-wl-details'), 'Borrowed from the compiler’s output');
});

test('the example of another viewer feeds rows and follows picks', async () => {
  cpSync(join(ROOT, 'examples/viewer'), files.folder, { recursive: true });
  cpSync(join(ROOT, 'pkg/dist'), join(files.folder, 'node_modules/warplens/pkg/dist'), { recursive: true });
  // This serves any folder with an index.html; the plugin that it adds waits for a Perfetto that never starts.
  const host = await serve('--perfetto', files.folder);
  onTestFinished(host.close);
  const other = await launchChromium({ origins: [host.origin] });
  onTestFinished(() => other.close());
  const example = await other.newPage();
  await example.goto(host.origin);
  await expect.poll(() => column(example, 'occupancy')).toEqual(['25%', '25%', '100%']);
  await row(example, 'scale').dblclick();
  await row(example, 'Launch #1').click();
  await expectText(example.locator('output'), 'Picked launch 1: scale');
});
