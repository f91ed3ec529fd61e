import { readFileSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { memoryCap } from '../support/capped.mjs';
import { scratch, serve, warplens } from '../support/command.mjs';
import { A100, launch, manyNames, trace } from '../support/pytorch.mjs';
import { launchChromium } from './support/chromium.mjs';
import { card, chooseFromMenu, column, expectText, metric, pickWith, row, tab } from './support/views.mjs';

const files = scratch();
const run = (name, dur, registers, other) =>
  files.write(
    name,
    trace([
      launch({ name: 'norm', ts: 0, dur, block: 128, registers }),
      launch({ name: other, ts: dur, dur: 200, grid: 27 }),
    ]),
  );
const [before, after] = [run('before.json', 500, 96, 'naive'), run('after.json', 700, 128, '<b>tiled')];
let server, browser, page;

beforeAll(async () => {
  server = await serve(after);
  browser = await launchChromium({ origins: [server.origin] });
});
beforeEach(async () => {
  page = await browser.newPage();
  await page.goto(server.url);
  await tab(page, 'Overview').waitFor();
  return () => page.close();
});
afterAll(async () => {
  await browser?.close();
  server?.close();
  files.remove();
});

const pick = (button, paths) => pickWith(page, button, paths);

test('the overview leads to a kernel, whose section shows the same finding', async () => {
  await expectText(page.locator('.pf-wl-finding'), /Grid too small for the GPU<b>tiled≈ 150 µs/);
  await page.getByRole('button', { name: 'Show the kernel' }).first().click();
  await expectText(
    page.locator('.pf-wl-section', { hasText: 'Launch Statistics' }).locator('.pf-wl-finding'),
    /27 blocks for 108 SMs/,
  );
});

test('a dropped baseline shows in the table and the details, and a bad one leaves it', async () => {
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'before.json'));
      return transfer;
    },
    readFileSync(before, 'utf8'),
  );
  await tab(page, 'Kernels').click();
  await page.dispatchEvent('.pf-wl-table', 'dragenter', { dataTransfer });
  await page.locator('.pf-wl-drop').waitFor();
  await page.dispatchEvent('.pf-wl-drop', 'drop', { dataTransfer });
  await expect.poll(() => column(page, 'change')).toEqual(['+40%', 'new']);
  await expectText(page.locator('.pf-wl-comparison'), /registers 96 → 128, so 5 → 4 blocks per SM/);
  await expectText(metric(page, 'registers_per_thread'), /\+32 \(\+33\.3%\)/);

  await pick('Baseline…', files.write('notes.txt', 'not a profile'));
  await expectText(page.getByRole('alert'), /plain text/);
  await expectText(page.locator('.pf-wl-against'), /Baseline: before\.json/);

  await row(page, 'tiled').click();
  await expectText(page.locator('.pf-wl-comparison'), /no kernel like this one/);
  await page.getByLabel('Kernel of the baseline').selectOption('naive');
  await expect.poll(() => column(page, 'change')).toEqual(['+40%', 'within noise']);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => column(page, 'change')).toEqual(['+40%', 'new']);
  await page.getByLabel('Kernel of the baseline').selectOption('naive');

  await tab(page, 'Changes').click();
  await expectText(card(page, 'Operators that changed'), /aten::mm\+200 µs700 µs900 µs/);
  const boxes = (colour) => page.locator(`.pf-wl-flame [data-colour=${colour}]`).allTextContents();
  await expect.poll(() => boxes('slower')).toEqual(['aten::mm', 'norm']);
  expect(await boxes('same')).toEqual(['<b>tiled']);
  await expectText(page.locator('.pf-wl-changes'), /^norm\+200 µs/);

  await page.getByRole('button', { name: 'Remove' }).click();
  await tab(page, 'Changes').waitFor({ state: 'detached' });
  await tab(page, 'Kernels').click();
  await expect.poll(() => column(page, 'share')).toHaveLength(2);
  expect(await column(page, 'change')).toEqual([]);
});

test('the page exports what the command writes', async () => {
  await pick('Baseline…', before);
  for (const [label, args] of [
    ['Comparison as Markdown', ['compare', before, after, '--markdown']],
    ['Report as HTML', ['report', after, '--html']],
  ]) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      chooseFromMenu(page, 'Export', label),
    ]);
    const text = readFileSync(await download.path(), 'utf8');
    // The page knows a file's name, but not its folder.
    expect(text).toBe(warplens(...args).stdout.replaceAll(dirname(before) + sep, ''));
  }
});

test('an export names the compared files, and says that it drops the filter', async () => {
  await pick('Baseline…', before);
  await tab(page, 'Kernels').click();
  await page.getByLabel('Filter kernels').fill('norm');
  for (const [format, names] of [
    ['text', /Base: before\.json · .*New: after\.json · /s],
    ['CSV', /,"before\.json","after\.json"/],
  ]) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      chooseFromMenu(page, 'Export', `Comparison as ${format} (whole run, no filter)`),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(names);
  }
});

test('a baseline that crashes the engine leaves the profile, its baseline and its pairs', async () => {
  const capped = await launchChromium({ origins: [server.origin], flags: [`--js-flags=${memoryCap(24)}`] });
  onTestFinished(() => capped.close());
  const page = await capped.newPage();
  await page.goto(server.url);
  await pickWith(page, 'Baseline…', before);
  await tab(page, 'Kernels').click();
  await row(page, 'tiled').click();
  await page.getByLabel('Kernel of the baseline').selectOption('naive');
  await expect.poll(() => column(page, 'change')).toEqual(['+40%', 'within noise']);

  await pickWith(page, 'Baseline…', files.write('huge.json', manyNames(24)));
  await expectText(
    page.getByRole('alert'),
    /out of memory.* while it read huge\.json\. The open profile was/,
  );
  await expectText(page.locator('.pf-wl-details h2'), 'tiled');
  await row(page, 'norm').click();
  await expectText(page.locator('.pf-wl-comparison'), 'registers 96 → 128');
  expect(await column(page, 'change')).toEqual(['+40%', 'within noise']);
});

test('ranks are read by Workers of their own, and the one that lags is marked', async () => {
  const rank = (rank, dur) => {
    const events = [
      launch({ name: 'work', ts: 0, dur }),
      launch({ name: 'ncclKernel', ts: dur, dur: 1000 - dur }),
    ];
    return files.write(
      `rank${rank}.json`,
      trace(events, { deviceProperties: [A100], distributedInfo: { rank } }),
    );
  };
  let workers = 0;
  page.on('worker', () => workers++);
  await pick('Open…', [rank(0, 600), rank(1, 900)]);
  await expectText(
    page.locator('.pf-wl-gpus'),
    /^Rank 0, GPU 0Compute600 µs.*Rank 1, GPU 0lagsCompute900 µs/,
  );
  await tab(page, 'Kernels').click();
  await expect.poll(() => column(page, 'total')).toEqual(['1.50 ms', '500 µs']);
  expect(workers).toBe(1 + Math.min(2, await page.evaluate(() => navigator.hardwareConcurrency)));
  await expect.poll(() => page.workers().length).toBe(1);
});

test('a stake that is added up over GPUs says so', async () => {
  const rank = (rank) =>
    files.write(
      `small${rank}.json`,
      trace(
        [launch({ name: 'small', ts: 0, dur: 200, grid: 27 }), launch({ name: 'other', ts: 200, dur: 100 })],
        { deviceProperties: [A100], distributedInfo: { rank } },
      ),
    );
  await pick('Open…', [rank(0), rank(1)]);
  await expectText(page.locator('.pf-wl-finding .pf-wl-stake'), '≈ 300 µs over 2 GPUs');
});

test('a Worker that cannot start is named as the cause, and is tried again for the next file', async () => {
  await page.route('**/worker*.js', (route) => route.abort());
  await page.goto(`${server.origin}/`, { waitUntil: 'networkidle' });
  await pick('Open…', [before, after]);
  await expectText(page.getByRole('alert'), /The Worker could not start/);

  await page.goto(`${server.origin}/`, { waitUntil: 'networkidle' });
  await page.unroute('**/worker*.js');
  await pick('Open…', [before]);
  await tab(page, 'Overview').waitFor();
});
