import { expect, test } from 'vitest';
import { compiledPath } from '../support/compiled.mjs';
import { dropPaths, usePage } from './support/page.mjs';
import { card, column, expectText, pickWith, tab } from './support/views.mjs';

const site = usePage();

test('a compiled file shows its targets, and a change leads to the kernel on that target', async () => {
  const { page } = site;
  await site.visit();
  await dropPaths(page, [compiledPath('worse-zstd.fatbin')]);
  await expect.poll(() => column(page, 'target')).toEqual(['2 targets', '2 targets', '2 targets']);
  expect(await column(page, 'stack')).toEqual(['64 B', '184 B', '0 B']);

  await pickWith(page, 'Baseline…', compiledPath('lz4.fatbin'));
  await expectText(page.locator('.pf-wl-against b'), '2 kernels lose a block and 1 kernel spills more');
  await tab(page, 'Changes').click();
  await card(page, 'Resources that changed').getByRole('button', { name: 'stage' }).last().click();
  await expectText(page.locator('.pf-wl-details'), /sm_90a/);
  await expectText(page.locator('.pf-wl-details h2'), 'stage');
});

test('the calculator bounds the clusters, and offers at most 255 registers', async () => {
  await site.visit('#calculator');
  await site.page.getByLabel('Blocks per cluster').first().fill('4');
  await expectText(site.page.locator('.calculator'), /≤ 66/);
  expect(
    await site.page.locator('.control', { hasText: 'Registers per' }).getByRole('slider').getAttribute('max'),
  ).toBe('255');
});
