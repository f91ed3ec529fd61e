// The page's one state: loading, the address and the history, and keeping the user's place.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { FILES, ncuReport } from '../support/formats.mjs';
import { launch, THREE_KERNELS, trace } from '../support/pytorch.mjs';
import { dropPaths, TRAINING, usePage } from './support/page.mjs';
import { chooseFromMenu, column, currentTab, expectText, pickWith, row, tab } from './support/views.mjs';

/** A run whose costliest kernel is called `name`. */
const run = (name, dur = 500, header) =>
  trace([launch({ name, ts: 10, dur }), launch({ name: 'small', ts: dur + 20, dur: 5 })], header);
const hostEvents = Array.from({ length: 4000 }, (_, at) => launch({ name: 'late', ts: 20 * at, dur: 1 })[0]);
const whole = gzipSync(trace([hostEvents, ...THREE_KERNELS]));

const site = usePage({
  'a.json': run('alpha'),
  'b.json': run('beta'),
  'slow.json': run('slow'),
  'fast.json': run('alpha', 100),
  'slower.json': run('alpha', 900),
  'anonymous.json': run('alpha', 500, {}),
  'cpu.json': trace([hostEvents]),
  'half.json.gz': whole.subarray(0, whole.length / 2),
  'many.json': trace(
    Array.from({ length: 80 }, (_, at) => launch({ name: `k${at}_`, ts: 200 * at + 10, dur: 100 - at })),
  ),
  'alpha.ncu-rep': ncuReport(['alpha'], { ids: ['dram__bytes.sum'] }),
  'counted.json': trace([
    launch({ name: 'alpha', ts: 10, dur: 50, grid: 90 }),
    launch({ name: 'small', ts: 70, dur: 5 }),
  ]),
  'amd.csv': FILES['rocprofv3-kernel-trace.csv'],
});
const title = () => site.page.locator('.file');
const alert = () => site.page.getByRole('alert');
const link = (name) => site.page.getByRole('link', { name, exact: true });
const button = (name) => site.page.getByRole('button', { name, exact: true });
const address = () => site.page.url().replace(/^[^?#]*/, '');
const pick = (name) => pickWith(site.page, 'Open…', site.path(name));
const expectOpen = (name) => expect.poll(() => title().textContent()).toBe(name);

async function start(link, name = 'a.json') {
  await site.visit(link);
  await expectOpen(name);
}

describe('loading', () => {
  test.each(['cpu.json', 'half.json.gz'])('%s has no kernels, and leaves the open profile', async (name) => {
    await start('?url=a.json');
    await dropPaths(site.page, [site.path(name)]);
    await expectText(alert(), new RegExp(`^${name} was not opened\\. \\w`));
    await expectOpen('a.json');
    expect(address()).toBe('?url=a.json');
  });

  test('an empty folder gets a message, and a full one is titled after the folder', async () => {
    mkdirSync(site.path('run-7'));
    await start('?url=a.json');
    await dropPaths(site.page, [site.path('run-7')]);
    await expectText(alert(), 'holds no files');
    writeFileSync(site.path('run-7/a-note.txt'), 'hello');
    writeFileSync(site.path('run-7/trace.json'), run('beta'));
    await dropPaths(site.page, [site.path('run-7')]);
    await expectOpen('run-7 (2 files)');
  });

  test.each(['?url=slow.json', '?url=a.json&baseline=slow.json'])(
    '%s shows progress, and yields to a newer file',
    async (slow) => {
      const release = await site.holdBack('slow.json');
      await site.visit(slow);
      await site.page.getByRole('progressbar').waitFor();
      const givenUp = site.page.waitForEvent('requestfailed', (request) =>
        request.url().endsWith('/slow.json'),
      );
      if (slow.includes('baseline')) await expectText(site.page.getByRole('status'), 'baseline slow.json');
      await pick('b.json');
      await expectOpen('b.json');
      release();
      await givenUp;
      await site.settle();
      await expectOpen('b.json');
      expect([address(), await site.page.locator('.pf-wl-against').count()]).toEqual(['', 0]);
    },
  );

  test('a baseline that is chosen while a profile is being read goes to that profile', async () => {
    const release = await site.holdBack('made-up-h100.pt.trace.json.gz');
    await start('?url=a.json');
    await chooseFromMenu(site.page, 'Samples', 'NVIDIA H100');
    await pickWith(site.page, 'Baseline…', site.path('fast.json'));
    release();
    await expectOpen('made-up-h100.pt.trace.json.gz');
    await expectText(site.page.locator('.pf-wl-against'), 'Baseline: fast.json');
  });

  test('a bad file leaves the user at the calculator, and overlapping good ones are one step', async () => {
    const { page } = site;
    await site.holdBack('made-up-h100.pt.trace.json.gz');
    await site.visit('#calculator');
    await dropPaths(page, [site.files.write('notes.txt', 'no profile')]);
    await expectText(alert(), 'plain text');
    expect(address()).toMatch(/^#calculator/);
    await chooseFromMenu(page, 'Samples', 'NVIDIA H100');
    await page.getByRole('progressbar').waitFor();
    await pick('b.json');
    await tab(page, 'Overview').waitFor();
    await page.goBack();
    await expectText(page.locator('[aria-current=page]'), 'Calculator');
    await expectOpen('');
  });

  test('the page works where the browser blocks its storage', async () => {
    await site.page.addInitScript(() => {
      const get = () => {
        throw new DOMException('Access is denied.', 'SecurityError');
      };
      for (const area of ['localStorage', 'sessionStorage']) Object.defineProperty(window, area, { get });
    });
    await start('?url=a.json');
    await site.page.getByLabel('Theme').selectOption('dark');
    expect(await site.page.locator('html').getAttribute('data-theme')).toBe('dark');
  });

  test('the sample with a baseline leads with its change', async () => {
    await site.visit();
    await site.page.getByRole('button', { name: 'Before and after' }).click();
    await expectText(site.page.locator('.pf-wl-against b'), /^Kernel time rose/);
  });

  test('a cancelled download leaves the address', async () => {
    await site.holdBack('slow.json');
    await site.visit('?url=slow.json');
    await button('Cancel').click();
    await expect.poll(address).toBe('');
    expect(await alert().count()).toBe(0);
  });

  test('a failed baseline is named, and its error goes when a good one is chosen', async () => {
    await start('?url=a.json&baseline=missing.json');
    await expectText(alert(), /missing\.json could not be fetched: status 404/);
    await pickWith(site.page, 'Baseline…', site.path('fast.json'));
    await site.page.locator('.pf-wl-against').waitFor();
    expect(await alert().count()).toBe(0);
  });

  test('an error in the device stays when there is a baseline', async () => {
    await start('?url=anonymous.json&device=Nonsense&baseline=fast.json', 'anonymous.json');
    await site.page.locator('.pf-wl-against').waitFor();
    await expectText(alert(), '"Nonsense" is not known');
  });
});

describe('the address and the history', () => {
  test('a baseline from disk, which a reload cannot bring back, is named', async () => {
    await start('?url=a.json');
    await pickWith(site.page, 'Baseline…', site.path('fast.json'));
    await button('Remove').waitFor();
    await site.page.reload();
    await expectText(alert(), /The baseline came from your disk/);
  });

  test('Back brings back the profile that its address names, and Forward the file from disk', async () => {
    const { page } = site;
    await start('?url=a.json&baseline=fast.json');
    await link('Calculator').click();
    await pick('b.json');
    await expectOpen('b.json');
    await page.goBack();
    await page.goBack();
    await expectOpen('a.json');
    await expectText(page.locator('.pf-wl-against'), 'Baseline: fast.json');
    expect(address()).toBe('?url=a.json&baseline=fast.json');
    await page.goForward();
    await page.goForward();
    await expectOpen('b.json');
  });

  test('an entry whose file was cancelled keeps that file, and does not stop Back', async () => {
    const { page } = site;
    await site.visit();
    await page.getByRole('button', { name: 'NVIDIA H100' }).click();
    await tab(page, 'Overview').waitFor();
    await pick('b.json');
    await expectOpen('b.json');
    const release = await site.holdBack('made-up-h100.pt.trace.json.gz');
    await page.goBack();
    await button('Cancel').click();
    await expect.poll(address).toBe('');
    await page.goBack();
    await page.locator('.welcome').waitFor();
    release();
    await page.goForward();
    await expectOpen('made-up-h100.pt.trace.json.gz');
    await expect.poll(address).toContain('made-up-h100');
  });

  test('Back brings back an attachment and the pin, and the attachment can be removed', async () => {
    const { page } = site;
    const counter = () => page.locator('.pf-wl-details', { hasText: 'Borrowed from launch' }).count();
    await start('?url=counted.json#kernels', 'counted.json');
    await pickWith(page, 'Attach…', site.path('alpha.ncu-rep'));
    await expect.poll(counter).toBe(1);
    await button('Pin as baseline').click();
    await expect.poll(address).toContain('pin=kernel_0');
    await pick('b.json');
    await expectOpen('b.json');
    await page.goBack();
    await expectText(page.locator('.pf-wl-pinned'), /^alpha/);
    await expect.poll(counter).toBe(1);
    await button('Remove alpha.ncu-rep').click();
    await expect.poll(counter).toBe(0);
    await expectText(page.locator('.pf-wl-pinned'), /^alpha/);
  });

  test('Back after a sample returns to the first screen', async () => {
    await site.visit();
    await site.page.getByRole('button', { name: 'NVIDIA H100' }).click();
    await tab(site.page, 'Overview').waitFor();
    await site.page.goBack();
    await site.page.locator('.welcome').waitFor();
  });

  test('a baseline that was changed or removed does not return with a reload', async () => {
    const { page } = site;
    for (const change of [
      () => button('Remove').click(),
      () => pickWith(page, 'Baseline…', site.path('slower.json')),
    ]) {
      await start('?url=a.json&baseline=fast.json');
      await change();
      await expect.poll(address).toBe('?url=a.json');
      await page.reload();
      await expectOpen('a.json');
      expect(await page.locator('.pf-wl-against').count()).toBe(0);
    }
  });

  test('a link brings back the tab, the step and the kernel', async () => {
    const { page } = site;
    await site.visit(TRAINING);
    await page.getByLabel('Step', { exact: true }).selectOption('ProfilerStep#3');
    await tab(page, 'Kernels').click();
    await row(page, 'attention_fwd').click();
    await expect.poll(address).toMatch(/#kernels\?step=ProfilerStep%233&kernel=\d+$/);
    const copied = page.url();
    await page.goto('about:blank');
    await page.goto(copied);
    await expectText(page.locator('.pf-wl-details h2'), 'attention_fwd');
    expect(await page.getByLabel('Step', { exact: true }).inputValue()).toBe('ProfilerStep#3');
  });

  test('what a link names and the profile lacks is left out', async () => {
    await start('?url=a.json#communication?step=Nine&gpu=4&kernel=99&range=x');
    await expect.poll(address).toBe('?url=a.json');
    expect(await currentTab(site.page)).toBe('Overview');
  });

  test.each([1, 2, 3])('in random walk %i, the address never disagrees with the screen', async (seed) => {
    const { page } = site;
    const clickIfThere = (locator) => locator.evaluateAll(([first]) => first?.click());
    const travel = async (by) => {
      const canGo = await page.evaluate((by) => window.navigation[by < 0 ? 'canGoBack' : 'canGoForward'], by);
      if (canGo) await (by < 0 ? page.goBack() : page.goForward());
    };
    const actions = {
      file: () => pick('b.json'),
      badFile: () => pick('cpu.json'),
      sample: () => chooseFromMenu(page, 'Samples', 'NVIDIA H100'),
      sampleWithBaseline: () => chooseFromMenu(page, 'Samples', 'Before and after'),
      cancel: () => clickIfThere(button('Cancel')),
      removeBaseline: () => clickIfThere(button('Remove')),
      kernels: () => clickIfThere(tab(page, 'Kernels')),
      code: () => clickIfThere(tab(page, 'Code')),
      calculator: () => link('Calculator').click(),
      profile: () => link('Profile').click(),
      back: () => travel(-1),
      backAgain: () => travel(-1),
      forward: () => travel(1),
      reload: () => page.reload(),
    };
    /** Read in one go, as the page may be changing. */
    const disagreement = () =>
      page.evaluate(() => {
        const text = (selector) => document.querySelector(selector)?.textContent ?? '';
        const query = new URLSearchParams(location.search);
        const fileOf = (key) => query.get(key)?.split('/').at(-1) ?? '';
        const [fragment] = location.hash.slice(1).split('?');
        const isTool = text('[aria-current=page]') === 'Calculator';
        const shownTab = document.querySelector('[role=tabpanel]')?.dataset.tab ?? '';
        const pairs = [
          [fileOf('url'), ['b.json', 'cpu.json'].includes(text('.file')) ? '' : text('.file')],
          [fragment === 'calculator', isTool],
          ...(isTool ? [] : [[fileOf('baseline'), text('.pf-wl-against span').replace('Baseline: ', '')]]),
          ...(isTool || (!fragment && ['overview', 'changes'].includes(shownTab))
            ? []
            : [[fragment, shownTab]]),
        ];
        return pairs.filter(([inAddress, onScreen]) => inAddress !== onScreen);
      });
    const step = fc.tuple(fc.constantFrom(...Object.keys(actions)), fc.boolean());
    const walk = fc.sample(step, { seed, numRuns: 30, unbiased: true });
    await start('?url=a.json&baseline=fast.json');
    for (const [at, [action, waits]] of walk.entries()) {
      await actions[action]();
      // Without a wait, the next action comes while this one is still loading.
      if (!waits && at < walk.length - 1) continue;
      await site.settle();
      await expect
        .poll(disagreement, { message: walk.slice(0, at + 1).join(' '), timeout: 10_000 })
        .toEqual([]);
    }
  });
});

describe('keeping one’s place', () => {
  const registers = () => site.page.getByLabel('Registers per thread', { exact: true });

  test('the tools keep their inputs when their tab is clicked', async () => {
    const { page } = site;
    await site.visit('#calculator');
    await registers().fill('40');
    await link('Devices').click();
    await page.getByLabel('Search GPUs').fill('MI300');
    for (let clicks = 0; clicks < 2; clicks++) {
      await link('Calculator').click();
      await expect.poll(() => registers().inputValue()).toBe('40');
    }
    await link('Devices').click();
    await expect.poll(() => page.getByLabel('Search GPUs').inputValue()).toBe('MI300');
  });

  test('the calculator’s inputs outlast a reload on another page', async () => {
    await site.visit('#calculator');
    await registers().fill('40');
    await link('Devices').click();
    await site.page.reload();
    await link('Calculator').click();
    await expect.poll(() => registers().inputValue()).toBe('40');
  });

  test('a narrowed run offers to show all of it again', async () => {
    await site.visit(`${TRAINING}#code?step=ProfilerStep%233&gpu=1`);
    await button('Show all').click();
    await expect.poll(address).toMatch(/#code$/);
  });

  test('the registers come back after a look at another vendor’s GPU', async () => {
    await site.visit('#calculator');
    await button('AMD Instinct MI300X').click();
    await site.page.getByLabel('Work-items per work-group', { exact: true }).fill('128');
    await button('NVIDIA H200').click();
    await expect.poll(() => registers().inputValue()).toBe('88');
    expect(address()).toContain('blockSize=128');
  });

  test('a device file reaches the open profile, and outlasts a reload', async () => {
    const { page } = site;
    await start('?url=anonymous.json', 'anonymous.json');
    await link('Devices').click();
    await pickWith(page, 'Load a catalogue file…', join(ROOT, 'examples/devices.yaml'));
    await button('Made-up X1').waitFor();
    await link('Profile').click();
    await page.getByLabel('GPU', { exact: true }).selectOption('Made-up X1');
    await expect.poll(address).toContain('device=Made-up+X1');
    await page.reload();
    await expectText(page.locator('.pf-wl-headline'), 'Made-up X1');
    await link('Devices').click();
    await button('Made-up X1').waitFor();
  });

  test('an unknown GPU to compare with leaves the other in sight', async () => {
    await site.visit('#devices?device=MI300X&versus=Unknown');
    await expectText(alert(), '"Unknown" is not known');
    await site.page.getByRole('heading', { name: 'AMD Instinct MI300X' }).waitFor();
  });

  test('another kernel’s details start at the top, under its name', async () => {
    const { page } = site;
    await start('?url=a.json#kernels');
    const scrolled = () => page.locator('.pf-wl-details__body').evaluate((body) => body.scrollTop);
    await button('Metrics').click();
    await expect.poll(scrolled).toBeGreaterThan(300);
    expect((await page.locator('.pf-wl-details h2').boundingBox()).y).toBeGreaterThan(80);
    await row(page, 'small').click();
    await expectText(page.locator('.pf-wl-details h2'), 'small');
    expect(await scrolled()).toBe(0);
  });

  test('the picked row stays in sight through sorting and filtering', async () => {
    const { page } = site;
    const [filter, picked] = [
      page.getByLabel('Filter kernels'),
      page.locator('.pf-wl-table__row[aria-selected=true]'),
    ];
    await start('?url=many.json#kernels', 'many.json');
    await filter.fill('k60_');
    await row(page, 'k60_').click();
    await filter.fill('');
    await expect.poll(() => picked.getAttribute('aria-rowindex')).toBe('62');
    await button(/^Total/).click();
    await expect.poll(() => picked.getAttribute('aria-rowindex')).toBe('21');

    await filter.fill('k60_');
    await tab(page, 'Overview').click();
    await button('k2_').click();
    await expectText(picked, 'k2_');
    expect(await filter.inputValue()).toBe('');
  });

  test('terminology is automatic again for another vendor’s file', async () => {
    const terminology = site.page.getByLabel('Terminology');
    await start('?url=a.json');
    await terminology.selectOption('opencl');
    await pick('b.json');
    await expectOpen('b.json');
    expect(await terminology.inputValue()).toBe('opencl');
    await pick('amd.csv');
    await expectOpen('amd.csv');
    await expectText(terminology.locator(':checked'), 'Automatic');
  });

  test('a menu acts on Enter, and never on an arrow key', async () => {
    const { page } = site;
    const downloads = [];
    page.on('download', (download) => downloads.push(download.suggestedFilename()));
    await start('?url=a.json');
    for (const [menu, second] of [
      ['Samples', 'A kernel, line by line'],
      ['Export', 'Report as Markdown'],
    ]) {
      await button(menu).press('ArrowDown');
      await page.locator('[role=menuitem]:focus').press('ArrowDown');
      await expectText(page.locator(':focus'), second);
    }
    expect([address(), downloads]).toEqual(['?url=a.json', []]);
    await page.keyboard.press('Enter');
    await expect.poll(() => downloads).toEqual(['warplens-report.md']);
  });

  test('Pin is in sight, and marks its row', async () => {
    await start('?url=a.json#kernels');
    expect((await button('Pin as baseline').boundingBox()).y).toBeLessThan(250);
    await button('Pin as baseline').click();
    await expectText(site.page.locator('.pf-wl-pinned'), /^alpha/);
    expect(await column(site.page, 'name')).toEqual(['alpha', 'small']);
  });
});

describe('the calculator and the devices', () => {
  const figures = () => site.page.locator('.pf-wl-figures');

  test('a kernel keeps its product, and its grid gives waves', async () => {
    await start('?url=a.json#kernels');
    await link('Open in the calculator').click();
    await expectText(site.page.locator('.calculator select :checked'), 'NVIDIA A100-SXM4-80GB');
    // 4,320 blocks, at 8 on each of 108 SMs.
    await expectText(figures(), /Waves5$/);
  });

  test('the carve-out and CU mode have controls', async () => {
    const { page } = site;
    await site.visit('#calculator?arch=sm_80&blockSize=256&registersPerThread=32&sharedMemoryBytes=16384');
    await expectText(figures(), /^Occupancy100%/);
    await page.getByRole('spinbutton', { name: 'Carve-out' }).fill('10');
    await expectText(figures(), /^Occupancy12.5%/);
    await site.visit('#calculator?arch=gfx1100&blockSize=256&registersPerThread=32');
    await expectText(figures(), 'per WGP');
    await page.getByLabel('CU mode').check();
    await expectText(figures(), 'per CU');
  });

  test('Enter takes the only match, and a PCI id says what it tells', async () => {
    const { page } = site;
    const search = page.getByLabel('Search GPUs');
    await site.visit('#devices');
    await search.fill('mi325');
    await expect.poll(() => page.locator('.results li').count()).toBe(1);
    await search.press('Enter');
    await page.getByRole('heading', { name: 'AMD Instinct MI325X' }).waitFor();
    await search.fill('0x56a0');
    await expectText(page.locator('form'), /share that architecture.*Only Intel’s PCI ids are known/);
    await search.fill('10de:2330');
    await expectText(page.locator('form'), /Only Intel’s PCI ids are known\. Search/);
  });
});
