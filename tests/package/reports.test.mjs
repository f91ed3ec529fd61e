import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { compare, comparisonReport, kernelComparisonReport, openProfile } from 'warplens';
import { ROOT } from '../../scripts/process.mjs';
import { CLI, scratch, warplens } from '../support/command.mjs';
import { FILES } from '../support/formats.mjs';
import { A100, launch, trace } from '../support/pytorch.mjs';
import { profileOf, repeated } from '../support/rows.mjs';

const saved = (profile, options) => openProfile(Buffer.from(profile.report({ format: 'json', ...options })));

describe('a saved report', () => {
  test('of ranks with dynamic shapes opens, as do the ranks in threads', async () => {
    const [files, name] = [scratch(), `gemm<${'Tile, '.repeat(360)}float>`];
    onTestFinished(files.remove);
    const rank = (rank) => {
      const events = repeated(33_000, (index) => launch({ name, ts: 50 * index, dur: 20, grid: 1 + index }));
      const root = { deviceProperties: [A100], distributedInfo: { rank } };
      return files.write(`rank${rank}.json`, trace(events, root));
    };
    const { stdout } = spawnSync(process.execPath, [CLI, 'report', '--json', rank(0), rank(1)], {
      maxBuffer: Infinity,
    });
    const profile = await openProfile(stdout);
    expect(profile.kernels()[0].configurations).toHaveLength(66_000);
    profile.free();
  });

  test.each(Object.keys(FILES))(
    'of %s opens with the same kernels and findings, and shows no change',
    async (name) => {
      const profile = await openProfile({ name, data: FILES[name] });
      const again = await saved(profile);
      const essence = (each) => {
        const { gpus, kernels, operators, findings } = each.overview();
        const shapes = ({ configurations }) =>
          configurations.map(({ launchCount, occupancy, grid }) => ({
            launchCount,
            grid,
            pct: occupancy?.occupancyPct,
          }));
        return {
          costs: [kernels, operators].map((costs) => costs.map(({ name, text }) => [name, text])),
          gpus,
          findings: findings.map(({ title, evidence, stake }) => [title, evidence, stake]),
          kernels: each.kernels().map((kernel) => [kernel.name, kernel.operators, shapes(kernel)]),
          headline: each.summary().headline,
        };
      };
      expect(essence(again)).toEqual(essence(profile));
      expect(essence(await saved(again))).toEqual(essence(profile));
      const { changes, warnings } = compare(again, profile);
      expect([changes, warnings.filter((warning) => /differ/.test(warning))]).toEqual([[], []]);
    },
  );

  test('opens below the lines that a script runner printed', async () => {
    const report = profileOf([{}]).report({ format: 'json' });
    const profile = await openProfile(Buffer.from(`\n> app@1.0.0 baseline\n> warplens report\n\n${report}`));
    expect(profile.summary()).toMatchObject({ format: 'warplens-report', totalDurationNs: 100_000 });
  });

  test('does not grow with the number of launches', () => {
    const size = (count) =>
      profileOf(repeated(count, {}))
        .report({ format: 'json' })
        .replace(/\d[\d.,]*/g, '0').length;
    // Only the numbers have more digits, and the units change.
    expect(size(50_000)).toBeLessThan(size(5) + 10);
  });

  test('from before there was an overview works as a base', async () => {
    const stored = await openProfile(
      readFileSync(join(ROOT, 'tests/fixtures/stored/report-without-overview.json')),
    );
    const profile = await openProfile(FILES['pytorch.json']);
    const timings = (each) =>
      each.kernels().map(({ configurations, ...kernel }) => [kernel, configurations[0].occupancy]);
    expect(timings(stored)).toEqual(timings(profile));
    expect(compare(stored, profile)).toMatchObject({ changes: [], warnings: [] });
  });

  test('with only some kernels cannot pass a gate, and a later version is refused', async () => {
    const profile = await openProfile(FILES['pytorch.json']);
    const partial = await saved(profile, { kernels: { limit: 1 } });
    expect(() => compare(partial, profile, { failAbovePct: 5 })).toThrow(/saved with a filter/);
    const later = profile.report({ format: 'json' }).replace('"schemaVersion": 2', '"schemaVersion": 99');
    await expect(openProfile(Buffer.from(later))).rejects.toThrow(/needs a later warplens/);
  });
});

describe.each([
  '<img src=x onerror=alert(1)>',
  '=cmd|"/c calc"!A1',
  '[a](http://x.test) @team **b** `c` \\| _d_ www.x.test',
  '\x1b[31m\x9b2J\u202e\n# e',
  '{warp}',
])('the name %j stays text', (name) => {
  const run = (durationNs) =>
    profileOf([
      { name, operator: name, grid: [4, 1, 1], startNs: 0, durationNs },
      { name, operator: name, grid: [4, 1, 1], startNs: 1e6, durationNs },
    ]);
  const outputs = (format) => [
    run(1e5).report({ format }),
    comparisonReport(run(1e5), run(2e5), { format, failKernelAbovePct: 5 }),
    ...(format === 'csv' ? [] : [kernelComparisonReport(run(1e5), run(2e5), { format })]),
  ];
  const OUR_TAGS =
    /<\/?(h[123]|p|ul|ol|li|b|strong|mark|table|thead|tbody|tr|th|td|div|span|blockquote)( (class|title|style|align)="[^"<>]*")*>/g;

  test.each(['text', 'json', 'markdown', 'csv', 'html'])('with no control character in %s', (format) => {
    for (const output of outputs(format)) expect(output).not.toMatch(/(?!\n)\p{Cc}|\u202e|^# e/mu);
  });

  test('in JSON', () => {
    for (const output of outputs('json'))
      expect(JSON.stringify(JSON.parse(output))).toContain(JSON.stringify(name));
  });

  test('in HTML and rendered Markdown', () => {
    const bodies = [
      ...outputs('html').map((page) => page.split('</style>')[1].replace('</html>', '')),
      ...outputs('markdown').map((text) => marked(text)),
    ];
    for (const body of bodies) {
      expect(body.replace(OUR_TAGS, '')).not.toContain('<');
      expect(body).not.toContain('<strong>b');
    }
    for (const text of outputs('markdown')) expect(text).not.toContain('@team');
    const tables = outputs('markdown').flatMap((text) => text.match(/(?:^\|.*\n)+/gm));
    for (const table of tables) {
      const widths = table
        .trim()
        .split('\n')
        .map((line) => line.split('|').length);
      expect(new Set(widths).size).toBe(1);
    }
  });

  test('in a spreadsheet', () => {
    for (const output of outputs('csv'))
      expect(output.split('\n')).toEqual([expect.any(String), expect.stringMatching(/^"[^=+@-]/), '']);
  });
});

describe('warplens compare', () => {
  const files = scratch();
  afterAll(files.remove);
  const run = (name, change) => {
    const kernel = (index) => (index % 2 ? { name: 'big', dur: 900 } : { name: 'small', dur: 20 });
    const events = repeated(40, (index) =>
      launch({ ...kernel(index), ts: 2000 * index, dur: change(kernel(index), index) }),
    );
    return files.write(name, trace(events));
  };
  const base = run('base.json', ({ dur }) => dur);
  const slower = (name) => run(`${name}.json`, (kernel) => kernel.dur * (kernel.name === name ? 1.4 : 1));

  test('fails on a regression, against a profile or its saved report', () => {
    for (const from of [base, files.write('saved.json', warplens('report', base, '--json').stdout)]) {
      expect(warplens('compare', from, slower('big'), '--fail-above', '5')).toMatchObject({
        status: 1,
        stdout: expect.stringMatching(/slower +\+7\.20 ms \(\+40%\).* big/),
        stderr: expect.stringContaining('rose by 39.1%'),
      });
    }
    expect(warplens('compare', base, slower('big')).status).toBe(0);
  });

  test('fails even if nobody reads its report', async () => {
    const command = spawn(process.execPath, [CLI, 'compare', base, slower('big'), '--fail-above', '5']);
    command.stdout.destroy();
    expect(await once(command, 'exit')).toEqual([1, null]);
  });

  test('passes jitter', () => {
    const jittered = run('jitter.json', ({ dur }, index) => dur * (1 + 0.02 * Math.sin(index)));
    const { status, stdout } = warplens(
      'compare',
      base,
      jittered,
      '--fail-above',
      '0',
      '--fail-kernel-above',
      '0',
      '--json',
    );
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { schemaVersion: 1, changes: [] }]);
  });

  test('catches a small kernel only with the flag for kernels', () => {
    const statusWith = (flag) => warplens('compare', base, slower('small'), flag, '5').status;
    expect(['--fail-above', '--fail-kernel-above'].map(statusWith)).toEqual([0, 1]);
  });

  test('compares two kernels of one profile', () => {
    expect(warplens('compare', base, '--kernel', 'big', '--kernel', '0').stdout).toMatch(
      /^Prefer the new one, small/,
    );
  });

  test.each([
    [[]],
    [['--json', '--csv']],
    [['--fail-above', 'five']],
    [['--pair', 'big']],
    [['--kernel', 'l', '--fail-above', '5']],
  ])('refuses %j with exit code 2', (flags) => {
    expect(warplens('compare', base, ...(flags.length > 0 ? [base] : []), ...flags)).toMatchObject({
      status: 2,
      stdout: '',
    });
  });

  test('large ranks, which threads read, give what one thread gives', async () => {
    const rank = (rank) => {
      const copy = {
        ph: 'X',
        cat: 'gpu_memcpy',
        name: 'Memcpy (Pageable)',
        pid: 0,
        tid: 7,
        ts: -500,
        dur: 400,
        args: { device: 0 },
      };
      const events = repeated(12_000, (index) =>
        launch({ name: `k${index % 7}`, operator: `op${index % 3}`, ts: 50 * index, dur: 20 + rank }),
      );
      const data = trace([copy, ...events], { deviceProperties: [A100], distributedInfo: { rank } });
      return { name: files.write(`rank${rank}.json`, data), data };
    };
    const ranks = [rank(0), rank(1), { name: files.write('notes.txt', 'notes'), data: Buffer.from('notes') }];
    expect(ranks[0].data.length).toBeGreaterThan(4 << 20);
    expect(warplens('report', '--json', ...ranks.map(({ name }) => name)).stdout).toBe(
      (await openProfile(ranks)).report({ format: 'json' }),
    );

    const paths = [rank(2), ranks[0], ranks[1]].map(({ name }) => name);
    const script = 'cat "$2" | "$0" "$1" report --json "$3" "$4" /dev/stdin';
    const piped = spawnSync('sh', ['-c', script, process.execPath, CLI, ...paths], { encoding: 'utf8' });
    expect(JSON.parse(piped.stdout).summary.launchCount).toBe(36_000);
  });
});
