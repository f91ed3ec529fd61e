import { expect, test } from 'vitest';
import { launch, trace } from '../support/pytorch.mjs';
import { TRAINING, usePage } from './support/page.mjs';

const it = usePage({ 'long-name.json': trace([launch({ name: 'k'.repeat(300_000), ts: 10, dur: 5 })]) });
const button = (name) => it.page.getByRole('button', { name, exact: true });

test('a link can ask for the kernels alone, and the rest is one click away', async () => {
  await it.visit(`${TRAINING}&detail=kernels`);
  await button('Read everything').waitFor();
  expect(await it.page.locator('.pf-wl-panel').innerText()).not.toContain('steady step');
  await button('Read everything').click();
  await expect.poll(() => it.page.locator('.pf-wl-panel').innerText()).toContain('steady step');
  expect(it.page.url()).not.toContain('detail');
});

test('a trace past a limit is offered the lighter reading, once', async () => {
  await it.visit('?url=long-name.json');
  await button('Read only the kernels').click();
  await it.settle();
  expect(await it.page.getByRole('alert').innerText()).toContain('which is the limit');
  expect(await button('Read only the kernels').count()).toBe(0);
});
