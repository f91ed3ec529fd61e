import { describe, expect, test } from 'vitest';
import { compare, compareKernels, comparisonReport, openProfile } from 'warplens';
import { FILES } from '../support/formats.mjs';
import { arithmetic, bankConflicts, profileOf, repeated, sectors } from '../support/rows.mjs';

const between = (base, next, options) => compare(profileOf(base), profileOf(next), options);
const statuses = ({ changes }) => changes.map(({ name, status }) => [name, status]);
const winners = ({ metrics }) => Object.fromEntries(metrics.map(({ id, winner }) => [id, winner]));
const wobbling = (name, count, ns, spread = 0.01) =>
  repeated(count, (index) => ({ name, durationNs: ns * (1 + spread * Math.sin(index)) }));

describe('two runs', () => {
  const RUN = [wobbling('gemm', 20, 500e3), wobbling('add', 40, 10e3), { name: 'once' }];

  test('a run against itself shows no change', () => {
    expect(between(RUN, RUN, { failAbovePct: 0, failKernelAbovePct: 0 })).toMatchObject({
      total: { status: 'unchanged', deltaNs: 0 },
      changes: [],
      warnings: [],
      gate: { hasFailed: false },
    });
  });

  test('changes come by time gained or lost', () => {
    const comparison = between(RUN, [
      wobbling('gemm', 20, 550e3),
      wobbling('add', 40, 5e3),
      { name: 'fresh', durationNs: 300e3 },
    ]);
    expect(statuses(comparison)).toEqual([
      ['gemm', 'slower'],
      ['fresh', 'new'],
      ['add', 'faster'],
      ['once', 'gone'],
    ]);
    expect(comparison.changes.reduce((sum, { deltaNs }) => sum + deltaNs, 0)).toBeCloseTo(
      comparison.total.deltaNs,
    );
  });

  test('more launches are not slower launches, and are other work', () => {
    const comparison = between([repeated(10, {})], [repeated(20, {})]);
    expect(comparison.changes).toMatchObject([
      { status: 'moreLaunches', deltaByCountNs: 1e6, deltaByDurationNs: 0 },
    ]);
    expect(comparison.isWorkDifferent).toBe(true);
    expect(comparison.warnings).toEqual([
      expect.stringMatching(/different amounts of work.*10 → 20 launches/),
    ]);
  });

  test('a kernel that gains time is not called slower', () => {
    expect(statuses(between([repeated(10, {})], [repeated(5, { durationNs: 120e3 })]))).toEqual([
      ['scale', 'fewerLaunches'],
    ]);
  });

  test('a wide spread hides a small shift, and an outlier is no regression', () => {
    const times = (list) => list.map((us) => ({ durationNs: 1000 * us }));
    expect(between([times([60, 100, 140, 100])], [times([90, 80, 120, 150])]).changes).toEqual([]);
    expect(
      between([times([100, 101, 99, 100, 100])], [times([100, 101, 99, 100, 400])], { failAbovePct: 5 }),
    ).toMatchObject({
      sentence: expect.stringMatching(/^Kernel time is too noisy to tell/),
      changes: [{ status: 'uncertain' }],
      gate: { hasFailed: false },
    });
  });

  test('a warm-up does not hide that all other launches are slower, nor does saving the base', async () => {
    const run = (ns) => profileOf([{ durationNs: 2e6 }, wobbling('scale', 99, ns)]);
    const saved = await openProfile(Buffer.from(run(100e3).report({ format: 'json' })));
    for (const base of [run(100e3), saved])
      expect(compare(base, run(140e3), { failAbovePct: 5 }).gate.hasFailed).toBe(true);
  });

  test('the difference between problem sizes is no noise', () => {
    const run = (block, factor) =>
      repeated(10, (size) => ({
        grid: [(1000 << size) / block, 1, 1].map(Math.ceil),
        block: [block, 1, 1],
        durationNs: (10e3 << size) * (size < 5 ? 1 : factor),
      }));
    expect(statuses(between(run(256, 1), run(128, 1.7)))).toEqual([['scale', 'slower']]);
  });

  test('a run without times neither gains nor loses, but its resources are compared', async () => {
    const log = (registers) =>
      openProfile(Buffer.from(String(FILES['ptxas.txt']).replace(/Used \d+/, `Used ${registers}`)));
    const { total, changes, isWorkDifferent } = compare(profileOf([{}]), await log(10));
    expect([
      total.status,
      isWorkDifferent,
      new Set([total, ...changes].map(({ deltaNs }) => deltaNs)),
    ]).toEqual(['untimed', false, new Set([null])]);
    expect(compare(await log(10), await log(168)).changes).toMatchObject([
      { causes: ['registers 10 → 168'] },
    ]);
  });

  test('another grid is other work only if the time follows it', () => {
    const eighth = (durationNs) => between([{}], [{ grid: [10800, 1, 1], durationNs }]).isWorkDifferent;
    expect([13e3, 150e3].map(eighth)).toEqual([true, false]);
  });

  test('a renamed kernel has the same floor, and a trifle fails no gate', () => {
    const renamed = between(
      [{ name: 'a' }, { durationNs: 10 }],
      [{ name: 'b', durationNs: 103.6e3 }, { durationNs: 10 }],
      { failAbovePct: 1 },
    );
    const run = (durationNs) => [{ name: 'big', durationNs: 1e7 }, { durationNs }];
    expect(
      [renamed, between(run(1100), run(1400), { failKernelAbovePct: 20 })].map(({ gate }) => gate.hasFailed),
    ).toEqual([false, false]);
  });

  test('instances of one template are told apart', () => {
    const { changes } = between(
      [{ name: 'void edge<double>(int)' }],
      [{ name: 'void edge<float>(int)', durationNs: 9e3 }],
    );
    expect(changes[0].label).toBe('edge<double> → edge<float>');
  });

  test('a tool that rounds to microseconds makes no kernel slower', () => {
    expect(
      between([repeated(500, { durationNs: 1600 })], [repeated(500, { durationNs: 2000 })]).changes,
    ).toEqual([]);
  });

  test('launches that differ widely but all grew alike are slower', () => {
    const collective = (factor) => [5, 90, 20, 400].map((us) => ({ durationNs: 1000 * us * factor }));
    expect(between([collective(1)], [collective(1.4)], { failAbovePct: 5 }).gate.hasFailed).toBe(true);
  });

  test('one noisy kernel does not hide another’s regression from the gate', () => {
    const noisy = (list) => list.map((us) => ({ name: 'noisy', durationNs: 1000 * us }));
    const [base, next] = [
      [noisy([100, 1900, 1000]), repeated(10, {})],
      [noisy([900, 300, 1800]), repeated(10, { durationNs: 150e3 })],
    ];
    expect(between(base, next, { failAbovePct: 5 })).toMatchObject({
      changes: [{ name: 'scale' }],
      gate: { hasFailed: true },
    });
  });

  test.each([
    [104e3, 0],
    [106e3, 1],
  ])('a single launch of %d ns against 100 µs gives %d changes', (durationNs, count) => {
    expect(between([{}], [{ durationNs }]).changes).toHaveLength(count);
  });

  test.each([
    ['_Z5scalePfi', 'scale(float*, int)', 'name'],
    ['void ns::fill<4ul, true>(float*)', 'void fill<(unsigned long)4, (bool)1>(T1 *)', 'spelling'],
    ['void ns::fill<4>(float*)', 'fill', 'spelling'],
    ['ampere_sgemm_128x64_nn', 'ampere_sgemm_64x64_nn', 'variant'],
  ])('%s is %s', (base, next, matchedBy) => {
    const { changes, unchanged } = between([{ name: base }, {}], [{ name: next }, {}]);
    expect(changes).toEqual([]);
    expect(unchanged.find(({ name }) => name !== 'scale').matchedBy).toBe(matchedBy);
  });

  test('the user pairs any names', () => {
    const [base, next] = [
      [{ name: 'naive' }, {}],
      [{ name: 'tiled', durationNs: 50e3 }, {}],
    ];
    expect(statuses(between(base, next))).toEqual([
      ['naive', 'gone'],
      ['tiled', 'new'],
    ]);
    expect(between(base, next, { pairs: [['nai', 'tiled']] }).changes).toMatchObject([
      { label: 'naive → tiled', status: 'faster' },
    ]);
    expect(() => between(base, next, { pairs: [['other', 'tiled']] })).toThrow(/no kernel called "other"/);
  });

  test('other GPUs and tools are warned of', async () => {
    const { warnings } = compare(profileOf([{}], 'H100 PCIe'), await openProfile(FILES['pytorch.json']));
    expect(warnings.join()).toMatch(/The GPUs differ.*The tools differ/);
  });

  test('a gate refuses runs that could not show a regression', async () => {
    const cut = await openProfile(FILES['pytorch.json'].subarray(0, -300));
    expect(() => compare(cut, cut, { failAbovePct: 5 })).toThrow(/cut off/);
    expect(() => between([{}], [{ durationNs: undefined }], { failAbovePct: 5 })).toThrow(
      /The new run has no kernel times/,
    );
  });

  test('swapping the runs only swaps the result', () => {
    const OPPOSITES = [
      ['slower', 'faster'],
      ['moreLaunches', 'fewerLaunches'],
      ['new', 'gone'],
      ['unchanged', 'unchanged'],
      ['uncertain', 'uncertain'],
    ];
    const opposite = Object.fromEntries(OPPOSITES.flatMap((pair) => [pair, pair.toReversed()]));
    let seed = 1;
    const random = (count) => Math.floor(((seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff) * count);
    const run = () => {
      const [ns, spread] = [90e3 + random(20e3), 1 + random(20e3) * (random(4) ? 1 : 20)];
      return repeated(1 + random(30), () => ({
        name: 'abcd'[random(4)],
        grid: [1000 << random(2), 1, 1],
        durationNs: ns + random(spread),
      }));
    };
    const seen = new Set();
    for (let round = 0; round < 300; round++) {
      const [base, next] = [profileOf(run()), profileOf(run())];
      const [there, back] = [compare(base, next), compare(next, base)];
      const rows = ({ total, changes, unchanged }) => [
        total,
        ...[...changes, ...unchanged].sort((a, b) => a.name.localeCompare(b.name)),
      ];
      const mirrored = ({ status, deltaNs }) => ({
        status: opposite[status],
        deltaNs: expect.closeTo(-deltaNs),
      });
      expect(rows(back)).toMatchObject(rows(there).map(mirrored));
      for (const { status } of rows(there)) seen.add(status);
      for (const profile of [base, next]) profile.free();
    }
    expect([...seen].sort()).toEqual(Object.keys(opposite).sort());
  });
});

describe('two kernels', () => {
  const pair = (base, next) =>
    compareKernels(profileOf([base, next]), profileOf([base, next]), { base: 0, new: 1 });

  test('registers explain a slower launch', () => {
    const block = [128, 1, 1];
    expect(
      pair({ block, registersPerThread: 96 }, { block, registersPerThread: 128, durationNs: 120e3 }),
    ).toMatchObject({
      winner: 'base',
      causes: [expect.stringMatching(/^registers 96 → 128, so 5 → 4 blocks per SM/)],
    });
  });

  test('time decides against the metrics, which are then no cause', () => {
    const comparison = pair({}, { registersPerThread: 128, durationNs: 50e3 });
    expect(comparison).toMatchObject({ decidedBy: 'time', winner: 'new', causes: [] });
    expect(winners(comparison)).toMatchObject({ durationNs: 'new', registers: 'base', occupancyPct: 'base' });
  });

  test('without time the metrics vote, and unknown neither wins nor loses', () => {
    const comparison = pair({ metrics: sectors(10, 10) }, { registersPerThread: 40, durationNs: undefined });
    expect(winners(comparison)).toEqual({
      durationNs: null,
      registers: 'base',
      instructions: null,
      occupancyPct: 'base',
      findings: 'tie',
      coalescingPct: null,
    });
    expect(comparison).toMatchObject({
      decidedBy: 'votes',
      winner: 'base',
      recommendation: expect.stringContaining('vote: 2 to 0'),
    });
  });

  test('an upper bound on occupancy is unknown', () => {
    expect(
      winners(pair({ registersPerThread: undefined }, { registersPerThread: 128 })).occupancyPct,
    ).toBeNull();
  });

  test('counters name the cause, unless the work differs', () => {
    const [base, next] = [
      { metrics: bankConflicts(90, 100) },
      { metrics: bankConflicts(0, 10), durationNs: 70e3 },
    ];
    expect(pair(base, next).causes).toEqual(['shared memory cycles lost to bank conflicts 90% → 0%']);
    const doing = (row, ffma) => ({
      ...row,
      metrics: { ...row.metrics, ...arithmetic({ ffma, dfma: 0, bytes: 100 }) },
    });
    expect(pair(doing(base, 500), doing(next, 5))).toMatchObject({
      isWorkDifferent: true,
      recommendation: expect.stringMatching(/^Not like for like/),
    });
  });
});

test('two trueno-explain reports compare in that tool’s shape, with 32-bit floats', async () => {
  const report = JSON.parse(FILES['trueno-report.json']);
  const other = {
    ...report,
    name: 'other',
    warnings: [],
    instruction_count: 30,
    estimated_occupancy: 0.96923828,
  };
  const [a, b] = await Promise.all(
    [report, other].map((each) => openProfile(Buffer.from(JSON.stringify(each)))),
  );
  const json = JSON.parse(comparisonReport(a, b, { format: 'json' }));
  expect(Object.keys(json)).toEqual(['report_a_name', 'report_b_name', 'metrics', 'recommendation']);
  expect(json.metrics.map(({ winner }) => winner)).toEqual(['Tie', 'A', 'B', 'B', 'Tie']);
  expect(json.metrics[2].value_b).toBe(96.92383);
  expect(comparisonReport(a, b)).toMatch(
    /^Estimated Occupancy {15}86\.5 {9}96\.9 {6}▶ B\n[^]*\nother wins 2 to 1 metrics\n$/m,
  );
  const unknown = await openProfile(Buffer.from(JSON.stringify({ ...report, estimated_occupancy: null })));
  expect(JSON.parse(comparisonReport(unknown, b, { format: 'json' })).metrics[2]).toMatchObject({
    value_a: null,
    winner: 'Tie',
  });
  expect(a.findings()).toMatchObject([{ rule: 'tool-warning', title: 'A made-up warning' }]);
});
