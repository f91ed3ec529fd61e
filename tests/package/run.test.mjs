// Why a run is slow and where: steps, places in the code, idle time, shapes, collectives and memory.
import { describe, expect, test } from 'vitest';
import { openProfile } from 'warplens';
import { databaseOf, EXPORT } from '../support/nsys.mjs';
import { A100 } from '../support/pytorch.mjs';
import { ROCPD } from '../support/rocpd.mjs';
import { ELEMENTWISE, GEMM, Program, stepsOf, times } from '../support/training.mjs';

const inMicroseconds = (rows) => Object.fromEntries(rows.map((row) => [row.name, row.totalDurationNs / 1e3]));
const causes = (profile, scope) =>
  Object.fromEntries(profile.idle(scope).map((row) => [row.cause, row.totalNs / 1e3]));
const SQUARES = {
  shapes: [
    [2048, 2048],
    [2048, 2048],
  ],
};

function trainingStep(p, index) {
  const sequence = { 'Sequence number': index + 1 };
  p.python('train.py(10): main', () => {
    p.python('transformers/block.py(5): forward', () =>
      p.module('Linear', () =>
        p.python('torch/nn/linear.py(99): forward', () => {
          p.operator('aten::empty', () => p.allocate(1, 4096));
          p.matmul(index === 0 ? 5000 : 100, { ...SQUARES, ...sequence });
        }),
      ),
    );
    p.thread = 2;
    p.operator('autograd::engine::evaluate_function: MmBackward0', () => p.matmul(200), {
      ...sequence,
      'Fwd thread id': 1,
    });
    p.thread = 1;
    p.annotation('Optimizer.step#SGD.step', () => p.run('aten::add_', ELEMENTWISE, 50));
    p.allocate(1, -4096);
    p.operator('aten::item', () => p.synchronize());
  });
}

const TRAINING = stepsOf(trainingStep);

describe('a training run', async () => {
  const profile = await openProfile(TRAINING);
  const step = { step: 'ProfilerStep#2' };

  test('has a steady step, with warm-up set aside', () => {
    const { steps, steady } = profile.steps();
    expect(steps.map(({ flag }) => flag)).toEqual(['warmUp', null, null, null]);
    expect(steady.phases.map(({ kind, ns }) => [kind, ns])).toEqual([
      ['forward', 100e3],
      ['backward', 200e3],
      ['optimizer', 50e3],
    ]);
  });

  test('charges backward kernels to the forward code that caused them', () => {
    expect(inMicroseconds(profile.breakdown('module', step))).toEqual({ Linear: 300, '(no module)': 50 });
    expect(inMicroseconds(profile.breakdown('function', step))).toEqual({
      'transformers/block.py(5): forward': 300,
      'train.py(10): main': 50,
    });
  });

  test('skips the packages that the user names', async () => {
    const other = await openProfile(TRAINING, { libraries: ['transformers'] });
    expect(inMicroseconds(other.breakdown('function', step))).toEqual({ 'train.py(10): main': 350 });
  });

  test('leads from a node to its kernels, and from a kernel to its callers', () => {
    const linear = profile.callTree({}, step).find(({ name }) => name === 'Linear');
    expect(profile.kernelsOfNode(linear.id, {}, step)).toMatchObject([
      { kernel: profile.kernels()[0].id, totalDurationNs: 300e3 },
    ]);
    const callers = profile.callers(profile.kernels()[0].id, step);
    expect(callers.map(({ totalDurationNs }) => totalDurationNs)).toEqual([200e3, 100e3]);
    for (const { frames } of callers) expect(frames.map(({ name }) => name)).toContain('Linear');
  });

  test('has idle causes that add up to the idle time', () => {
    const sum = profile.idle().reduce((sum, row) => sum + row.totalNs, 0);
    expect(sum).toBe(profile.overview().gpus[0].activity.idleNs);
    expect(profile.idle()[0]).toMatchObject({
      cause: 'synchronize',
      culprits: [{ operator: 'aten::item', function: 'train.py(10): main' }],
    });
  });

  test('rates an operator against the dense peak for its type', () => {
    const [row] = profile.shapes(step);
    expect(row).toMatchObject({
      operator: 'aten::mm',
      flopsPerCall: 2 * 2048 ** 3,
      bytesPerCall: 6 * 2048 ** 2,
      limit: 'compute',
    });
    expect(row.peakPct).toBeCloseTo((100 * 2 * 2048 ** 3) / 100e-6 / 312e12, 1);
  });

  test('gives no percentage for a GPU without a peak', async () => {
    const header = { deviceProperties: [{ ...A100, name: 'NVIDIA Graphics Device' }] };
    const unknown = await openProfile(stepsOf(trainingStep, { header }));
    expect(unknown.shapes()[0]).toMatchObject({ flopsPerSecond: expect.any(Number), peakPct: null });
    expect(unknown.steps().peakPct).toBeNull();
  });

  test('says who holds memory at its peak', () => {
    expect(profile.memory()).toMatchObject({
      peakAllocatedBytes: 4096,
      heldBy: [{ name: 'aten::empty', bytes: 4096 }],
    });
  });

  test('gives the same answers from its saved report', async () => {
    const saved = await openProfile(Buffer.from(profile.report({ format: 'json' })));
    for (const question of ['steps', 'idle', 'shapes', 'memory', 'callTree', 'findings'])
      expect(saved[question]()).toEqual(profile[question]());
    expect(saved.breakdown('module')).toEqual(profile.breakdown('module'));
    expect(() => saved.idle(step)).toThrow(/saved report has only the totals/);
  });

  test.each(['text', 'markdown', 'html'])('has the answers in a %s report', (format) => {
    expect(profile.report({ format })).toMatch(
      /Why the GPU is idle[^]*Linear[^]*TFLOP\/s[^]*Memory at its peak/,
    );
  });

  test('has any one table as CSV', () => {
    expect(profile.report({ format: 'csv', table: 'phases' })).toMatch(
      /^name,sharePct,totalDurationNs,launchCount\n"forward",84.127,5300000,4\n/,
    );
  });

  test('leaves the host out on request', async () => {
    const kernels = await openProfile(TRAINING, { detail: 'kernels' });
    expect(kernels.summary().totalDurationNs).toBe(profile.summary().totalDurationNs);
    expect([kernels.steps().steps, kernels.memory()]).toEqual([[], null]);
  });

  test.each([[{ step: 'ProfilerStep#9' }], [{ rank: 5 }], [{ rangeNs: [5, 1] }]])(
    'refuses the scope %j',
    (scope) => {
      expect(() => profile.idle(scope)).toThrow(expect.objectContaining({ code: 'invalid-input' }));
    },
  );
});

test('what was not read is not said to be missing from the recording', async () => {
  const paused = stepsOf((p) => {
    p.work(5000);
    p.matmul();
  });
  const kernels = await openProfile(paused, { detail: 'kernels' });
  const pauses = kernels.findings().find(({ title }) => title.includes('long pauses'));
  expect(pauses.nextStep).toMatch(/^Only the kernels were read/);
  const saved = await openProfile(Buffer.from(kernels.report({ format: 'json' })));
  for (const profile of [kernels, saved]) {
    const texts = profile.overview().hints.map(({ text }) => text);
    expect(texts).toEqual(Array(2).fill(expect.stringContaining('read everything')));
  }
});

test('a hint names the flag that records what is missing', async () => {
  const { hints } = (await openProfile(stepsOf((p) => p.matmul()))).overview();
  expect(hints.map(({ text }) => text.match(/\w+=True/)[0])).toEqual([
    'with_stack=True',
    'record_shapes=True',
    'profile_memory=True',
  ]);
});

test('kernels launched before recording have a row of their own', async () => {
  const p = new Program();
  p.matmul(700);
  p.events = p.events.filter(({ cat }) => cat === 'kernel');
  p.steps(1, () => p.matmul(300));
  const profile = await openProfile(p.trace());
  expect(inMicroseconds(profile.breakdown('operator'))).toEqual({
    '(launched before recording)': 700,
    'aten::mm': 300,
  });
  expect(profile.overview().operators).toMatchObject([{ name: 'aten::mm', sharePct: 100 }]);
});

test('without steps, the outermost annotations stand in, and a graph’s kernels say what they are', async () => {
  const p = new Program();
  times(2, () =>
    p.annotation('decode', () =>
      p.annotation('inner', () =>
        p.launch(
          [
            [GEMM, 30],
            ['flash_fwd_kernel', 10],
          ],
          { api: 'cudaGraphLaunch' },
        ),
      ),
    ),
  );
  const profile = await openProfile(p.trace());
  expect(profile.steps()).toMatchObject({
    areAnnotations: true,
    steps: [{ name: 'decode #1' }, { name: 'decode #2' }],
  });
  expect(profile.launch(1)).toMatchObject({ isFromGraph: true, category: 'attention' });
  expect(inMicroseconds(profile.breakdown('operator'))).toEqual({ '(launched by a graph)': 80 });
});

test('a collective has its bandwidths, and its waiting apart from its transfer', async () => {
  const rank = (rank, compute, collective) =>
    stepsOf((p) => (p.matmul(compute), p.allReduce(collective)), {
      header: { distributedInfo: { rank, world_size: 2 } },
    });
  const profile = await openProfile([rank(0, 1000, 3100), rank(1, 4000, 100)]);
  expect(profile.collectives()).toMatchObject([
    { kind: 'allreduce', calls: 8, bytes: 4e6, groupSize: 2, waitingNs: 9e6, transferNs: 6e5 },
  ]);
  expect(profile.collectives({ rank: 1 })[0].busBytesPerSecond).toBeCloseTo(40e9, -3);
  expect(profile.ranks()).toMatchObject({ straggler: 1, ranks: [{ waitedNs: 9e6 }, { causedWaitNs: 9e6 }] });
});

describe('a database', () => {
  test('of Nsight Systems gives ranges, operators and idle causes, with each process’s own ids', async () => {
    const [thread, other] = [42, 43].map((process) => `(1 << 48) + (${process} << 24) + 5`);
    const kernel = (start, id) =>
      `(${start}, ${start} + 1000, 0, 7, ${id}, (1 << 48) + (42 << 24), 1, 2, 64, 90, 2, 1, 256, 1, 1, 0, 0)`;
    const profile = await openProfile(
      databaseOf(`${EXPORT}
        INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES ${kernel(1000, 1)}, ${kernel(9000, 3)};
        INSERT INTO StringIds VALUES (4, 'cudaLaunchKernel_v7000'), (5, 'cudaMalloc_v3020'), (6, 'solve\\n');
        CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
        INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (100, 200, ${thread}, 1, 4), (3000, 8000, ${thread}, 2, 5),
          (8500, 8800, ${thread}, 3, 4), (1, 2, ${other}, 3, 4);
        CREATE TABLE NVTX_EVENTS (start, end, globalTid, text, textId);
        INSERT INTO NVTX_EVENTS VALUES (0, 8900, ${thread}, NULL, 6), (8400, 8850, ${thread}, 'aten::mul, op_id = 4', NULL),
          (50, NULL, ${thread}, 'a mark', NULL);`),
    );
    expect(inMicroseconds(profile.breakdown('annotation'))).toEqual({ 'solve\\n': 2 });
    expect(inMicroseconds(profile.breakdown('operator'))['aten::mul']).toBe(1);
    expect(causes(profile)).toEqual({ allocation: 5, launch: 1.8, queued: 0.2 });
  });

  test('of rocprofv3 gives ranges, idle causes and copies', async () => {
    const profile = await openProfile(
      databaseOf(`${ROCPD}
        DROP TABLE rocpd_pmc_event;
        DELETE FROM rocpd_kernel_dispatch WHERE guid = 'b';
        UPDATE rocpd_kernel_dispatch SET start = 10000, end = 11000;
        CREATE TABLE rocpd_string (id, guid, string);
        INSERT INTO rocpd_string VALUES (1, 'a', 'HIP_RUNTIME_API_EXT'), (2, 'a', 'MARKER_CORE_RANGE_API'),
          (3, 'a', 'hipLaunchKernel'), (4, 'a', 'roctxThreadRangeA'), (5, 'a', 'hipMemcpy');
        CREATE TABLE rocpd_event (id, guid, category_id, stack_id, extdata);
        INSERT INTO rocpd_event VALUES (1, 'a', 1, 70, '{}'), (2, 'a', 2, 71, '{"message": "solve"}'), (3, 'a', 1, 72, '{}'),
          (4, 'a', 0, 72, '{}'), (5, 'a', 0, 70, '{}');
        CREATE TABLE rocpd_region (id, guid, tid, start, end, name_id, event_id);
        INSERT INTO rocpd_region VALUES (1, 'a', 8, 9000, 9500, 3, 1), (2, 'a', 8, 8000, 9900, 4, 2), (3, 'a', 8, 1500, 5000, 5, 3);
        CREATE TABLE rocpd_memory_copy (id, guid, start, end, dst_agent_id, src_agent_id, stream_id, event_id);
        INSERT INTO rocpd_memory_copy VALUES (1, 'a', 2000, 4000, 1, 9, 0, 4);`),
    );
    expect(inMicroseconds(profile.breakdown('annotation'))).toEqual({ solve: 1 });
    expect(causes(profile)).toEqual({ synchronize: 5.5, queued: 0.5 });
    expect(profile.overview().gpus[0].activity.copyNs).toBe(2000);
  });
});

describe('a damaged trace gives partial answers and a warning', () => {
  const span = (cat, name, ts, dur, args) => ({ ph: 'X', cat, name, pid: 9, tid: 1, ts, dur, args });
  const flow = (ph, id, ts) => ({ ph, id, cat: 'fwdbwd', name: 'fwdbwd', pid: 9, tid: 1, ts });

  async function opened(damage, inputs) {
    const p = new Program();
    p.host = 2e6;
    p.matmul(100, inputs);
    p.events = p.events.concat(damage);
    const profile = await openProfile(p.trace());
    for (const by of ['step', 'phase', 'annotation', 'module', 'function', 'operator', 'category'])
      expect(profile.breakdown(by).reduce((sum, row) => sum + row.totalDurationNs, 0)).toBe(100e3);
    expect(profile.report({ format: 'html' })).toContain('100 µs');
    return { profile, warnings: profile.summary().warnings.map(({ code }) => code) };
  }

  test('nesting a million deep', { timeout: 60_000 }, async () => {
    const { profile, warnings } = await opened(
      times(1e6, (_, depth) => span('python_function', 'a.py(1): f', depth, 4e6 - 2 * depth)),
    );
    expect(warnings).toContain('host-activity');
    expect(profile.callTree().length).toBeLessThan(1100);
  });

  test('operators that overlap', async () => {
    const { warnings } = await opened([
      span('cpu_op', 'aten::a', 2e6 - 500, 504),
      span('cpu_op', 'aten::b', 2e6 - 300, 900),
    ]);
    expect(warnings).toContain('host-activity');
  });

  test('arrows that make a cycle', async () => {
    const node = span('cpu_op', 'autograd::engine::evaluate_function: MmBackward0', 2e6 - 10, 100);
    const { profile } = await opened([
      node,
      flow('s', 1, 2e6),
      flow('f', 1, 2e6 - 5),
      flow('s', 2, 2e6 - 5),
      flow('f', 2, 2e6),
    ]);
    expect(inMicroseconds(profile.breakdown('phase'))).toEqual({ backward: 100 });
  });

  test.each([[2 ** 62], [-5]])('a size of %d', async (size) => {
    const { profile, warnings } = await opened([], {
      shapes: [
        [size, size],
        [size, size],
      ],
    });
    expect(warnings).toContain('host-activity');
    expect(profile.shapes()).toEqual([]);
  });
});

test('a step that prefetches during the step before does not count that time twice', async () => {
  const p = new Program().steps(4, () => undefined);
  const call = (step) => p.events[step].ts;
  const work = (step, ts, dur, stream) => {
    const args = { correlation: 10 * step + stream, device: 0, stream };
    return [
      {
        ph: 'X',
        cat: 'cuda_runtime',
        name: 'cudaLaunchKernel',
        pid: 9,
        tid: 1,
        ts: call(step),
        dur: 1,
        args,
      },
      { ph: 'X', cat: 'kernel', name: GEMM, pid: 0, tid: stream, ts, dur, args },
    ];
  };
  p.events.push(
    ...times(4, (_, step) => [
      work(step, 2000 + 1000 * step, 10, 8),
      work(step, 2700 + 1000 * step, 1000, 7),
    ]).flat(2),
  );
  expect((await openProfile(p.trace())).steps().steady.durationNs).toBe(1e6);
});

test('the result of an operator with out= is counted once', async () => {
  const inputs = { shapes: [[1000], [], [1000]], type: 'float' };
  const profile = await openProfile(stepsOf((p) => p.run('aten::mul', ELEMENTWISE, 10, inputs)));
  expect(profile.shapes()[0].bytesPerCall).toBe(8000);
});

test('a step has no share of the peak if much of its arithmetic is unknown', async () => {
  const step = (p) => (p.matmul(100, SQUARES), p.run('aten::cudnn_convolution', 'made_up_wgrad', 100));
  expect((await openProfile(stepsOf(step))).steps().peakPct).toBeNull();
});
