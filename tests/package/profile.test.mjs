import { deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { occupancy, openProfile, openRows, SectionRegistry } from 'warplens';
import * as compute from '../support/compute-trace.mjs';
import { launch, THREE_KERNELS, trace } from '../support/pytorch.mjs';

const BYTES = trace(THREE_KERNELS);

async function* byteByByte(bytes) {
  for (const byte of bytes) yield Uint8Array.of(byte);
}

test.each([
  ['bytes', () => BYTES],
  ['a gzipped File', () => new File([gzipSync(BYTES)], 'a.csv')],
  ['a stream', () => new Blob([BYTES]).stream()],
  ['a named iterable', () => ({ name: 'a', data: byteByByte(BYTES) })],
  ['UTF-16', () => Buffer.from(`\ufeff${BYTES}`, 'utf16le')],
])('%s opens', async (_, source) => {
  const profile = await openProfile(source());
  expect(profile.summary()).toMatchObject({
    format: 'kineto',
    launchCount: 4,
    totalDurationNs: 1e6,
    warnings: [],
  });
  expect(profile.kernels()[0]).toMatchObject({
    shortName: 'gemm',
    sharePct: 60,
    meanDurationNs: 3e5,
    operators: ['aten::mm'],
  });
});

test('a launch has its true occupancy, which its config reproduces', async () => {
  const launch = (await openProfile(BYTES)).launch(0);
  expect(launch).toMatchObject({
    frameworkEstimatePct: 0,
    recordedOccupancyPct: null,
    occupancy: { occupancyPct: 25 },
  });
  expect(occupancy(launch.occupancyConfig)).toEqual(launch.occupancy);
});

test('kernels are filtered, sorted, paged and cut to a range', async () => {
  const profile = await openProfile(BYTES);
  const totals = (query) => profile.kernels(query).map(({ totalDurationNs }) => totalDurationNs / 1000);
  expect(totals({ filter: 'ATEN::copy' })).toEqual([300]);
  expect(totals({ sortBy: 'registers', limit: 2 })).toEqual([100, 600]);
  expect(totals({ rangeNs: [100_000, 700_000] })).toEqual([300, 200]);
});

test('a collective is not told that its grid is small', async () => {
  const kernels = ['ncclDevKernel_AllReduce_Sum', 'sum'].map((name) =>
    launch({ name, ts: 10, dur: 1, grid: 8 }),
  );
  expect((await openProfile(trace(kernels))).report()).toMatch(
    /communication +nccl.*\n.*grid reaches 0.9% +sum/,
  );
});

test('a recorded occupancy wins over our upper bound', () => {
  const metrics = {
    sm__maximum_warps_per_active_cycle_pct: 25,
    occupancy_limit_shared_mem: 2,
    occupancy_limit_warps: 8,
  };
  expect(
    openRows({ device: 'sm_80', launches: [{ name: 'k', block: [256, 1, 1], metrics }] }).report(),
  ).toMatch(/ 25% +shared memory/);
});

test('an unknown GPU is never guessed', async () => {
  const profile = await openProfile(trace(THREE_KERNELS, {}));
  expect([profile.launch(0).occupancy, profile.summary().warnings[0].code]).toEqual([null, 'unknown-device']);
  expect(() => profile.setDevice('A100')).toThrow(/A100-SXM4-40GB/);
  expect(() => profile.setDevice('MI300X')).toThrow(/NVIDIA/);
  profile.setDevice('H100 PCIe');
  expect([profile.launch(0).occupancy.activeBlocks, profile.summary().warnings]).toEqual([3, []]);
});

test('progress reaches the total, and an abort stops the reading', async () => {
  const seen = [];
  await openProfile(BYTES, { onProgress: (progress) => seen.push(progress) });
  expect(seen.at(-1)).toEqual({ loadedBytes: BYTES.length, totalBytes: BYTES.length });
  const controller = new AbortController();
  const opening = openProfile(byteByByte(BYTES), {
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  await expect(opening).rejects.toMatchObject({ name: 'AbortError' });
});

test('an abort does not wait for a source that has stalled, and cancels a stream', async () => {
  let cancel;
  const cancelled = new Promise((resolve) => (cancel = resolve));
  const stream = new ReadableStream({ start: (queue) => queue.enqueue(BYTES.subarray(0, 99)), cancel });
  const iterable = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  for (const source of [stream, iterable]) {
    const opening = openProfile(source, { signal: AbortSignal.timeout(20) });
    await expect(opening).rejects.toMatchObject({ name: 'TimeoutError' });
  }
  expect(await cancelled).toMatchObject({ name: 'TimeoutError' });
});

test('errors have a code, and name the file or the argument', async () => {
  const opening = openProfile(new File(['{"a": 1}'], 'config.json'));
  await expect(opening).rejects.toMatchObject({
    code: 'not-a-profile',
    message: expect.stringMatching(/^config.json: .*record/),
  });
  await expect(openProfile('trace.json')).rejects.toMatchObject({ code: 'invalid-input' });
  const profile = await openProfile(BYTES);
  for (const index of [4, -1, 0.5]) expect(() => profile.launch(index)).toThrow(/^launch: /);
  profile.free();
  profile.free();
  expect(() => profile.summary()).toThrow(expect.objectContaining({ code: 'freed' }));
});

test('rows of another program make a profile', () => {
  const row = {
    name: 'k',
    durationNs: 5,
    block: [256, 1, 1],
    registersPerThread: 128,
    sharedMemoryBytes: 0,
    metrics: { m: 0 },
  };
  const profile = openRows({ device: 'sm_80', launches: [row] });
  expect(profile.launch(0)).toMatchObject({ occupancy: { occupancyPct: 25 }, metrics: { m: 0 } });
  expect(profile.sections(0).at(-1)).toMatchObject({
    title: 'Other Metrics',
    tables: [{ rows: [{ id: 'm', value: 0 }] }],
  });
});

const { COMPUTE, CUSTOM, CUSTOM_SECTION, TRICKY_KERNELS, TRICKY_PACKETS, traceOf } = compute;

test.each([
  ['plain', () => traceOf(TRICKY_PACKETS)],
  ['in compressed packets', () => traceOf([{ 50: deflateSync(traceOf(TRICKY_PACKETS)) }])],
  ['byte by byte', () => byteByByte(traceOf(TRICKY_PACKETS))],
])('each kernel of a Perfetto trace has its own counters, %s', async (_, source) => {
  const registry = SectionRegistry.builtin();
  registry.registerSection(CUSTOM_SECTION);
  const profile = await openProfile(source(), { registry });
  const launches = TRICKY_KERNELS.map((_, index) => profile.launch(index));
  expect(launches.map(({ metrics }) => metrics[COMPUTE])).toEqual([90, 10, 40, undefined, 70, 0]);
  expect(launches.map(({ metrics }) => metrics[CUSTOM])).toEqual([5, 6, 7, undefined, 8, 0]);
  expect(launches.map(({ counters }) => counters?.isShared)).toEqual([
    false,
    false,
    false,
    undefined,
    true,
    false,
  ]);
  expect(profile.summary().devices).toMatchObject([{ arch: 'sm_80', units: 108 }, { index: 1 }]);
});

test('counters on another clock still meet their kernels', async () => {
  const snapshot = {
    10: 1,
    6: {
      1: [
        { 1: 6, 2: 0 },
        { 1: 3, 2: 5000 },
      ],
    },
  };
  const shifted = TRICKY_PACKETS.map((packet) =>
    packet[52] ? { ...packet, 8: packet[8] + 5000, 58: 3 } : packet,
  );
  expect((await openProfile(traceOf([...shifted, snapshot]))).launch(2).metrics[COMPUTE]).toBe(40);
});

test('a cut-off Perfetto trace keeps its whole packets', async () => {
  const summary = (await openProfile(traceOf(TRICKY_PACKETS).subarray(0, -5))).summary();
  expect(summary).toMatchObject({ launchCount: 6, warnings: [{ code: 'truncated' }] });
});

test('rocprofv3 track events count work-items', async () => {
  const annotations = Object.entries({ grid_size: 1000, workgroup_size: 64 }).map(([name, value]) => ({
    10: name,
    3: value,
  }));
  const begin = {
    8: 100,
    10: 1,
    11: { 9: 1, 11: 5, 22: 'kernel_dispatch', 23: 'saxpy(int) [clone .kd]', 4: annotations },
  };
  const profile = await openProfile(traceOf([begin, { 8: 350, 10: 1, 11: { 9: 2, 11: 5 } }]));
  expect(profile.launch(0)).toMatchObject({ name: 'saxpy(int)', grid: [16, 1, 1], durationNs: 250 });
});
