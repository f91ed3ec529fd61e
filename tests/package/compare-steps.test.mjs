// Comparing like with like, and a gate on runs as they really come.
import { describe, expect, test } from 'vitest';
import { compare, comparisonReport, openProfile } from 'warplens';
import { delaysOf, jobOf } from '../support/job.mjs';
import { GEMM, stepsOf } from '../support/training.mjs';

const open = (step, options) => openProfile(stepsOf(step, options));
const saved = (profile) => openProfile(Buffer.from(profile.report({ format: 'json' })));
const rankOf = (rank, step) => stepsOf(step, { header: { distributedInfo: { rank, world_size: 2 } } });
const plain = (p) => p.matmul(1000);

describe.each([
  ['a trace', (profile) => profile],
  ['a saved report', saved],
])('against %s', (_, asBase) => {
  const gate = async (base, next, options) => compare(await asBase(await base), await next, options).gate;

  test('more steps and a warm-up are no regression', async () => {
    const base = await asBase(await open((p, index) => p.matmul(index === 0 ? 3000 : 1000)));
    const { basis, total, gate } = compare(base, await open(plain, { count: 7 }), { failAbovePct: 1 });
    expect([basis, total.baseDurationNs, total.newDurationNs, gate.hasFailed]).toEqual([
      'step',
      1e6,
      1e6,
      false,
    ]);
  });

  test('fewer steps do not hide one', async () => {
    const slower = open((p) => p.matmul(2000), { count: 2 });
    expect(await gate(open(plain, { count: 5 }), slower, { failAbovePct: 5 })).toMatchObject({
      hasFailed: true,
      message: expect.stringContaining('100%'),
    });
  });

  test('idle time fails only the threshold on the step', async () => {
    const runs = [open(plain), open((p) => (p.work(2000), plain(p)))];
    expect((await gate(...runs, { failAbovePct: 5 })).hasFailed).toBe(false);
    expect((await gate(...runs, { failStepAbovePct: 5 })).hasFailed).toBe(true);
  });

  test('waiting in collectives can be left out', async () => {
    const runs = [100, 900].map((us) => open((p) => (plain(p), p.allReduce(us))));
    const options = { failAbovePct: 5, failStepAbovePct: 5 };
    expect((await gate(...runs, options)).hasFailed).toBe(true);
    expect((await gate(...runs, { ...options, only: 'compute' })).hasFailed).toBe(false);
  });

  test('a rank that has become slow is named, and a slower network blames none', async () => {
    const sentence = async (base, next, options) =>
      compare(await asBase(await openProfile(base)), await openProfile(next), options).step.sentence;
    const [even, lagging] = [jobOf([0, 0, 0]), jobOf([0, 0, 3000])];
    expect(await sentence(even, lagging)).toMatch(/in exposed communication.* most of all for rank 2, /);
    expect(await sentence(even, lagging, { only: 'compute' })).not.toContain('rank');
    expect(await sentence(lagging, even)).not.toContain('rank');
    expect(await sentence(lagging, jobOf([0, 0, 3000], { transferUs: 2000 }))).toMatch(
      /longer: .* in exposed communication\.$/,
    );
  });

  test.each([
    [
      'one rank is always late, and another stalls once',
      (at) => [0, at === 4 ? 90_000 : 0, 3000, 0],
      200,
      /for rank 2, GPU 0\.$/,
    ],
    ['two ranks are late', [0, 3000, 3000, 0], 200, /for rank 1, GPU 0 and 1 other GPU\.$/],
    [
      'the network is slower, and a rank stalls once',
      (at) => [0, at === 4 ? 90_000 : 0, 0, 0],
      2000,
      /communication\.$/,
    ],
    [
      'the ranks take turns to be late',
      (at) => delaysOf(4, { [at % 4]: 3000 }),
      200,
      /^(?!.*rank)A step takes .* longer/,
    ],
  ])('the blame is for the median step if %s', async (_, delays, transferUs, expected) => {
    const base = await asBase(await openProfile(jobOf([0, 0, 0, 0])));
    const next = await openProfile(jobOf(delays, { steps: 10, transferUs }));
    expect(compare(base, next).step.sentence).toMatch(expected);
  });

  test('a damaged run does not pass on the kernels that it has lost', async () => {
    const damaged = (us) =>
      openProfile(
        Buffer.from(
          String(stepsOf((p) => (p.matmul(us), p.matmul(777)))).replaceAll('"dur":777', '"dur":\0'),
        ),
      );
    const base = open((p) => (p.matmul(1000), p.matmul(777)));
    await expect(gate(base, damaged(1500), { failAbovePct: 5 })).rejects.toThrow(
      /damaged and has fewer launches/,
    );
    expect(await gate(base, damaged(3000), { failAbovePct: 5 })).toMatchObject({ hasFailed: true });
    expect(await gate(damaged(1000), damaged(1000), { failAbovePct: 5 })).toMatchObject({
      hasFailed: false,
      isPartial: true,
    });
  });

  test('steps whose kernels lack their launch calls are not said to be unmarked', async () => {
    const { traceEvents, ...header } = JSON.parse(
      stepsOf((p) => (plain(p), p.launch([[GEMM, 900]], { api: 'lost' }))),
    );
    const trace = Buffer.from(
      JSON.stringify({ ...header, traceEvents: traceEvents.filter(({ name }) => name !== 'lost') }),
    );
    const { basisText } = compare(await asBase(await openProfile(trace)), await openProfile(trace));
    expect(basisText).toContain('lack the launch call');
  });

  test('a rank that was as slow before is not blamed for the change', async () => {
    // Each step has two collectives, and each list says how late the ranks are for one of them.
    const step = (rank, lateness) => (p) =>
      lateness.forEach((us) => {
        p.work(us[rank]);
        plain(p);
        p.allReduce(200 + Math.max(...us) - us[rank]);
        p.synchronize();
      });
    const job = (...lateness) => openProfile([0, 1].map((rank) => rankOf(rank, step(rank, lateness))));
    const { step: change } = compare(
      await asBase(await job([5000, 0], [0, 0])),
      await job([5000, 0], [0, 3000]),
    );
    expect(change.sentence).toContain('most of all for rank 1,');
  });

  test('a missing rank never passes quietly', async () => {
    const [both, one] = [[0, 1], [0]].map((ranks) => openProfile(ranks.map((rank) => rankOf(rank, plain))));
    expect(await gate(both, one, { failAbovePct: 5 })).toMatchObject({
      hasFailed: true,
      message: expect.stringMatching(/1 GPU where the base has 2/),
    });
    expect(await gate(one, one, { failAbovePct: 5 })).toMatchObject({ hasFailed: false, isPartial: true });
  });
});

test('generated kernels are matched by their sizes when their numbers shift', async () => {
  const from = (first) => (p) =>
    [1, 2, 3].forEach((size, at) =>
      p.launch([[`triton_poi_fused_add_${first + at}`, 900 / size, { grid: [size, 1, 1] }]]),
    );
  const { changes, unchanged } = compare(await open(from(1)), await open(from(2)));
  expect(changes).toEqual([]);
  expect(unchanged[0].label).toBe('triton_poi_fused_add_1 → triton_poi_fused_add_2');
});

test('the parts of a step add up, and a change is found by module and shape whatever the kernel is called', async () => {
  const shapes = [
    [1000, 1000],
    [1000, 1000],
  ];
  const run = (kernel, us, line, pause) =>
    open((p) => {
      p.annotation('enumerate(DataLoader)#made_up', () => p.work(pause));
      p.python(`model.py(${line}): forward`, () =>
        p.module('Linear', () => p.run('aten::mm', kernel, us, { shapes })),
      );
      p.synchronize();
    });
  const [base, next] = [await run(GEMM, 100, 5, 10), await run('Cijk_made_up', 200, 9, 510)];
  const { step, code, sentence } = compare(base, next);
  expect(step.parts.slice(0, 2)).toMatchObject([
    { cause: 'dataLoader', deltaNs: 500e3 },
    { kind: 'compute', deltaNs: 100e3 },
  ]);
  expect(step.parts.reduce((sum, part) => sum + part.deltaNs, 0)).toBe(step.deltaNs);
  expect(sentence).toMatch(/^A step takes 600 µs longer/);
  expect(code).toMatchObject({
    modules: [{ name: 'Linear', deltaNs: 100e3 }],
    functions: [{ name: 'model.py: forward', deltaNs: 100e3 }],
    shapes: [{ operator: 'aten::mm', flopsPerSecond: [2e13, 1e13] }],
  });
  expect(comparisonReport(base, next)).toContain('20 TFLOP/s → 10 TFLOP/s');
});

test('the time of a step cannot be checked without steps', async () => {
  const kernels = await openProfile(stepsOf(plain), { detail: 'kernels' });
  expect(compare(kernels, await open(plain)).basis).toBe('everything');
  expect(() => compare(kernels, kernels, { failStepAbovePct: 5 })).toThrow(/has no steps/);
});
