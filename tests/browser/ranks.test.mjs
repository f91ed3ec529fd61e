import { expect, test } from 'vitest';
import { delaysOf, jobOf } from '../support/job.mjs';
import { usePage } from './support/page.mjs';
import { card, currentTab, expectText, tab } from './support/views.mjs';
import { tar } from '../support/archives.mjs';

const archiveOf = (count, slow) =>
  tar(Object.fromEntries(jobOf(delaysOf(count, slow)).map((trace, rank) => [`${rank}.json`, trace])));
const site = usePage({ 'small.tar': archiveOf(8, { 5: 3000 }), 'large.tar': archiveOf(200, { 77: 3000 }) });

/** The cells that have the full colour. */
const hottest = (map) => map.locator('.pf-wl-heat__cell[style*="100%"]');

async function openMap(name) {
  await site.visit(`?url=${name}`);
  await tab(site.page, 'Communication').click();
  return card(site.page, 'Ranks by step');
}

test('the heat map marks the straggler, and a cell leads to its rank and step', async () => {
  const map = await openMap('small.tar');
  await expect.poll(() => map.locator('.pf-wl-heat__cell').count()).toBe(8 * 4);
  await expectText(card(site.page, 'Spread over the GPUs'), /Communication.*rank 5 \(200 µs\)/);
  await map.getByRole('combobox').selectOption('Idle');
  await expect.poll(() => hottest(map).last().getAttribute('data-side')).toBe('above');
  await hottest(map).last().hover();
  await expectText(map, /Rank 5, GPU 0 in ProfilerStep#3: .* above the median/);
  await hottest(map).last().click();
  await expect.poll(() => currentTab(site.page)).toBe('Overview');
  await card(site.page, 'ProfilerStep#3').first().waitFor();
});

test('where ranks share a cell, it shows the outlier', async () => {
  const map = await openMap('large.tar');
  await expectText(map, /A cell stands for 4 GPUs/);
  expect(await hottest(map).evaluateAll((cells) => cells.map(({ title }) => title.split(',')[0]))).toEqual(
    Array(4).fill('Rank 77'),
  );
});

test('among many ranks, the straggler comes first and leads to its own overview', async () => {
  await openMap('large.tar');
  await expectText(card(site.page, 'Each GPU over the whole run').locator('li').first(), /^Rank 77/);
  const first = card(site.page, 'Who waits for whom').getByRole('button').first();
  await expectText(first, /^Rank 77/);
  await first.click();
  await expect.poll(() => currentTab(site.page)).toBe('Overview');
  const picker = site.page.getByRole('combobox', { name: 'Rank' });
  await expectText(picker.locator('option:checked'), /^Rank 77,/);
  const options = await picker.locator('option').allTextContents();
  expect(options.slice(1, 4).map((label) => label.split(',')[0])).toEqual(['Rank 0', 'Rank 1', 'Rank 2']);
});
