// The costliest kernels of a large trace are shown before the trace has been linked and analysed.
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { launch, THREE_KERNELS, trace } from '../support/pytorch.mjs';
import { dropPaths, usePage } from './support/page.mjs';

const FILLER = Array(500_000).fill({ ph: 'M' });
const usual = (name, from) =>
  Array.from({ length: 9 }, (_, at) => launch({ name, ts: from + 5000 * at, dur: 7 }));

/** Its end covers the later kernels, so it is cut short, unless its call shows that its start is on another clock. */
function overrunning(name, ts, callTs) {
  const [operator, call, kernel] = launch({ name, ts, dur: 90_000 });
  return [operator, { ...call, ts: callTs }, kernel];
}

const KERNELS = [
  overrunning('clipped', 10_000, 9000),
  ...usual('clipped', 11_000),
  overrunning('stray', 200_000, 9_000_000),
  ...usual('stray', 201_000),
];
const LARGE = trace([FILLER, ...KERNELS]);

// Compressed, the filler would be so small that its format is only told once the file has ended.
const GZIPPED = gzipSync(LARGE, { level: 0 });
const edited = (from, to) => String(LARGE).replace(from, to);

const it = usePage({
  'large.json': LARGE,
  // The server would have the browser unpack a file whose name ends in .gz.
  'large.gzipped': GZIPPED,
  'bad-checksum.gzipped': GZIPPED.with(-6, GZIPPED.at(-6) ^ 1),
  'torn.json': edited('{"ph":"M"}', '{"ph":"M"]]'),
  'bad-kernel.json': edited(/("cat":"kernel".*?"dur":)7/, '$1"x"'),
  'cut.json': LARGE.subarray(0, -100),
  'small.json': trace(THREE_KERNELS),
});
const preview = () => it.page.locator('.pf-wl-preview');
const headline = () => it.page.locator('.pf-wl-headline');

/** Holds back what Workers answer after a preview, until `release()` is called in the page. */
async function visit(address) {
  await it.page.addInitScript(() => {
    const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, 'onmessage');
    const released = new Promise((resolve) => (window.release = resolve));
    Object.defineProperty(Worker.prototype, 'onmessage', {
      set(listener) {
        set.call(this, async (event) => {
          if (this.isHeld) await released;
          if (event.data.preview) this.isHeld = window.hadPreview = true;
          listener(event);
        });
      },
    });
  });
  await it.visit(address);
}

test.each(['large.json', 'large.gzipped'])('the preview of %s has the final figures', async (name) => {
  await visit(`?url=${name}`);
  await preview().waitFor();
  const early = await preview()
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].flatMap((cell) => cell.textContent || [])));
  const [text, box] = [await headline().innerText(), await headline().boundingBox()];
  expect(early.map(([name, , total]) => `${name} ${total}`)).toEqual(['stray 90.1 ms', 'clipped 1.06 ms']);
  expect(await it.page.locator('.welcome').count()).toBe(0);

  await it.page.evaluate(() => window.release());
  await it.page.getByRole('tab', { name: 'Kernels' }).click();
  const final = () =>
    it.page
      .locator('.pf-wl-table__row')
      .evaluateAll((rows) =>
        rows.map((row) =>
          ['name', 'share', 'total', 'count'].map(
            (id) => row.querySelector(`[data-column=${id}]`).textContent,
          ),
        ),
      );
  // The table draws one row first, and the others once it has measured its height.
  await expect.poll(final).toEqual(early);
  expect([await headline().innerText(), await preview().count()]).toEqual([text, 0]);
  expect(await headline().boundingBox()).toMatchObject({
    x: box.x,
    y: expect.closeTo(box.y, 0),
    height: box.height,
  });
});

test('Cancel keeps the focus when the preview comes, and leads back to the first screen', async () => {
  const release = await it.holdBack('large.json');
  await visit('?url=large.json');
  await it.page.getByRole('button', { name: 'Cancel' }).focus();
  await release();
  await preview().waitFor();
  await it.page.keyboard.press('Enter');
  await it.page.locator('.welcome').waitFor();
  expect(await preview().count()).toBe(0);
});

test('the preview stays while the baseline is read, which has its own progress', async () => {
  await it.holdBack('small.json');
  await visit('?url=large.json&baseline=small.json');
  const status = () => it.page.locator('.pf-wl-loading').innerText();
  await expect.poll(status).toContain('Analysing the profile large.json');
  await it.page.evaluate(() => window.release());
  await expect.poll(status).toContain('Reading the baseline small.json');
  expect(await preview().count()).toBe(1);
});

test.each([
  ['a small trace', '?url=small.json'],
  ['a trace that is cut off', '?url=cut.json'],
  ['a gzip file with a wrong checksum', '?url=bad-checksum.gzipped'],
  ['damaged JSON', '?url=torn.json'],
  ['a trace with a damaged kernel', '?url=bad-kernel.json'],
  ['a trace whose GPU is chosen', '?url=large.json&device=A100'],
  ['the kernels alone', '?url=large.json&detail=kernels'],
  ['one of several files', '?url=large.json&url=small.json'],
])('there is no preview of %s', async (_, address) => {
  await visit(address);
  await headline().waitFor();
  expect(await it.page.evaluate(() => window.hadPreview)).toBeUndefined();
});

test('an open profile stays on screen until the next is ready', async () => {
  await visit('?url=small.json');
  await it.settle();
  await dropPaths(it.page, [it.path('large.json')]);
  await expect.poll(() => headline().innerText()).toContain('2 kernels');
  expect(await it.page.evaluate(() => window.hadPreview)).toBeUndefined();
});
