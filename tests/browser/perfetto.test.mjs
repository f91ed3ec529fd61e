import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from 'prettier';
import { build } from 'rolldown';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { tar } from '../support/archives.mjs';
import { scratch, serve } from '../support/command.mjs';
import { COMPUTE, CUSTOM, CUSTOM_SECTION, TRICKY_PACKETS, traceOf } from '../support/compute-trace.mjs';
import { A100, launch, THREE_KERNELS, trace } from '../support/pytorch.mjs';
import { launchChromium } from './support/chromium.mjs';
import { loadTrace, openPerfetto, perfettoUi, withholdFiles } from './support/perfetto-ui.mjs';
import { column, expectText, metric, row, tab } from './support/views.mjs';

const files = scratch();
const PYTORCH = files.write('pytorch.json', trace(THREE_KERNELS));
const CPU_ONLY = files.write('cpu.json', trace(THREE_KERNELS.map(([operator]) => operator)));
const COUNTERS = files.write('counters.pftrace', traceOf(TRICKY_PACKETS));
afterAll(files.remove);

let page;
const sentence = () => page.locator('.pf-wl-sentence');

/** Starts a UI for the tests of one group. Without `hasTag`, the script tag that `serve` adds is not answered. */
function useHost(version, { hasTag = true, extension, prepare } = {}) {
  let server, browser;
  const faults = [];
  beforeAll(async () => {
    server = await serve('--perfetto', perfettoUi(version));
    browser = await launchChromium({ origins: [server.origin], extension: extension?.() });
    page = await browser.newPage();
    page.on('pageerror', (error) => faults.push(error));
    if (!hasTag) await page.route('**/warplens/**', (route) => route.abort());
    await openPerfetto(page, server.origin);
    await prepare?.();
  });
  afterAll(async () => {
    await browser?.close();
    server?.close();
    expect(faults).toEqual([]);
  });
}

function selectSlice(durationNs) {
  return page.evaluate(async (dur) => {
    const result = await window.app.trace.engine.query(`SELECT id FROM slice WHERE dur = ${dur}`);
    window.app.trace.selection.selectSqlEvent('slice', Number(result.iter({}).get('id')), {
      scrollToSelection: true,
    });
  }, durationNs);
}

const selectedDuration = () => page.evaluate(() => Number(window.app.trace.selection.selection.dur));

async function expectPytorchNumbers() {
  await loadTrace(page, PYTORCH);
  await expect.poll(() => column(page, 'occupancy')).toEqual(['25%', '100%', '37.5%']);
  await selectSlice(400_000);
  await expectText(sentence(), 'This launch takes 400 µs; it is limited by shared memory to 2 blocks per SM');
}

async function expectOwnCounters() {
  await loadTrace(page, COUNTERS);
  await row(page, 'enclosing').waitFor();
  for (const [durationNs, pct] of [
    [200_000, 90],
    [100_000, 10],
    [50_000, 40],
    [2_000, 0],
    [60_000, 70],
  ]) {
    await selectSlice(durationNs);
    await expectText(metric(page, COMPUTE), `Compute Throughput${pct}%`);
  }
  await expectText(page.locator('.pf-wl-details'), 'Counters are shared');
  await selectSlice(300_000);
  await expectText(sentence(), 'This launch takes 300 µs');
  expect(await metric(page, COMPUTE).count()).toBe(0);
}

describe('v52 with the script tag', () => {
  useHost('v52');

  test('follows the selected slice', expectPytorchNumbers);

  test('a picked launch is selected on the timeline', async () => {
    await row(page, 'Launch #0').click();
    await expect.poll(selectedDuration).toBe(200_000);
    await expectText(sentence(), 'This launch takes 200 µs');
  });

  test('a click on the timeline shows that kernel', async () => {
    await page.evaluate(() => window.app.trace.selection.clearSelection());
    const box = await page
      .locator('.pf-track', { hasText: 'Thread 7' })
      .last()
      .locator('.pf-track__canvas')
      .boundingBox();
    const { start, end } = await page.evaluate(() => {
      const { start, end } = window.app.trace.timeline.visibleWindow;
      return { start: start.toNumber(), end: end.toNumber() };
    });
    await page.mouse.click(box.x + (box.width * (550_000 - start)) / (end - start), box.y + 10, {
      delay: 100,
    });
    await expectText(sentence(), 'This launch takes 300 µs');
  });

  test('a command goes to the costliest kernel', async () => {
    await page.evaluate(() => window.app.commands.runCommand('dev.warplens.Kernels#Costliest'));
    await expect.poll(selectedDuration).toBe(200_000);
    await expectText(sentence(), 'Takes 60%');
  });

  test('takes the theme, and keeps its state when the host rebuilds', async () => {
    const brightness = () =>
      page.locator('.pf-wl').evaluate((view) => parseInt(getComputedStyle(view).backgroundColor.slice(4)));
    expect(await brightness()).toBeGreaterThan(200);
    await page.evaluate(() => {
      window.app.settings.get('theme').set('dark');
      window.app.raf.scheduleFullRedraw();
    });
    await expect.poll(brightness).toBeLessThan(80);
    await expectText(sentence(), 'Takes 60%');
  });

  test('an area gives the table of its range', async () => {
    await page.evaluate(() => {
      const { selection, workspace, tabs } = window.app.trace;
      selection.selectArea({
        start: 250_000n,
        end: 750_000n,
        trackUris: workspace.flatTracks.flatMap(({ uri }) => uri ?? []),
      });
      tabs.showTab('current_selection');
    });
    await page.locator('.pf-details-shell').getByRole('button', { name: 'GPU Kernels' }).click();
    await expect.poll(() => column(page.locator('.pf-details-shell'), 'total')).toEqual(['300 µs', '200 µs']);
  });

  test('a row of the area has its details beside it, for the area alone', async () => {
    const area = page.locator('.pf-details-shell');
    await row(area, 'gemm').click();
    await expectText(area.locator('.pf-wl-sentence'), 'Takes 40% of the kernel time in the chosen part');
  });

  test('an area counts only its own tracks', async () => {
    await page.evaluate(() => {
      const { selection, workspace } = window.app.trace;
      const others = workspace.flatTracks.filter(({ name }) => !name.includes('Thread 7'));
      selection.selectArea({
        start: 250_000n,
        end: 750_000n,
        trackUris: others.flatMap(({ uri }) => uri ?? []),
      });
    });
    await expectText(page.locator('.pf-details-shell .pf-wl-table'), 'No kernel matches');
  });

  test('launches are dated on the timeline’s clock', async () => {
    await selectSlice(400_000);
    await expectText(sentence(), 'This launch takes 400 µs');
    const ms = await page.evaluate(() => {
      const { selection, traceInfo } = window.app.trace;
      return Number(selection.selection.ts - traceInfo.start) / 1e6;
    });
    await expectText(row(page, 'Launch #2'), `at ${ms} ms`);
  });

  test('a closed tab can be found among the host’s tabs', async () => {
    const { isEphemeral } = await page.evaluate(() => ({
      isEphemeral: window.app.trace.tabs.tabs.find(({ uri }) => uri.includes('warplens')).isEphemeral,
    }));
    expect(isEphemeral).toBe(false);
  });

  test('a terminology is listed by its name', async () => {
    await page.evaluate(async () => {
      const plugin = await window.warplens;
      const terms = plugin.getSectionRegistry().getTerminologies().get('cuda');
      plugin
        .getContext()
        .terminologyRegistry.register('metal', { ...terms, providerName: undefined, name: 'Apple Metal' });
    });
    await expectText(page.getByLabel('Terminology'), 'Apple Metal terms');
    await expectText(sentence(), 'This launch takes 400 µs');
  });

  test('a counter profile is attached', async () => {
    const text = 'copy (4320, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 8.0';
    const rule = `${'-'.repeat(23)} ----------- ------------`;
    const line = (label, unit, value) => `${label.padEnd(23)} ${unit.padStart(11)} ${value.padStart(12)}`;
    const rows = [line('Memory Throughput', '%', '91.50'), line('Compute (SM) Throughput', '%', '12.00')];
    const table = [
      'Section: GPU Speed Of Light Throughput',
      rule,
      line('Metric Name', 'Metric Unit', 'Metric Value'),
      rule,
      ...rows,
      rule,
    ];
    await page.evaluate(() => window.app.commands.runCommand('dev.warplens.Kernels#Show'));
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByText('Attach…').click(),
    ]);
    await chooser.setFiles(
      files.write('ncu.txt', `  ${text}\n${table.map((each) => `    ${each}\n`).join('')}`),
    );
    await expectText(page.locator('.pf-wl-notice'), 'Matched 1 of 4 launches');
    await selectSlice(300_000);
    await expectText(metric(page, COMPUTE), 'Compute Throughput12%');
  });

  test('reads from the file the counters that this engine mixes up', expectOwnCounters);

  test('a slice is followed on a GpuByProcess track, which names no table', async () => {
    await loadTrace(page, PYTORCH);
    await row(page, 'gemm').waitFor();
    await page.evaluate(async () => {
      const { engine, tracks, selection } = window.app.trace;
      const slice = (await engine.query('SELECT id, ts FROM slice WHERE dur = 300000')).iter({});
      const uri = 'dev.perfetto.GpuByProcess#1';
      const getSelectionDetails = async () => ({ ts: slice.get('ts') });
      tracks.registerTrack({ uri, renderer: { render() {}, getSelectionDetails } });
      selection.selectTrackEvent(uri, Number(slice.get('id')));
    });
    await expectText(sentence(), 'This launch takes 300 µs');
  });

  test('a finding shows its evidence on the timeline', async () => {
    await loadTrace(page, join(ROOT, 'www/public/samples/made-up-training-rank1.pt.trace.json.gz'));
    await expectText(page.locator('.pf-wl-finding'), /^The GPU waits for the data loader/);
    await page.getByRole('button', { name: 'Show on the timeline' }).first().click();
    const marked = await page.evaluate(async () => {
      const { notes, engine } = window.app.trace;
      const { start, end } = notes.getNote('dev.warplens.Kernels#Evidence');
      const sql = `SELECT name FROM slice WHERE ts <= ${(start + end) / 2n} AND ts + dur >= ${(start + end) / 2n} ORDER BY dur LIMIT 1`;
      return {
        ms: Math.round(Number(end - start) / 1e6),
        during: (await engine.query(sql)).iter({}).get('name'),
      };
    });
    expect(marked).toEqual({ ms: 21, during: expect.stringContaining('DataLoader') });
    const visibleMs = () => page.evaluate(() => window.app.trace.timeline.visibleWindow.duration / 1e6);
    await expect.poll(visibleMs).toBeLessThan(60);
  });

  test('a trace without kernels is left alone, and the last one is freed', async () => {
    await loadTrace(page, CPU_ONLY);
    await expect.poll(() => page.workers().filter((worker) => worker.url().includes('warplens'))).toEqual([]);
    expect(await page.getByText('GPU Kernels').count()).toBe(0);
  });
});

describe('the v55.3 engine with SQL alone', () => {
  useHost('v55-engine', { prepare: () => withholdFiles(page) });

  test('gives each kernel its own counters', expectOwnCounters);

  test('a registered section gets its counter, and a provider its prompt, once', async () => {
    await page.evaluate(async (section) => {
      const plugin = await window.warplens;
      window.asked = [];
      plugin.getSectionRegistry().registerSection(section);
      plugin.registerAnalysisProvider({
        name: 'Echo',
        analyze: ({ prompt }) => (window.asked.push(prompt), `<b>${prompt}`),
      });
    }, CUSTOM_SECTION);
    await selectSlice(50_000);
    await expectText(metric(page, CUSTOM), 'Custom warps7');
    await page
      .locator('.pf-wl-section', { hasText: 'Custom' })
      .getByRole('button', { name: 'Analyse with Echo' })
      .click();
    await selectSlice(60_000);
    await expectText(metric(page, CUSTOM), 'Custom warps8');
    await selectSlice(50_000);
    await expectText(page.locator('.pf-wl-answer'), '<b>Explain the custom counter.');
    expect(await page.evaluate(() => window.asked.length)).toBe(1);
  });

  test('a provider written for Perfetto draws its own answers', async () => {
    await page.evaluate(async () =>
      (await window.warplens).registerAnalysisProvider({
        renderAnalysisTab: ({ sliceId, analysisCache }) => (
          analysisCache.setKernelAnalysis(sliceId, { analysis: 'kept' }),
          null
        ),
        renderSectionAnalysis: ({ section, sliceId, analysisCache }) =>
          window.m('i', `${section.title} ${analysisCache.getKernelAnalysis(sliceId).analysis}`),
      }),
    );
    await expectText(page.locator('.pf-wl i'), 'Custom kept');
  });

  test('the overview counts copies as busy', async () => {
    const copy = {
      ph: 'X',
      cat: 'gpu_memcpy',
      name: 'Memcpy',
      pid: 0,
      tid: 7,
      ts: 1400,
      dur: 700,
      args: { device: 0 },
    };
    await loadTrace(page, files.write('copy.json', trace([...THREE_KERNELS, copy])));
    await tab(page, 'Overview').click();
    await expectText(page.locator('.pf-wl-lede'), /busy for 85% of the 2\.00 ms/);
    await expectText(page.locator('.pf-wl-finding'), 'Copies take 700 µs');
  });

  test('ranks that count the same ids keep their own operators, or say that they cannot', async () => {
    const rank = (pid, device, name, operator, ts) =>
      launch({ name, operator, ts, dur: 300 - ts }).map((event) => ({
        ...event,
        ...(event.cat === 'kernel' ? { pid: device, tid: pid } : { pid, tid: pid }),
        args: { ...event.args, 'External id': 5, ...(event.cat !== 'cpu_op' && { correlation: 9, device }) },
      }));
    const load = (device, ts) => {
      const events = [rank(90, 0, 'multiply', 'aten::mm', 100), rank(91, device, 'add', 'aten::add', ts)];
      return loadTrace(page, files.write(`ranks${device}.json`, trace(events)));
    };
    await load(1, 200);
    await expect.poll(() => column(page, 'operator')).toEqual(['aten::mm', 'aten::add']);
    await load(0, 102);
    await expectText(page.getByRole('note'), '2 launches could be from more than one');
    expect((await column(page, 'operator')).join()).not.toContain('aten');
  });

  test('a PyTorch trace needs only its GPU picked', async () => {
    await loadTrace(page, PYTORCH);
    await page.getByLabel('GPU', { exact: true }).selectOption('NVIDIA A100-SXM4-80GB');
    await expect.poll(() => column(page, 'occupancy')).toEqual(['25%', '100%', '37.5%']);
    expect(await column(page, 'operator')).toEqual(['aten::mm', 'aten::copy_', 'aten::mm']);
  });
});

describe('several ranks in one archive', () => {
  useHost('v55-engine');

  test('keep their GPUs and their own operators', async () => {
    const rank = (rank, name, operator) =>
      trace([launch({ name, operator, ts: 100, dur: 200 - 100 * rank })], {
        deviceProperties: [A100],
        distributedInfo: { rank, world_size: 2 },
      });
    const archive = tar({
      'rank0.json': rank(0, 'multiply', 'aten::mm'),
      'rank1.json': rank(1, 'add', 'aten::add'),
    });
    await loadTrace(page, files.write('ranks.tar', archive));
    await expect.poll(() => column(page, 'operator')).toEqual(['aten::mm', 'aten::add']);
    await expectText(page.locator('.pf-wl-headline'), /^2 × NVIDIA A100/);
  });
});

describe('v52 with the extension', () => {
  function onLoopback() {
    const folder = join(files.folder, 'extension');
    cpSync(join(ROOT, 'pkg/dist/extension'), folder, { recursive: true });
    const manifest = join(folder, 'manifest.json');
    writeFileSync(
      manifest,
      readFileSync(manifest, 'utf8').replaceAll('https://ui.perfetto.dev/', 'http://127.0.0.1/'),
    );
    return folder;
  }
  useHost('v52', { hasTag: false, extension: onLoopback });

  test('follows the selected slice', expectPytorchNumbers);
});

describe('v52 with the folder for a checkout', () => {
  // Bundled and activated as a checkout's build would.
  async function prepare() {
    const input = join(ROOT, 'pkg/dist/dev.warplens.Kernels/index.ts');
    const { output } = await build({
      input,
      write: false,
      logLevel: 'silent',
      output: { format: 'iife', name: 'Built' },
    });
    await page.evaluate(`${output[0].code}; window.app.plugins.registerPlugin(Built);`);
    await page.evaluate(() => {
      const { plugins } = window.app;
      const active = plugins.getAllPlugins().filter(({ active }) => active);
      plugins.activatePlugins([...active.map(({ desc }) => desc.id), 'dev.warplens.Kernels']);
    });
  }
  useHost('v52', { hasTag: false, prepare });

  test.each(['index.ts', 'warplens.d.ts', 'warplens.js'])(
    '%s is laid out as Perfetto’s Prettier wants',
    async (filepath) => {
      const text = readFileSync(join(ROOT, 'pkg/dist/dev.warplens.Kernels', filepath), 'utf8');
      const style = { printWidth: 80, singleQuote: true, bracketSpacing: false, quoteProps: 'preserve' };
      expect(await check(text, { ...style, filepath })).toBe(true);
    },
  );

  test('follows the selected slice', expectPytorchNumbers);
});

describe('made-up hosts', () => {
  async function install(plugins) {
    const server = await serve(
      '--perfetto',
      join(files.write('index.html', `<head><script>app = { plugins: ${plugins} }</script>`), '..'),
    );
    const browser = await launchChromium({ origins: [server.origin] });
    try {
      const host = await browser.newPage();
      await host.goto(server.origin);
      return await host.evaluate(() =>
        window.warplens.then(
          () => window.activated,
          () => document.querySelector('[role=alert]').textContent,
        ),
      );
    } finally {
      await browser.close();
      server.close();
    }
  }

  test('from v53 on, activation takes the app first', async () => {
    const plugins = `{ getAllPlugins: () => [{ active: true, desc: { id: 'theirs' } }], registerPlugin() {},
      activatePlugins(host, ids = []) { window.activated = [host === app, ...ids]; } }`;
    expect(await install(plugins)).toEqual([true, 'theirs', 'dev.warplens.Kernels']);
  });

  test('a missing feature is named', async () => {
    expect(await install('{ getAllPlugins: () => [] }')).toMatch(/no app.plugins.registerPlugin/);
  });
});
