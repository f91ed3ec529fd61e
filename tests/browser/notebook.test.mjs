// The Python package in a real JupyterLab. `node scripts/python.mjs install` must have run.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { programIn } from '../../scripts/python-environment.mjs';
import { scratch } from '../support/command.mjs';
import { FIXTURES } from '../support/fixtures.mjs';
import { launchChromium } from './support/chromium.mjs';
import { card, column, expectText, pickWith, tab } from './support/views.mjs';

const [files, home, token] = [scratch(), scratch(), randomUUID()];
let server, origin, browser;

function notebookOf(source) {
  const cell = { cell_type: 'code', id: 'a', metadata: {}, execution_count: null, outputs: [], source };
  const kernelspec = { name: 'python3', display_name: 'Python 3' };
  return JSON.stringify({ cells: [cell], metadata: { kernelspec }, nbformat: 4, nbformat_minor: 5 });
}

beforeAll(async () => {
  const flags = [
    '--no-browser',
    '--allow-root',
    '--ip=127.0.0.1',
    '--port=0',
    `--IdentityProvider.token=${token}`,
    // These would go to the internet.
    '--LabApp.news_url=None',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
  ];
  const folders = ['JUPYTER_CONFIG_DIR', 'JUPYTER_DATA_DIR', 'IPYTHONDIR'].map((name) => [name, home.folder]);
  server = spawn(programIn('jupyter-lab'), flags, {
    cwd: files.folder,
    env: { ...process.env, ...Object.fromEntries(folders) },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  for await (const [chunk] of on(server.stderr, 'data', { close: ['end'] })) {
    if (([origin] = (log += chunk).match(/http:\/\/127\.0\.0\.1:[1-9]\d*(?=\/)/) ?? [])[0]) break;
  }
  if (!origin) throw new Error(`JupyterLab did not start:\n${log}`);
  browser = await launchChromium({ origins: [origin] });
});

afterAll(async () => {
  await browser?.close();
  if (server?.kill()) await new Promise((done) => server.once('exit', done));
  [files, home].forEach(({ remove }) => remove());
});

async function openNotebook(name) {
  const page = await browser.newPage();
  await page.setViewportSize({ width: 1400, height: 1000 });
  await page.goto(`${origin}/lab/workspaces/${randomUUID()}/tree/${name}?token=${token}`);
  await page.getByText(/Python 3.* \| Idle/).waitFor({ timeout: 90_000 });
  return page;
}

test(
  'the views ask the kernel, and a saved notebook shows the overview without it',
  { timeout: 240_000 },
  async () => {
    const ranks = [0, 1].map((rank) => `made-up-training-rank${rank}.pt.trace.json.gz`);
    const [baseline] = ranks.map((name) => files.write(name, FIXTURES[name]));
    files.write('live.ipynb', notebookOf(`import warplens\nwarplens.open(${JSON.stringify(ranks)})`));
    const page = await openNotebook('live.ipynb');
    await page.locator('.jp-Cell .cm-content').click();
    await page.keyboard.press('Control+Enter');

    const [views, overview] = [
      page.locator('.pf-wl'),
      page.locator('.jp-OutputArea .jp-RenderedMarkdown > div'),
    ];
    await expectText(card(page, 'What to fix first'), /The GPU waits for the data loader/);
    await expect.poll(() => overview.isVisible()).toBe(false);
    await tab(views, 'Kernels').click();
    await views.getByRole('searchbox').first().pressSequentially('allreduce');
    await expect.poll(() => column(views, 'name')).toEqual(['ncclDevKernel_made_up_allreduce']);
    await pickWith(page, 'Baseline…', baseline);
    await tab(views, 'Changes').waitFor();

    await page.keyboard.press('Escape');
    await page.locator('.jp-Cell .cm-content').click();
    await page.keyboard.press('Control+s');
    const saved = () => readFileSync(join(files.folder, 'live.ipynb'), 'utf8');
    await expect.poll(saved).toContain('What to fix first');
    expect(saved().length).toBeLessThan(100_000);

    // Under another name it has another kernel, which knows nothing of the profile.
    files.write('saved.ipynb', saved());
    const later = await openNotebook('saved.ipynb');
    await later.getByRole('heading', { name: 'What to fix first' }).waitFor();
    expect(await later.locator('.pf-wl').count()).toBe(0);
  },
);
