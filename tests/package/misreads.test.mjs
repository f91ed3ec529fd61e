// Made-up files that would give wrong numbers if they were taken at their word.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { describeDevice, loadCatalogue, openProfile, openRows } from 'warplens';
import { computePackets, traceOf } from '../support/compute-trace.mjs';
import { FILES } from '../support/formats.mjs';
import { A100, launch, trace } from '../support/pytorch.mjs';

const open = (text) => openProfile(Buffer.from(text));
/** Without those that only say what a format lacks. */
const codes = (profile) =>
  profile
    .summary()
    .warnings.map(({ code }) => code)
    .filter((code) => !['unknown-device', 'no-launch-shape'].includes(code));
const totals = (profile) => [profile.summary().launchCount, profile.summary().totalDurationNs];
const spanOf = (profile) => profile.overview().gpus[0].activity.spanNs;
const kernel = (name, ts, dur, args = {}, pid = 0) => ({
  ph: 'X',
  cat: 'kernel',
  name,
  pid,
  tid: 7,
  ts,
  dur,
  args: { device: 0, stream: 7, ...args },
});

describe('times that cannot be true', () => {
  const EPOCH = 9e12;
  /** Ten launches of 900 ns, one every microsecond, and others among them. */
  function rows(...others) {
    const usual = Array.from({ length: 10 }, (_, index) => ({
      startNs: EPOCH + 1000 * index,
      durationNs: 900,
    }));
    const cells = [...usual, ...others].map(
      ({ startNs, durationNs }) => `${startNs},${durationNs},8,1,1,64,1,1,7,k`,
    );
    return open(`Start (ns),Duration (ns),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Strm,Name\n${cells.join('\n')}\n`);
  }

  test.each([
    ['no timestamps', { startNs: 0, durationNs: 0 }, 9000, 'no-duration'],
    ['no start', { startNs: 0, durationNs: 500 }, 9500, 'impossible-times'],
    ['an end in place of a duration', { startNs: 0, durationNs: EPOCH + 7 }, 9000, 'no-duration'],
    ['another clock', { startNs: EPOCH + 86_400e9, durationNs: 500 }, 9500, 'impossible-times'],
  ])('a launch with %s counts, but not towards the span', async (_, odd, totalNs, code) => {
    const profile = await rows(odd);
    expect([...totals(profile), spanOf(profile)]).toEqual([11, totalNs, 9900]);
    expect(codes(profile)).toContain(code);
  });

  test('a duration that swallows its stream is cut at the next start', async () => {
    const profile = await rows({ startNs: EPOCH - 1000, durationNs: 2e9 });
    expect(totals(profile)).toEqual([11, 10_000]);
    expect(codes(profile)).toContain('impossible-times');
  });

  test('a small overlap and a real duration of 0 stay', async () => {
    const profile = await rows(
      { startNs: EPOCH - 1000, durationNs: 1400 },
      { startNs: EPOCH + 9950, durationNs: 0 },
    );
    expect(totals(profile)).toEqual([12, 10_400]);
    expect(codes(profile)).toEqual([]);
  });

  test('a kernel that starts a minute before its call has no start', async () => {
    const events = [0, 1, 2].map((index) => launch({ name: 'k', ts: 9e8 + 20 * index, dur: 10 }));
    events[0][2].ts -= 6e7;
    const profile = await openProfile(trace(events));
    expect([...totals(profile), spanOf(profile)]).toEqual([3, 30_000, 30_000]);
  });
});

describe('events that are no launches', () => {
  test("ROCm's markers and copies are left out, but not dispatches that only sound like them", async () => {
    const names = [
      'Marker',
      'CopyHostToDevice',
      'FillBuffer',
      'MEMORY_COPY_DEVICE_TO_HOST',
      '__amd_rocclr_copyBuffer',
      'CopyRows',
    ];
    const profile = await openProfile(trace(names.map((name, index) => kernel(name, 10 + 10 * index, 5))));
    expect(
      profile
        .kernels()
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['CopyRows', '__amd_rocclr_copyBuffer']);
    expect(profile.overview().gpus[0].activity.copyNs).toBe(15_000);
  });

  test("XPU's second event gives its kernel counters", async () => {
    const events = [
      kernel('k', 10, 5, { 'sycl queue': 32, kernel_id: 4 }),
      kernel('metrics: k', 10, 5, { kernel_id: 4, 'XVE_STALL::percent': 12.5 }),
    ];
    const profile = await openProfile(trace(events, {}));
    expect(totals(profile)).toEqual([1, 5000]);
    expect(profile.launch(0)).toMatchObject({ stream: 32, metrics: { 'XVE_STALL[%]': 12.5 } });
  });

  test('a launch on two tiles counts once, in a trace and in a summary', async () => {
    const part = (tile, id, ts) => ({
      ph: 'X',
      cat: 'gpu_op',
      name: `Tile #${tile}: k`,
      pid: 1,
      tid: tile,
      ts,
      dur: 10,
      args: { id },
    });
    expect(
      totals(
        await openProfile(
          trace([part(0, '1', 10), part(0, '2', 30), part(1, '1', 11), part(1, '2', 30)], {}),
        ),
      ),
    ).toEqual([2, 21_000]);
    const summary = 'Kernel, Calls, Time (ns)\nTile #0: "k", 3, 900\nTile #1: "k", 3, 960\n';
    expect(totals(await open(summary))).toEqual([3, 960]);
  });
});

describe('rocprofv3', () => {
  const HEADER =
    'Dispatch_Id,Agent_Id,Kernel_Name,Grid_Size,Workgroup_Size,LDS_Block_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,Start_Timestamp,End_Timestamp';
  const row = (agent, start) => `1,${agent},k,65536,256,1024,32,0,32,${start},${start + 500}`;
  const agents = Buffer.from(
    'Logical_Node_Id,Agent_Type,Cu_Count,Name\n0,CPU,8,cpu\n1,GPU,8,gfx908\n2,GPU,8,gfx942\n',
  );
  const first = async (text) => (await openProfile([Buffer.from(text), agents])).launch(0);

  test('instances of a counter add up, and replay passes do not', async () => {
    const lines = [
      [2000, 'A', 3],
      [2000, 'A', 4],
      [9000, 'A', 8],
      [9000, 'B', 1],
      [9000, 'B', 1],
    ].map(([start, ...rest]) => `${row('Agent 2', start)},${rest}\n`);
    expect((await first(`${HEADER},Counter_Name,Counter_Value\n${lines.join('')}`)).metrics).toEqual({
      A: 7,
      B: 2,
    });
  });

  test('its own CSV gives an upper bound, and one from a database the exact figure and no graph ids', async () => {
    const own = await first(`${HEADER}\n${row('Agent 2', 2000)}\n`);
    expect(own).toMatchObject({ sharedMemoryBytes: 1024, occupancy: { isUpperBound: true } });
    const converted = await first(`Guid,Graph_Node_Id,${HEADER}\nab,5,${row('Agent 2', 2000)}\n`);
    expect([converted.occupancy.isUpperBound, converted.metrics]).toEqual([false, {}]);
  });

  test.each([
    ['Agent 1', 'gfx908'],
    ['GPU 1', 'gfx942'],
  ])('%s is %s', async (agent, arch) => {
    expect((await first(`${HEADER}\n${row(agent, 2000)}\n`)).occupancy.arch).toBe(arch);
  });
});

test("Perfetto's megahertz are averaged over a kernel, and a count is added up", async () => {
  const MEGAHERTZ = 15;
  const [interned, gpus, , kernel] = computePackets([{ name: 'k', ts: 1000, dur: 4000 }], []);
  const specs = [
    { 1: 1, 2: 'Clock', 7: MEGAHERTZ, 10: 6 },
    { 1: 2, 2: 'Warps', 10: 6 },
  ];
  const values = [
    { 1: 1, 3: { double: 1400 } },
    { 1: 2, 3: { double: 50 } },
  ];
  const samples = [0, 1, 2, 3, 4, 5, 6].map((index) => ({ 8: 1000 * index + 1, 10: 1, 52: { 2: values } }));
  const profile = await openProfile(
    traceOf([interned, gpus, { 8: 1, 10: 1, 52: { 1: { 1: specs }, 3: 0 } }, kernel, ...samples]),
  );
  expect(profile.launch(0).metrics.Clock).toBe(1400);
  expect(profile.launch(0).metrics.Warps).toBeCloseTo(200);
});

test('merged ranks that share a device number and their ids stay apart', async () => {
  const ofRank = (label, operator) =>
    launch({ name: 'k', ts: 100, dur: 10, operator }).map((event) => ({
      ...event,
      pid: `[${label}] ${event.pid}`,
      args: { ...event.args, 'External id': 5, correlation: 9 },
    }));
  const profile = await openProfile(
    trace([ofRank('TP00', 'aten::mm'), ofRank('TP08', 'aten::add')], { deviceProperties: [A100] }),
  );
  expect(profile.summary().devices.map(({ rank }) => rank)).toEqual([0, 8]);
  expect([0, 1].map((index) => profile.launch(index).operator)).toEqual(['aten::mm', 'aten::add']);
});

test("Nsight's unnamed namespace does not hide a kernel's name", () => {
  const profile = openRows({ launches: [{ name: 'void at::native::<unnamed>::fill_rows<float>(float *)' }] });
  expect(profile.kernels()[0].shortName).toBe('fill_rows');
});

test("rocRoller's file leaves the capabilities that it has no name for", () => {
  const names = () => describeDevice('MI300X').capabilities.map(({ name }) => name);
  loadCatalogue(
    'Architectures:\n  gfx942:\n    ISAVersion: { ArchString: gfx942, Xnack: false, Sramecc: false }\n    InstructionInfos: {}\n    Capabilities: { HasWave64: 0 }\n',
  );
  expect(names()).toContain('HasMatrixF16');
  expect(names()).not.toContain('HasMFMA');
});

describe('the tables of nsys stats', () => {
  const [SUMMARY, TRACE] = [String(FILES['nsys-summary.txt']), String(FILES['nsys-gpu-trace.txt'])];
  const summaryOf = (...rows) =>
    `Time (%)  Total Time (ns)  Instances  Name\n--------  ---------------  ---------  ----\n${rows.join('\n')}\n\n`;

  test.each([
    '12,345,678  12,000',
    '12.345.678  12.000',
    '1234,5678  1,2000',
    '12\u202f345\u202f678  12\u202f000',
  ])('%s is read in its locale', async (cells) => {
    expect(totals(await open(summaryOf(`100,0  ${cells}  k`)))).toEqual([12_000, 12_345_678]);
  });

  test('a summary and a trace of the same launches count once, and another run adds to them', async () => {
    const run = summaryOf('90.5  39,000  1  reduce_rows', '9.5  4,100  1  stencil(float *, int)') + TRACE;
    const profile = await open(run);
    expect([...totals(profile), profile.launch(0).registersPerThread, codes(profile)]).toEqual([
      2,
      43_100,
      48,
      [],
    ]);
    const both = await open(run + SUMMARY);
    expect([...totals(both), codes(both)]).toEqual([1232, 6_043_100, ['repeated-rank']]);
  });

  test('a summary that was pasted in part says so', async () => {
    expect(codes(await open(summaryOf('60.0  600  1  k')))).toEqual(['incomplete']);
  });

  test('kernels whose names were cut to the same text stay apart', async () => {
    const profile = await open(summaryOf('60.0  600  1  void fill<flo…', '40.0  400  1  void fill<flo…'));
    expect([profile.kernels().length, codes(profile)]).toEqual([2, ['incomplete']]);
  });

  test.each([
    (task) => `${task}: `,
    (task) => `[1,${task}]<stdout>:`,
    (task) => `[${task}] `,
    (task) => `[rank${task}]:`,
  ])('the lines of two tasks are told apart by their label (%#)', async (label) => {
    const profile = await open(
      TRACE.split('\n')
        .flatMap((line) => [label(0) + line, label(3) + line])
        .join('\n'),
    );
    expect([...totals(profile), profile.summary().devices.map(({ rank }) => rank)]).toEqual([
      4,
      86_200,
      [0, 3],
    ]);
  });
});

test("nvprof's tables of API calls and of NVTX ranges add nothing", async () => {
  const table = (name) =>
    `Time(%)      Time     Calls       Avg       Min       Max  Name\n100.00%  2.0000ms         2  1.0000ms  1.0000ms  1.0000ms  ${name}\n`;
  const text = `==7== Profiling result:\n${table('k(int)')}\n==7== NVTX result:\n==7==       Range "step"\n${table('k(int)')}\n==7== API calls:\n${table('cudaFree')}`;
  expect(totals(await open(text))).toEqual([2, 2e6]);
  expect(codes(await open('==7== Profiling result:\nNo kernels were profiled.\n'))).toEqual(['no-kernels']);
});

test("a workload's logs and results raise no warning, but a bad table of counters does", async () => {
  const intact = {
    'pmc_perf.csv':
      'Dispatch_ID,Kernel_Name,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp\n0,k,4096,256,2000,2500\n',
    'sysinfo.csv': 'gpu_model,gpu_arch,cu_per_gpu\nMade-up GPU,gfx942,4\n',
    'log.txt': 'Profiling\n',
    'roofline.csv': 'device,HBMBw\n0,1\n',
  };
  const openAll = (files) =>
    openProfile(
      Object.entries(files).map(([name, text]) => ({ name: `demo/${name}`, data: Buffer.from(text) })),
    );
  expect(codes(await openAll(intact))).toEqual([]);
  expect(codes(await openAll({ ...intact, 'SQ_LEVEL_WAVES.csv': '' }))).toEqual(['unused']);
});

test("JAX's folder counts its kernels once", async () => {
  const files = ['xla.json', 'xla.xplane.pb'].map((name) => ({ name: `run/${name}`, data: FILES[name] }));
  expect(totals(await openProfile(files))).toEqual([2, 31_750]);
});

test('a log with a time before each line is read like a plain one', async () => {
  const text = readFileSync(new URL('../fixtures/made-up/nsys-summary.txt', import.meta.url), 'utf8');
  const [plain, timed] = [text, text.replace(/^/gm, '2026-01-02T10:00:00.123Z ')].map((it) =>
    openProfile(Buffer.from(it)),
  );
  expect((await timed).kernels()).toEqual((await plain).kernels());
});
