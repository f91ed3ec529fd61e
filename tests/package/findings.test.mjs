import { describe, expect, test } from 'vitest';
import { openProfile } from 'warplens';
import { FILES } from '../support/formats.mjs';
import { A100, launch, trace } from '../support/pytorch.mjs';
import {
  achieved,
  arithmetic,
  bankConflicts,
  profileOf,
  repeated,
  sectors,
  throughputs,
} from '../support/rows.mjs';

const byRule = (findings) => Object.fromEntries(findings.map((finding) => [finding.rule, finding]));
const findingsOf = (row, options) => byRule(profileOf([row]).findings({ launch: 0, ...options }));
const estimate = (pct, scope) => ({ estimate: { pct: expect.closeTo(pct, 2), scope } });

describe('from launches alone', () => {
  test('a kernel that fills the GPU has none', () => expect(findingsOf({})).toEqual({}));

  test.each([
    ['small-grid', { grid: [27, 1, 1] }, 75],
    ['tail', { grid: [1080, 1, 1] }, 37.5],
    ['partial-warp', { block: [48, 1, 1] }, 25],
  ])('%s', (rule, row, pct) => {
    expect(findingsOf(row)[rule]).toMatchObject({
      ...estimate(pct, 'global'),
      timeAtStakeNs: expect.closeTo(1000 * pct),
    });
  });

  test('a nearly full last wave is no tail', () => expect(findingsOf({ grid: [1700, 1, 1] })).toEqual({}));

  test('a cliff is named only within reach, and promises no time', () => {
    expect(findingsOf({ registersPerThread: 130 })['occupancy-cliff']).toMatchObject({
      ...estimate(50, 'local'),
      timeAtStakeNs: null,
      evidence: expect.stringContaining('2 fewer registers gives 2 blocks instead of 1'),
    });
    expect(Object.keys(findingsOf({ registersPerThread: 200 }))).toEqual(['low-occupancy']);
    expect(findingsOf({ registersPerThread: 60 })).toEqual({});
    expect(findingsOf({ registersPerThread: undefined })).toEqual({});
  });

  test.each([
    'ncclDevKernel_AllReduce',
    'ampere_sgemm_128x64_nn',
    'flash::flash_fwd_kernel<T>',
    'my_persistent_kernel',
  ])('%s is left alone at a low occupancy, with a tail', (name) =>
    expect(findingsOf({ name, registersPerThread: 130, grid: [120, 1, 1] })).toEqual({}),
  );

  test.each(['small_reduce', 'sensor_fusion_kernel', 'my_fft', 'convert_layout'])(
    '%s is the user’s own',
    (name) => {
      expect(findingsOf({ name, block: [33, 1, 1], sharedMemoryBytes: 33 << 10 })).toHaveProperty(
        'partial-warp',
      );
    },
  );

  test('a run of no length has none', () => {
    expect(profileOf([{ startNs: 0, durationNs: 0 }]).findings()).toEqual([]);
  });

  test('a compiler’s spills are found without a launch', async () => {
    const log = String(FILES['ptxas.txt']).replace(/\d+ bytes spill stores/g, '64 bytes spill stores');
    expect((await openProfile(Buffer.from(log))).findings()[0]).toMatchObject({
      rule: 'spills',
      estimate: null,
    });
  });

  test('the words follow the terminology', () => {
    expect(findingsOf({ block: [48, 1, 1] }, { terminology: 'hip' })['partial-warp'].nextStep).toBe(
      'Make the work-group size a multiple of the wavefront size.',
    );
  });
});

// The inputs are those of Nsight Compute's sample reports, and the results are what it stores in them.
describe('from counters', () => {
  test('uncoalesced access near the peak of memory', () => {
    const l2 = { 'lts__cycles_active.sum': 3_862_960, 'lts__cycles_elapsed.sum': 3_982_080 };
    const metrics = {
      ...throughputs(30.218, 88.348, 0.03346),
      ...achieved(76.445),
      ...sectors(4_718_592, 1_572_864),
      ...l2,
    };
    expect(findingsOf({ metrics })).toMatchObject({
      bottleneck: { title: expect.stringMatching(/^Near the peak/), estimate: null },
      'issue-slots': estimate(11.652, 'local'),
      'achieved-occupancy': estimate(11.652, 'global'),
      uncoalesced: estimate(64.672, 'global'),
    });
  });

  test('with DRAM near its peak, only the headroom is at stake', () => {
    const l2 = { 'lts__cycles_active.sum': 1, 'lts__cycles_elapsed.sum': 1 };
    const metrics = { ...sectors(3, 1), ...l2, 'gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed': 90 };
    expect(findingsOf({ metrics }).uncoalesced).toMatchObject({
      ...estimate(66.667, 'global'),
      timeAtStakeNs: expect.closeTo(10_000),
    });
  });

  test('without headroom, an estimate is local', () => {
    expect(
      findingsOf({ metrics: { ...throughputs(77.665, 46.365, 0.8405), ...achieved(83.836) } }),
    ).toMatchObject({
      bottleneck: { title: 'Compute bound' },
      'achieved-occupancy': { ...estimate(16.164, 'local'), timeAtStakeNs: null },
    });
  });

  test('bank conflicts', () => {
    const metrics = {
      ...bankConflicts(65_011_712, 67_446_928),
      'l1tex__throughput.avg.pct_of_peak_sustained_active': 90.479,
    };
    expect(findingsOf({ metrics })).toEqual({
      'bank-conflicts': expect.objectContaining({ section: 'warplens.MemoryWorkload' }),
    });
    expect(findingsOf({ metrics })['bank-conflicts']).toMatchObject(estimate(87.212, 'global'));
  });

  test('a stall', () => {
    const metrics = {
      ...throughputs(32.4, 88.69, 0.1018),
      'smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio': 61.1,
      'smsp__average_warp_latency_per_inst_issued.ratio': 111.929,
    };
    expect(findingsOf({ metrics }).stall).toMatchObject(estimate(11.31, 'global'));
  });

  test.each([
    [30, 20, { grid: [432, 1, 1], block: [32, 1, 1] }, 'Latency bound'],
    [30, 20, { grid: [500, 1, 1] }, 'Too little work to fill the GPU'],
    [30, 70, {}, 'Memory bound'],
    [65, 70, {}, 'Compute and memory are balanced'],
  ])('the verdict at %d%% and %d%%', (compute, memory, row, title) => {
    expect(findingsOf({ ...row, metrics: throughputs(compute, memory) }).bottleneck.title).toBe(title);
  });

  test('half of a rule’s inputs leave it silent', () => {
    const metrics = {
      'sm__throughput.avg.pct_of_peak_sustained_elapsed': 10,
      memory_l2_theoretical_sectors_global: 9e6,
    };
    expect(findingsOf({ metrics })).toEqual({});
  });

  test('divergence and double precision', () => {
    const metrics = {
      ...throughputs(50, 20),
      ...arithmetic({ ffma: 50, dfma: 50, bytes: 100 }),
      'smsp__thread_inst_executed_per_inst_executed.ratio': 16,
      'sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_active': 60,
    };
    expect(findingsOf({ metrics })).toMatchObject({
      divergence: estimate(25, 'global'),
      fp64: estimate(27, 'global'),
    });
  });

  test('the roofline puts a kernel at the peak of memory on its roof, and says what it leaves out', () => {
    const profile = profileOf([{ metrics: arithmetic({ ffma: 250, dfma: 0, bytes: 500 }) }, {}]);
    const { series, note } = profile.roofline(0);
    expect(series).toMatchObject([
      { label: 'FP32', flopsPerSecond: 500e9, peakFlopsPerSecond: 2e12, flopsPerByte: 1 },
    ]);
    const [{ point, roof }] = series;
    const slope = ([x, y]) => (roof[1][1] - y) / (roof[1][0] - x);
    expect(slope(point)).toBeCloseTo(slope(roof[0]));
    expect(note).toMatch(/leaves out tensor/);
    expect(profile.roofline(1)).toBeNull();
  });
});

describe('over the run', () => {
  test('the ranking is by time at stake, not by the size of the estimate', () => {
    const rare = { name: 'rare', grid: [2, 1, 1] };
    const common = { name: 'common', grid: [54, 1, 1] };
    const findings = profileOf([
      rare,
      repeated(10, common),
      { ...rare, name: 'trifle', durationNs: 10_000 },
    ]).findings();
    expect(findings.map(({ kernel }) => kernel)).toEqual(['common', 'rare']);
    expect(findings[0].timeAtStakeNs).toBe(500_000);
  });

  test('busy time counts overlapping work once, and copies are not idle', async () => {
    const copy = {
      ph: 'X',
      cat: 'gpu_memcpy',
      name: 'Memcpy HtoD (Pageable -> Device)',
      pid: 0,
      tid: 7,
      ts: 700,
      dur: 300,
      args: { device: 0 },
    };
    const events = [
      launch({ name: 'a', ts: 0, dur: 200 }),
      launch({ name: 'b', ts: 100, dur: 200 }),
      launch({ name: 'ncclKernel', ts: 250, dur: 150 }),
      copy,
    ];
    const overview = (await openProfile(trace(events))).overview();
    expect(overview.gpus[0].activity).toMatchObject({
      spanNs: 1e6,
      computeNs: 300e3,
      communicationNs: 100e3,
      hiddenCommunicationNs: 50e3,
      copyNs: 300e3,
      idleNs: 300e3,
    });
    expect(overview).toMatchObject({
      computeNs: 400e3,
      communicationNs: 150e3,
      operators: [{ name: 'aten::mm', sharePct: 100 }],
    });
    expect(Object.keys(byRule(overview.findings))).toEqual(['idle', 'copies', 'exposed-communication']);
  });

  test('tiny kernels with gaps between them', () => {
    const findings = profileOf(
      repeated(200, (index) => ({ startNs: 20_000 * index, durationNs: 2000 })),
    ).findings();
    expect(findings.map(({ rule }) => rule)).toEqual(['launch-gaps', 'tiny-kernels']);
    expect(findings[0].nextStep).toMatch(/CUDA graph/);
  });

  test('the rank that the others wait for lags', async () => {
    const rank = (rank, dur) =>
      trace(
        [launch({ name: 'work', ts: 0, dur }), launch({ name: 'ncclKernel', ts: dur, dur: 1000 - dur })],
        {
          deviceProperties: [A100],
          distributedInfo: { rank },
        },
      );
    const { gpus, findings } = (await openProfile([rank(0, 600), rank(1, 950), rank(2, 600)])).overview();
    expect(gpus.map(({ isLagging }) => isLagging)).toEqual([false, true, false]);
    expect(byRule(findings)['lagging-rank']).toMatchObject({
      title: 'Rank 1, GPU 0 lags',
      timeAtStakeNs: 700e3,
    });
    const bystander = trace([launch({ name: 'work', ts: 0, dur: 5000 })], {
      deviceProperties: [A100],
      distributedInfo: { rank: 3 },
    });
    const withBystander = (await openProfile([rank(0, 600), rank(1, 950), bystander])).findings();
    expect(byRule(withBystander)['lagging-rank'].evidence).toMatch(/350 µs more .* computes 350 µs longer/);
    expect(
      (await openProfile([rank(0, 600), rank(1, 601)])).overview().gpus.some((gpu) => gpu.isLagging),
    ).toBe(false);
  });
});
