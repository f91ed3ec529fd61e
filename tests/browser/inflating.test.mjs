// The Worker that reads a large gzip file has it inflated by another.
import { availableParallelism } from 'node:os';
import { describe, expect, test } from 'vitest';
import { gzipOf, LARGE_GZIP_PIECES as PIECES } from '../support/large-gzip.mjs';
import { dropPaths, usePage } from './support/page.mjs';

const it = usePage({
  'large.json.gz': gzipOf(),
  'unchecked.json.gz': Buffer.concat([
    gzipOf(PIECES.slice(0, 900)),
    gzipOf(PIECES.slice(900)).subarray(0, -8),
  ]),
  'dense.json.gz': gzipOf(PIECES.toSpliced(1000, 0, `{"ph":"M","name":"${'x'.repeat(60 << 20)}"},`)),
  'small.json.gz': gzipOf(PIECES.toSpliced(1, 1000)),
});

/** Drops the file once `change` has run in the reading Worker, and returns that Worker. */
async function drop(change = () => {}, name = 'large.json.gz') {
  await it.visit();
  const [worker] = await Promise.all([
    it.page.waitForEvent('worker'),
    it.page.evaluate(() => dispatchEvent(new Event('blur'))),
  ]);
  await worker.evaluate(() => {
    const { stringify } = JSON;
    globalThis.joinedSteps = 0;
    JSON.stringify = (value, ...rest) => {
      if (value?.reading?.joinInflated) globalThis.joinedSteps++;
      return stringify(value, ...rest);
    };
  });
  await worker.evaluate(change);
  await dropPaths(it.page, [it.path(name)]);
  return worker;
}

/** Returns how many steps came from the helper. */
async function open(change, { name, launches = '3,500', warnings = [] } = {}) {
  const worker = await drop(change, name);
  await expect.poll(() => it.page.locator('body').innerText()).toContain(`${launches} launches`);
  expect(await it.page.locator('[role=alert], [role=note]').allInnerTexts()).toEqual(warnings);
  await expect.poll(() => it.page.workers()).toEqual([worker]);
  return worker.evaluate(() => globalThis.joinedSteps);
}

describe.runIf(availableParallelism() > 1)('with a core to spare', () => {
  test('a helper inflates the file without cross-origin isolation, and then ends', async () => {
    expect(await open()).toBeGreaterThan(64);
    expect(await it.page.evaluate(() => crossOriginIsolated)).toBe(false);
  });

  test('the helper reads on into a second member, and tells that its checksum is missing', async () => {
    const warnings = [expect.stringContaining('fails its checksum')];
    expect(await open(undefined, { name: 'unchecked.json.gz', warnings })).toBeGreaterThan(64);
  });

  test('the helper stops at a step that holds too much, and the file still opens', async () => {
    const steps = await open(undefined, { name: 'dense.json.gz' });
    expect([steps > 15, steps < 32]).toEqual([true, true]);
  });

  test('a small file gets no helper', async () => {
    expect(await open(undefined, { name: 'small.json.gz', launches: '2,500' })).toBe(0);
  });

  test('the file opens where a Worker cannot start another', async () => {
    expect(await open(() => void delete globalThis.Worker)).toBe(0);
  });

  test('the file opens if the helper’s script cannot be fetched', async () => {
    const misdirect = () => {
      globalThis.Worker = new Proxy(Worker, {
        construct: (Real, [, options]) => new Real('none.js', options),
      });
    };
    expect(await open(misdirect)).toBe(0);
  });

  test('the file opens if the helper fails halfway', async () => {
    const spoilLaterSteps = () => {
      const { postMessage } = Worker.prototype;
      let count = 0;
      Worker.prototype.postMessage = function (...message) {
        postMessage.apply(this, ++count > 21 ? ['not bytes'] : message);
      };
    };
    expect(await open(spoilLaterSteps)).toBe(20);
  });

  test('cancelling ends the helper too', async () => {
    await drop(() => void (Worker.prototype.postMessage = () => {}));
    await expect.poll(() => it.page.workers().length).toBe(2);
    await it.page.getByRole('button', { name: 'Cancel' }).click();
    await expect.poll(() => it.page.workers().length).toBe(0);
  });
});
