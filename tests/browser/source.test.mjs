import { expect, test } from 'vitest';
import { sourceReport, TRANSPOSE } from '../../scripts/make-source-sample.mjs';
import { dropPaths, usePage } from './support/page.mjs';

const it = usePage({
  'no-text.ncu-rep': sourceReport({ text: null }),
  'no-lines.ncu-rep': sourceReport({ cubin: null }),
  'markup.ncu-rep': sourceReport({ text: TRANSPOSE.replace('= value * scale', '= <img src=x id=injected>') }),
  'transpose.cu': TRANSPOSE,
  'unrelated.cu': 'int x;',
});
const button = (name) => it.page.getByRole('button', { name, exact: true });
const chosen = () => it.page.locator('.pf-wl-code .pf-wl-chosen').innerText();
const instructions = () => it.page.locator('.pf-wl-source__instructions').innerText();

test('the sample leads to its hottest line, and a reload comes back to the source', async () => {
  await it.visit();
  await it.page.getByRole('button', { name: /A kernel, line by line/ }).click();
  await expect.poll(chosen).toContain('value * scale');
  const [row, pane] = await Promise.all(
    ['.pf-wl-chosen', '[aria-label="Source code"]'].map((at) => it.page.locator(at).boundingBox()),
  );
  expect(row.y + row.height).toBeLessThan(pane.y + pane.height);
  expect(await it.page.locator('.hljs-keyword').first().innerText()).toBe('constexpr');
  await button('Bank conflicts').click();
  await expect.poll(instructions).toMatch(/transpose\.cu:29[^]*LDS\s+shared load, 32 bits/);
  await button('Line 7').click();
  await expect.poll(instructions).toContain('sm_30_intrinsics.hpp:440 ← transpose.cu:7 ← transpose.cu:34');
  await it.page.reload();
  await expect.poll(chosen).toContain('value * scale');
});

test('a long list of instructions opens at its hottest', async () => {
  await it.visit('?url=no-lines.ncu-rep#kernels?view=source');
  const pane = it.page.locator('[aria-label="Instructions"]');
  const [row, box] = [await pane.locator('tr', { hasText: '0280' }).boundingBox(), await pane.boundingBox()];
  expect(await pane.evaluate((it) => it.scrollTop)).toBeGreaterThan(0);
  expect(row.y).toBeGreaterThan(box.y);
  expect(row.y + row.height).toBeLessThan(box.y + box.height);
});

test('a finding leads to its line, and source text stays text', async () => {
  await it.visit('?url=markup.ncu-rep#overview');
  await it.page.getByText('Uncoalesced global access').click();
  await button('transpose.cu:18').click();
  await expect.poll(chosen).toContain('scales[x * n]');
  expect(await it.page.locator('[data-line="30"]').innerText()).toContain('<img src=x id=injected>');
  expect(await it.page.locator('#injected').count()).toBe(0);
  await button('Back to the summary').click();
  await it.page.locator('.pf-wl-ladder').waitFor();
});

test('the user drops in the file that the report lacks, and a wrong one loses nothing', async () => {
  await it.visit('?url=no-text.ncu-rep');
  await button('Source').click();
  await button('Choose the file…').waitFor();
  await dropPaths(it.page, [it.path('unrelated.cu')]);
  expect(await it.page.getByRole('alert').innerText()).toContain('None of these is a source file');
  await dropPaths(it.page, [it.path('unrelated.cu'), it.path('transpose.cu')]);
  await expect.poll(chosen).toContain('value * scale');
  expect(await it.page.getByRole('alert').count()).toBe(0);
  it.files.write('transpose.cu', TRANSPOSE.replace('value * scale', 'value * other'));
  await dropPaths(it.page, [it.path('transpose.cu')]);
  await expect.poll(chosen).toContain('value * other');
});

test('without lines, it lists the instructions and says how to record lines', async () => {
  await it.visit('?url=no-lines.ncu-rep');
  await button('Source').click();
  await expect.poll(instructions).toContain('60 instructions without a line');
  expect(await it.page.locator('.pf-wl-source').innerText()).toContain('-lineinfo');
});
