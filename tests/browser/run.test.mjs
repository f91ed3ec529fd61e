// The tabs that say why a run is slow and where, on the sample that a visitor opens.
import { expect, test } from 'vitest';
import { THREE_KERNELS, trace } from '../support/pytorch.mjs';
import { GEMM, stepsOf } from '../support/training.mjs';
import { TRAINING, usePage } from './support/page.mjs';
import { card, chooseFromMenu, column, currentTab, expectText, tab } from './support/views.mjs';

const site = usePage({
  'plain.json': trace(THREE_KERNELS),
  'library.json': stepsOf((program) =>
    program.python('train.py(3): step', () =>
      program.python('timm/vit.py(9): forward', () => program.matmul()),
    ),
  ),
  'graph.json': stepsOf((program) =>
    program.launch(
      [
        [GEMM, 500],
        ['softmax', 100],
      ],
      { api: 'cudaGraphLaunch' },
    ),
  ),
});
const button = (scope, name) => scope.getByRole('button', { name, exact: true }).first();

test('one click shows what to fix, where, with a line of code and the stake per step', async () => {
  const { page } = site;
  await site.visit();
  await page.getByRole('button', { name: 'A slow training run' }).click();
  const findings = page.locator('.pf-wl-finding');
  await expectText(
    findings.first(),
    /^The GPU waits for the data loaderdata\.py\(33\): next_batch≈ [\d.]+ ms per step/,
  );
  await expectText(findings.first().locator('pre'), 'num_workers');
  await expectText(findings, /train\.py\(27\): log_loss/);
  await expectText(findings, /could be fusedmodel\.py\(9\): gelu/);
  await expectText(card(page, 'The steady step'), /the median of 4.*Forward.*Backward.*Optimizer/);
  await expectText(card(page, 'Why the GPU is idle'), /Data loader.*Synchronisation.*aten::item/);
  expect((await page.getByRole('tab').allTextContents()).join()).toMatch(
    /^Overview\d+,Code,Kernels,Communication,Memory$/,
  );
});

test('a finding leads to its gap, marked in the strip of its step', async () => {
  const { page } = site;
  await site.visit(TRAINING);
  await button(page, 'Show when it happens').click();
  await expect.poll(() => currentTab(page)).toBe('Code');
  const boxOf = (selector) => page.locator(selector).first().boundingBox();
  const distance = async () => {
    const [mark, gap] = [await boxOf('.pf-wl-strip__range'), await boxOf('rect[data-colour=dataLoader]')];
    return Math.abs(mark.x - gap.x) + Math.abs(mark.width - gap.width);
  };
  await expect.poll(distance).toBeLessThan(10);
  expect(page.url()).toMatch(/#code\?step=ProfilerStep%23\d&gpu=1$/);
});

test('a range that is dragged on the strip narrows the other tabs, until it is cleared', async () => {
  const { page } = site;
  await site.visit(`${TRAINING}#code`);
  const { x, y, width } = await page.locator('.pf-wl-strip__lanes').boundingBox();
  await page.mouse.move(x + 0.05 * width, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 0.4 * width, y + 10);
  await page.mouse.up();
  await card(page, 'The chosen range').waitFor();
  await tab(page, 'Kernels').click();
  await expect.poll(() => column(page, 'name')).toContain('attention_fwd');
  expect(await column(page, 'name')).not.toContain('attention_bwd');
  await expectText(page.locator('.pf-wl-sentence'), 'of the kernel time in the chosen part');
  await button(page, 'Clear the range').click();
  await expect.poll(() => column(page, 'name')).toContain('attention_bwd');
});

test('a step and a rank narrow the table and the collectives', async () => {
  const { page } = site;
  await site.visit(`${TRAINING}#kernels`);
  const gemmCount = async () => (await column(page, 'count'))[0];
  await expect.poll(gemmCount).toBe('384');
  await page.getByLabel('Step', { exact: true }).selectOption('ProfilerStep#2');
  await expect.poll(gemmCount).toBe('96');
  await page.getByLabel('Rank', { exact: true }).selectOption('Rank 1, GPU 1');
  await expect.poll(gemmCount).toBe('48');
  await tab(page, 'Communication').click();
  await expect
    .poll(() => card(page, 'Collectives').locator('tbody td').allTextContents())
    .toEqual(expect.arrayContaining(['allreduce', '96 MiB', '4']));
});

test('the flame graph leads to a node’s kernels, and a kernel to its callers', async () => {
  const { page } = site;
  await site.visit(`${TRAINING}#code`);
  const node = page.locator('.pf-wl-flame__node', { hasText: 'model.py(9): gelu' });
  await node.click();
  await expectText(page.locator('.pf-wl-tree .pf-wl-chosen'), 'model.py(9): gelu');
  await expect.poll(() => page.locator('.pf-wl-aside button').count()).toBe(4);
  await node.dblclick();
  await expect.poll(() => node.evaluate(({ style }) => style.width)).toBe('100%');
  await page.locator('.pf-wl-aside button', { hasText: 'tanh' }).click();
  await expectText(page.locator('.pf-wl-caller summary'), /gelu › \(backward\) › aten::tanh/);
  await expectText(page.locator('.pf-wl-caller ol'), /train_stepTransformer.*MLP/);
});

test('the tree leaves out the kinds of frame that are not wanted, and flat tables lead to kernels too', async () => {
  const { page } = site;
  await site.visit(`${TRAINING}#code`);
  await page.getByLabel('Functions').uncheck();
  await expectText(page.locator('.pf-wl-tree .pf-wl-link'), /^Transformer\nBlock\nMLP/);
  await button(page, 'By module').click();
  await button(page.locator('.pf-wl-split'), 'Attention').click();
  await expectText(page.locator('.pf-wl-aside button'), /^attention_bwd\nattention_fwd$/);
});

test('a package that is skipped leaves its time to the function that calls it', async () => {
  const { page } = site;
  await site.visit('?url=library.json#code');
  await button(page, 'By function').click();
  await expectText(page.locator('.pf-wl-split td button'), /^timm/);
  await page.getByLabel('Skip packages').fill('timm');
  await page.keyboard.press('Enter');
  await expectText(page.locator('.pf-wl-split td button'), /^train\.py/);
});

test('shapes, ranks and memory have their figures', async () => {
  const { page } = site;
  await site.visit(`${TRAINING}#code`);
  await expectText(
    card(page, 'Operators by shape'),
    /aten::mm\[16384×8192\] \[8192×2048\]BF16.*?6\d\d TFLOP\/s/,
  );
  await expectText(page.locator('.pf-wl-roofline'), 'BF16: 989 TFLOP/s');
  await tab(page, 'Communication').click();
  await expectText(page.locator('.pf-wl-lede'), /^Rank 1, GPU 1 arrives last .*data loader/);
  await tab(page, 'Memory').click();
  await expectText(card(page, 'By Python function'), /model\.py\(9\): gelu[\d.]+%4 GiB/);
  await expectText(card(page, 'Memory over time'), 'Peak');
});

test('a tab without data says which flag records it', async () => {
  const { page } = site;
  await site.visit('?url=plain.json#memory');
  await expectText(page.getByRole('tabpanel'), 'profile_memory=True');
  await tab(page, 'Code').click();
  await expectText(page.getByRole('tabpanel'), /with_stack=True.*record_shapes=True/);
  expect(await tab(page, 'Communication').count()).toBe(0);
});

test('a kernel of a graph says that it is one', async () => {
  await site.visit('?url=graph.json#kernels');
  await expectText(site.page.locator('.pf-wl-details'), 'A graph launched this kernel');
});

test('a saved report shows the same answers, and offers no step to narrow to', async () => {
  const { page } = site;
  await site.visit(TRAINING);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    chooseFromMenu(page, 'Export', 'Report as JSON'),
  ]);
  await download.saveAs(site.path('report.json'));
  await site.visit('?url=report.json#code?step=ProfilerStep%232');
  await expectText(page.locator('.pf-wl-flame'), 'model.py(9): gelu');
  await expectText(card(page, 'Steps'), 'ProfilerStep#4');
  expect(
    await page
      .getByRole('alert')
      .or(page.getByLabel('Step', { exact: true }))
      .count(),
  ).toBe(0);
});
