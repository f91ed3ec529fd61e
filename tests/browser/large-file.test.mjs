import { expect, test } from 'vitest';
import { longTrace } from '../support/long-trace.mjs';
import { dropPaths, usePage } from './support/page.mjs';

const it = usePage({ 'long.json': longTrace() }, { flags: ['--js-flags=--expose-gc'] });

test('a reading survives garbage collection while it waits for the file', async () => {
  await it.visit();
  const [worker] = await Promise.all([
    it.page.waitForEvent('worker'),
    it.page.evaluate(() => dispatchEvent(new Event('blur'))),
  ]);
  await worker.evaluate(() => void setInterval(globalThis.gc, 0));
  await dropPaths(it.page, [it.path('long.json')]);
  await expect.poll(() => it.page.locator('body').innerText()).toContain('4,000 launches');
});
