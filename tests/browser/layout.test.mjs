// Every screen fits a phone, a laptop and a wide monitor, and passes axe-core in both themes.
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { sourceReport } from '../../scripts/make-source-sample.mjs';
import { launch, trace } from '../support/pytorch.mjs';
import { TRAINING, usePage } from './support/page.mjs';
import { expectText, tab } from './support/views.mjs';

const site = usePage({
  'one.json': trace([launch({ name: 'only', ts: 10, dur: 50, grid: 1 })]),
  'after.ncu-rep': sourceReport({ ways: 1 }),
});
const SOURCE = '?url=samples/made-up-transpose.ncu-rep';
const COMPARED =
  '?url=samples/made-up-h100-slower.pt.trace.json.gz&baseline=samples/made-up-h100.pt.trace.json.gz';

/** Each screen's address, and something that is drawn last on it. */
const SCREENS = [
  ['', '.welcome'],
  [`${TRAINING}#overview`, '.pf-wl-strip'],
  [`${TRAINING}#code`, '.pf-wl-roofline'],
  [`${TRAINING}#kernels`, '.pf-wl-curve'],
  [`${TRAINING}#communication`, '.pf-wl-grid'],
  [`${TRAINING}#memory`, '.pf-wl-grid'],
  [`${COMPARED}#changes`, '.pf-wl-changes'],
  [`${COMPARED}#kernels`, '.pf-wl-comparison'],
  [`${SOURCE}#kernels`, '.pf-wl-roofline'],
  [`${SOURCE}#kernels?view=source`, '.pf-wl-source__instructions table'],
  ['?url=after.ncu-rep&baseline=samples/made-up-transpose.ncu-rep#kernels', '.pf-wl-comparison .pf-wl-grid'],
  ['#calculator', '.pf-wl-curve'],
  ['#devices', '.listing'],
];

async function* screens() {
  for (const [address, last] of SCREENS) {
    // A change of the fragment alone does not read the profile again.
    const [search, fragment = ''] = address.split('#');
    if (decodeURIComponent(new URL(site.page.url()).search) === search && fragment)
      await site.page.evaluate((fragment) => (location.hash = fragment), fragment);
    else await site.visit(address);
    await site.settle();
    await site.page.locator(last).first().waitFor();
    yield address;
  }
}

test.each([390, 1280, 1920])('at %i px, nothing sticks out and no figure is cut short', async (width) => {
  await site.page.setViewportSize({ width, height: 800 });
  for await (const address of screens()) {
    const tooWide = await site.page.$$eval(
      'html, .pf-wl, .pf-wl-panel, .pf-wl-card, .pf-wl-headline, .pf-wl-details__body, .tool, .pf-wl-cell:not([data-stack=name]) > *',
      (all) =>
        all
          .filter((it) => it.scrollWidth > it.clientWidth + 1)
          .map((it) => `${it.className}: ${it.textContent.slice(0, 40)}`),
    );
    expect.soft(tooWide, address).toEqual([]);
  }
});

test.each([
  ['light', 1280],
  ['dark', 390],
])('axe-core finds nothing in the %s theme', async (colorScheme, width) => {
  await site.page.emulateMedia({ colorScheme });
  await site.page.setViewportSize({ width, height: 800 });
  for await (const address of screens()) {
    await site.page.evaluate(axe.source);
    const { violations } = await site.page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
    expect
      .soft(
        violations.map(
          ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].any[0]?.message}`,
        ),
        address,
      )
      .toEqual([]);
  }
});

test('on a phone, the table has room for several rows and the verdict for whole words', async () => {
  const { page } = site;
  await page.setViewportSize({ width: 390, height: 800 });
  await site.visit(COMPARED);
  await tab(page, 'Kernels').click();
  expect((await page.locator('.pf-wl-table__body').boundingBox()).height).toBeGreaterThan(240);
  const clipped = await page.$$eval('.bar .file, .bar select, .pf-wl-toolbar select', (all) =>
    all.filter((it) => {
      const { offsetWidth, scrollWidth } = it;
      it.style.cssText = 'flex: none; width: max-content';
      return it.tagName === 'SELECT' ? it.offsetWidth > offsetWidth + 1 : scrollWidth > offsetWidth + 1;
    }),
  );
  expect(clipped).toEqual([]);
  expect((await page.locator('.pf-wl-against b').boundingBox()).width).toBeGreaterThan(300);
});

test('a profile of one kernel opens on its details, over the full width', async () => {
  await site.visit('?url=one.json');
  const details = site.page.locator('.pf-wl-details');
  expect((await details.boundingBox()).width).toBe(1280);
  await expectText(details, '1 block of 256 threads');
});

test('on a phone, a table that scrolls sideways has a shadow at the edge that hides columns', async () => {
  const { page } = site;
  await page.setViewportSize({ width: 390, height: 800 });
  await site.visit(`${TRAINING}#communication`);
  const table = page.locator('.pf-wl-grid__scroller').first();
  await table.scrollIntoViewIfNeeded();
  expect(await table.evaluate((it) => it.scrollWidth > it.clientWidth + 48)).toBe(true);
  const shadowed = await table.screenshot();
  await table.evaluate((it) => it.style.setProperty('--wl-shadow', 'transparent'));
  expect((await table.screenshot()).equals(shadowed)).toBe(false);
});

test('the strip’s colours are far apart, and the flame graph names each of its own', async () => {
  const { page } = site;
  await site.visit(`${TRAINING}#code`);
  await page.locator('.pf-wl-flame [data-colour=kernel]').first().waitFor();
  const colours = (selector) => page.$$eval(selector, (all) => all.map((it) => it.dataset.colour));
  const named = await colours('.pf-wl-controls .pf-wl-swatch');
  expect(named).toEqual(expect.arrayContaining(['annotation', 'module', 'function', 'operator', 'kernel']));

  const categories = ['gemm', 'attention', 'convolution', 'elementwise', 'reduction', 'norm', 'layout'];
  const channels = await page
    .locator('.pf-wl-swatch')
    .first()
    .evaluate(
      (swatch, names) =>
        names.map((name) => {
          swatch.dataset.colour = name;
          return getComputedStyle(swatch).backgroundColor.match(/\d+/g).map(Number);
        }),
      categories,
    );
  const distances = channels.flatMap((one, at) =>
    channels.slice(0, at).map((other) => Math.hypot(...one.map((value, axis) => value - other[axis]))),
  );
  expect(Math.min(...distances)).toBeGreaterThan(80);
});
