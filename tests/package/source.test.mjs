import { describe, expect, test } from 'vitest';
import { compareKernels, kernelComparisonReport, openProfile } from 'warplens';
import { CUBIN, sourceReport, TRANSPOSE } from '../../scripts/make-source-sample.mjs';
import { scratch, warplens } from '../support/command.mjs';
import { FILES } from '../support/formats.mjs';

const FILE = '/made-up/transpose.cu';
const WARPS = 131_072;
const open = (options) => openProfile(sourceReport(options));
const lineOf = (lines, line) => lines.find((it) => it.file === FILE && it.line === line);
const findingOf = (profile, rule) => profile.findings({ launch: 0 }).find((it) => it.rule === rule);
const elapsed = (counter) => `${counter}.avg.pct_of_peak_sustained_elapsed`;

describe('figures by line', () => {
  // The offsets, lines and chains are those that nvdisasm -gi prints for the fixture.
  test('each line has the sums of its instructions', async () => {
    const { lines, instructionCount, totalSamples } = (await open()).source(0);
    expect(instructionCount).toBe(72);
    expect(lines.reduce((sum, { samples }) => sum + samples, 0)).toBe(totalSamples);
    expect(lines[0]).toMatchObject({ line: 30, samples: 4484, topStall: 'short_scoreboard' });
    expect(lineOf(lines, 18)).toMatchObject({
      instructionsExecuted: 5 * WARPS,
      excessiveSectors: 28 * WARPS,
    });
    expect(lineOf(lines, 29)).toMatchObject({ excessiveSharedWavefronts: 31 * 4 * WARPS, localSectors: 0 });
  });

  test('code from the toolkit rolls up to the nearest line outside it', async () => {
    const { lines, ownLines, instructions } = (await open()).source(0);
    const shuffle = instructions.find(({ offset }) => offset === 0x2c0);
    expect(shuffle.chain.map(({ line }) => line)).toEqual([440, 7, 34]);
    expect(shuffle.ptx).toMatch(/^shfl\.sync\.down/);
    expect([lineOf(lines, 7).samples, lineOf(ownLines, 7).samples]).toEqual([400, 510]);
    expect(new Set(ownLines.map(({ file }) => file))).toEqual(new Set([FILE]));
  });

  test('an instruction has its space, direction and width', async () => {
    const load = (await open()).source(0).instructions.find(({ offset }) => offset === 0x220);
    expect(load).toMatchObject({ assembly: 'LDS', spaces: ['shared'], directions: ['load'], accessBits: 32 });
  });

  test.each([
    ['missing', null],
    ['cut off', CUBIN.subarray(0, 2000)],
  ])('with its module %s, a launch has instructions and says how to get lines', async (_, cubin) => {
    const profile = await open({ cubin });
    const { lines, instructions, instructionCount, notes } = profile.source(0);
    expect([lines, instructions.length, instructionCount]).toEqual([[], 60, null]);
    expect(notes[0]).toContain('-lineinfo');
    expect(findingOf(profile, 'bank-conflicts').line).toBeNull();
  });

  test('a profile without such figures has no source', async () => {
    const profile = await openProfile(FILES['ncu-details.csv']);
    expect(profile.source(0)).toBeNull();
    expect(() => profile.report({ source: true })).toThrow('--import-source yes');
  });

  test('the user supplies the text that the report lacks', async () => {
    const profile = await open({ text: null });
    const textOf = () => profile.source(0).files.find(({ file }) => file === FILE).text;
    profile.addSources([{ path: 'other.cu', text: '' }]);
    expect(textOf()).toBeNull();
    profile.addSources([{ path: 'C:\\work\\Transpose.cu', text: TRANSPOSE }]);
    expect(textOf()).toBe(TRANSPOSE);
    expect(profile.source(0).notes.join()).toContain('If it has changed since it was compiled');
  });

  test('a note says so if the compiler named no caller for the toolkit’s code', async () => {
    const notesOf = async (cubin) => (await open({ cubin })).source(0).notes.join();
    // With the folders exchanged, the kernel's own lines are the toolkit's, and nothing calls them.
    const exchanged = CUBIN.toString('latin1')
      .replaceAll('/usr/local/cuda/include', '/made-up/helpers/inline')
      .replaceAll('transpose.cu', 'opt/cuda/a.h');
    expect(await notesOf(Buffer.from(exchanged, 'latin1'))).toContain('use the toolkit’s code in a.h');
    expect(await notesOf(CUBIN)).not.toContain('use the toolkit’s code');
  });

  test('an exported page opens alone, and lends a report its assembly', async () => {
    const page = FILES['ncu-source.csv'];
    const alone = (await openProfile(page)).source(0);
    expect(alone.lines[0]).toMatchObject({ line: 29, samples: 1288, topStall: 'mio_throttle' });
    expect(alone.files[0].text).toContain('extern "C" __global__');
    const attached = await open();
    await attached.attach(page);
    for (const profile of [attached, await openProfile([page, sourceReport()])]) {
      const { instructions } = profile.source(0);
      expect([instructions.length, instructions[0x22].assembly]).toEqual([72, 'LDS R9, [R6]']);
    }
  });
});

describe('an exported page', () => {
  const page = FILES['ncu-source.csv'].toString();
  const linesOf = async (text) => (await openProfile(Buffer.from(text))).source(0).lines;

  test.each([
    ['an empty last column', page.replaceAll('"\n', '",""\n')],
    ['titles in words', page.replaceAll('stall_', 'Stall ')],
  ])('gives the same figures with %s', async (_, text) => {
    expect(text).not.toBe(page);
    expect(await linesOf(text)).toEqual(await linesOf(page));
  });

  test('warns of a count that a spreadsheet has rounded, also in the report on its source', async () => {
    const profile = await openProfile(Buffer.from(page.replaceAll('"3670016"', '"3.67E+06"')));
    expect(profile.report({ source: true })).toMatch(/Warning: 1 row has a count that is no whole number/);
    expect(JSON.parse(profile.report({ source: true, format: 'json' })).warnings).toContainEqual(
      expect.objectContaining({ code: 'damaged' }),
    );
  });

  test('promises no occupancy, as it has no launch sizes', async () => {
    const { warnings } = (await openProfile(Buffer.from(page))).summary();
    expect(warnings.find(({ code }) => code === 'unknown-device').message).toBe(
      'The profile does not say which GPU ran it.',
    );
  });
});

describe('a workload of rocprofiler-compute', () => {
  const INSTRUCTIONS = ['F16', 'F32', 'F64'].flatMap((type) =>
    ['ADD', 'MUL', 'TRANS', 'FMA'].map((kind) => [`SQ_INSTS_VALU_${kind}_${type}`, 0]),
  );
  async function detailsWith(counters, system) {
    const row = {
      Dispatch_ID: 0,
      Kernel_Name: 'k',
      Grid_Size: 1 << 20,
      Workgroup_Size: 256,
      LDS_Per_Workgroup: 0,
      Arch_VGPR: 8,
      Accum_VGPR: 0,
      SGPR: 16,
      Start_Timestamp: 1000,
      End_Timestamp: 101_000,
      SQ_WAVES: 16_384,
      ...Object.fromEntries(INSTRUCTIONS),
      ...counters,
    };
    const gpu = { gpu_model: 'Made-up GPU', gpu_arch: 'gfx942', cu_per_gpu: 4, ...system };
    const table = (name, cells) => ({
      name: `run/${name}`,
      data: Buffer.from(`${Object.keys(cells)}\n${Object.values(cells)}\n`),
    });
    const profile = await openProfile([table('pmc_perf.csv', row), table('sysinfo.csv', gpu)]);
    return profile.report({ launch: 0 });
  }

  test('without a roofline says why, and asks for no counters that it has', async () => {
    expect(await detailsWith({})).toContain('This kernel does no floating-point');
    expect(await detailsWith({ SQ_INSTS_VALU_ADD_F32: 1000 })).toContain('arithmetic is not known');
  });

  test('counts reads of 128 bytes as its target does, or not at all', async () => {
    const traffic = {
      TCC_EA0_RDREQ_sum: 65_536,
      TCC_EA0_RDREQ_32B_sum: 0,
      TCC_EA0_WRREQ_sum: 65_536,
      TCC_EA0_WRREQ_64B_sum: 65_536,
    };
    const gfx950 = { gpu_arch: 'gfx950' };
    expect(await detailsWith({ ...traffic, TCC_BUBBLE_sum: 65_536 })).toContain('8 MiB read');
    expect(await detailsWith({ ...traffic, TCC_BUBBLE_sum: 0 }, gfx950)).not.toContain('MiB read');
    expect(await detailsWith({ ...traffic, TCC_EA0_RDREQ_128B_sum: 65_536 }, gfx950)).toContain('8 MiB read');
  });

  test('counts bank conflicts in the load of the LDS', async () => {
    const cycles = { SQ_LDS_IDX_ACTIVE: 200_000, SQ_LDS_BANK_CONFLICT: 180_000 };
    expect(await detailsWith(cycles, { max_sclk: 1000 })).toContain('50% of its peak');
  });

  test('does not acquit an occupancy that the counters show to be low', async () => {
    const text = await detailsWith({ MeanOccupancyPerCU: 8 });
    expect(text).toContain('room to fill every wavefront slot, and achieves an occupancy of 25%');
  });
});

describe('advice', () => {
  test('a collective gets none about its registers', async () => {
    const metrics = { launch__registers_per_thread: 136, [elapsed('gpu__compute_memory_throughput')]: 30 };
    const [plain, collective] = [
      await open({ ways: 1, metrics }),
      await open({ ways: 1, metrics, name: 'ncclDevKernel_AllReduce_Sum_f32_RING_LL' }),
    ].map((profile) => profile.findings({ launch: 0 }));
    expect(JSON.stringify(plain)).toMatch(/fewer registers/);
    expect(collective).toEqual([]);
  });

  test('a finding names the line that causes most of it', async () => {
    const profile = await open();
    expect(findingOf(profile, 'bank-conflicts').line).toMatchObject({ file: FILE, line: 29, sharePct: 100 });
    expect(profile.report()).toContain('transpose.cu:18 has 100% of the excess sectors.');
  });

  test.each(['cutlass::Kernel<gemm>', 'at::native::transpose', 'my_persistent_matmul'])(
    'the name %s hides nothing that the counters show',
    async (name) => {
      const rules = (profile) => profile.findings().map(({ rule }) => rule);
      const [named, plain] = [await open({ name }), await open()];
      expect(rules(plain)).toEqual(expect.arrayContaining(['uncoalesced', 'bank-conflicts']));
      expect(rules(named)).toEqual(rules(plain));
      expect(/library/.test(JSON.stringify(named.findings()))).toBe(name !== 'my_persistent_matmul');
    },
  );

  test('a kernel that is short of registers and spills gets advice that agrees', async () => {
    const profile = await open({
      ways: 1,
      metrics: {
        launch__registers_per_thread: 136,
        [elapsed('gpu__compute_memory_throughput')]: 30,
        'smsp__issue_active.avg.per_cycle_active': 0.2,
        'l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum': 9e6,
        'l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum': 9e6,
      },
    });
    const steps = ['occupancy-cliff', 'spills'].map((rule) => findingOf(profile, rule).nextStep);
    expect(steps.join()).not.toMatch(/Cap the|loosen/);
  });

  test('excess sectors get no estimate of time where bulk copies make most of the traffic', async () => {
    const scopeWith = async (sectors) => {
      const metrics = {
        'lts__t_sectors_srcunit_tex.sum': sectors,
        'lts__cycles_active.sum': 9,
        'lts__cycles_elapsed.sum': 10,
      };
      return findingOf(await open({ metrics }), 'uncoalesced').estimate.scope;
    };
    expect([await scopeWith(6e6), await scopeWith(6e8)]).toEqual(['global', 'local']);
  });

  test('the first sentence names what the counters show', async () => {
    const profile = await open({ metrics: { launch__registers_per_thread: 136 } });
    expect(profile.report({ launch: 0 })).toMatch(
      /takes 288 µs; it is limited by L1 and shared memory bandwidth/,
    );
  });

  test('a tie of compute and memory is L1’s, and a full queue needs no more warps', async () => {
    const at = (pct, more) => ({
      metrics: {
        [elapsed('sm__throughput')]: pct,
        [elapsed('gpu__compute_memory_throughput')]: pct,
        [elapsed('lts__throughput')]: 5,
        [elapsed('gpu__dram_throughput')]: 5,
        ...more,
      },
    });
    expect(findingOf(await open(at(85)), 'bottleneck').title).toMatch(/Near the peak of L1/);
    const queue = {
      'smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio': 30,
      'smsp__average_warp_latency_per_inst_issued.ratio': 40,
    };
    expect(findingOf(await open(at(45, queue)), 'bottleneck').nextStep).toMatch(/Make fewer, wider accesses/);
  });

  test('Nsight’s own advice is marked as its own', async () => {
    expect((await open()).toolAdvice(0)).toMatchObject([
      {
        tool: 'Nsight Compute',
        text: 'This made-up advice points to the tables.',
        speedupPct: 12.5,
        scope: 'global',
      },
    ]);
  });

  test('totals that mean nothing are not listed', async () => {
    const sampled = 'TriageAC.tpc__warps_active_realtime.avg.per_cycle_active';
    const profile = await open({
      metrics: { derived__avg_thread_executed: 37_378, [sampled]: 26_000, made_up_count: 1 },
    });
    const ids = profile
      .sections(0)
      .at(-1)
      .tables[0].rows.map(({ id }) => id);
    expect(ids).toContain('made_up_count');
    for (const id of ['derived__avg_thread_executed', 'launch__function_pcs', 'memory_type', sampled])
      expect(ids).not.toContain(id);
  });
});

describe('the whole machine', () => {
  const path = (name, achieved, peak) => ({
    [`sm__ops_path_tensor_${name}.sum.per_cycle_elapsed`]: achieved,
    [`sm__ops_path_tensor_${name}.sum.peak_sustained`]: peak,
  });

  test('tensor work is drawn once, against its dense peak, at each level and in a saved report', async () => {
    const profile = await open({
      metrics: {
        ...path('src_fp16', 1e5, 4e5),
        ...path('src_fp16_dst_fp32_sparsity_off', 1e5, 2e5),
        'lts__lts2xbar_cycles_active.sum.per_second': 1e10,
        'lts__lts2xbar_cycles_active.sum.peak_sustained': 48,
        'lts__cycles_elapsed.avg.per_second': 1e9,
      },
    });
    const { series, caches, note } = profile.roofline(0);
    expect(series).toMatchObject([
      { label: 'Tensor FP16', flopsPerSecond: 1.7e14, peakFlopsPerSecond: 3.4e14 },
    ]);
    expect(caches).toMatchObject([
      { level: 'L2', peakBytesPerSecond: 1.536e12, series: [{ flopsPerByte: 531.25 }] },
    ]);
    expect(note).toContain('no plot for L1');
    const saved = await openProfile(Buffer.from(profile.report({ format: 'json' })));
    expect([saved.roofline(0), saved.memoryChart(0)]).toEqual([profile.roofline(0), profile.memoryChart(0)]);
  });

  test('without counters of operations, they follow from the instructions that ran', async () => {
    const profile = await open({
      metrics: {
        sass__thread_inst_executed_true_per_opcode_with_modifier_all: { 'HMMA.16816.F32.BF16': 32 * 288_000 },
        [elapsed('sm__pipe_tensor_cycles_active')]: 25,
      },
    });
    const [{ label, flopsPerSecond, peakFlopsPerSecond }] = profile.roofline(0).series;
    expect([label, Math.round(flopsPerSecond / 1e9), Math.round(peakFlopsPerSecond / 1e9)]).toEqual([
      'Tensor BF16',
      4096,
      16384,
    ]);
  });

  test('the memory chart has traffic, hit rates and the busiest link', async () => {
    const busiest = ({ links }) => links.filter(({ isBusiest }) => isBusiest).map(({ to }) => to);
    const chart = (await open()).memoryChart(0);
    expect(chart.links.find(({ to }) => to === 'l2')).toMatchObject({
      from: 'l1',
      readBytes: 80 << 20,
      hitPct: expect.closeTo(55),
    });
    expect([busiest(chart), busiest((await open({ ways: 1 })).memoryChart(0))]).toEqual([['l1'], ['dram']]);
  });

  test('the chart says so if Nsight rates one unit far above all of memory', async () => {
    const reportWith = async (all) => {
      const metrics = {
        [elapsed('gpu__compute_memory_throughput')]: all,
        [elapsed('l1tex__throughput')]: 92,
      };
      return (await open({ metrics })).report({ launch: 0 });
    };
    expect(await reportWith(46)).toContain('rates L1 higher than memory as a whole, which it puts at 46%');
    expect(await reportWith(92)).not.toContain('as a whole');
  });

  test('a launch without a plot says why', async () => {
    const text = (await openProfile(FILES['ncu-details.csv'])).report({ launch: 0 });
    expect(text).toMatch(/There is no roofline\. The profile counts no arithmetic/);
  });
});

describe('two reports', () => {
  const column = ({ columns, rows }, key) =>
    rows.map((row) => row[columns.findIndex((it) => it.key === key)].text);

  test('compare line by line, apart from the lines that were edited', async () => {
    const text = TRANSPOSE.replace('tile[threadIdx.x][threadIdx.y + row]', 'tile[threadIdx.x][swizzled]');
    const [base, next] = [await open(), await open({ ways: 1, text })];
    const { lines } = compareKernels(base, next);
    const names = column(lines, 'line');
    expect([names[0], names.includes('transpose.cu:29')]).toEqual(['transpose.cu:30', false]);
    expect(column(lines, 'excessiveSharedWavefronts')[names.indexOf('(lines that differ)')]).toBe(
      '16.3 M → 0',
    );
    expect(lines.rows.reduce((sum, row) => sum + row[1].value, 0)).toBeCloseTo(241_500 - 288_000);
    expect(kernelComparisonReport(base, next)).toContain('Line by line');
  });

  test('lines that sampling alone could have moved share one row', async () => {
    const [base, next] = [await open({ ways: 32 }), await open({ ways: 31 })];
    const { lines } = compareKernels(base, next);
    expect(column(lines, 'line')).toEqual(['transpose.cu:29', '(lines within noise)']);
    expect(lines.rows.reduce((sum, row) => sum + row[1].value, 0)).toBeCloseTo(-1_500);
  });

  test('the command names their files', () => {
    const files = scratch();
    const paths = ['before.ncu-rep', 'after.ncu-rep'].map((name) => files.write(name, sourceReport()));
    for (const flags of [[], ['--kernel', '0']]) {
      const { stdout } = warplens('compare', ...paths, ...flags);
      expect(stdout).toContain(`Base: ${paths[0]} · `);
      expect(stdout).toContain(`New: ${paths[1]} · `);
    }
  });
});

describe('reports', () => {
  test.each(['text', 'markdown', 'html', 'csv', 'json'])(
    '%s has source text only when asked',
    async (format) => {
      const profile = await open({
        text: TRANSPOSE.replace('= value * scale', '= secret <script> \u001b[2J'),
      });
      for (const options of [{}, { launch: 0 }])
        expect(profile.report({ format, ...options })).not.toContain('secret');
      const asked = profile.report({ format, source: true });
      expect(asked).toContain('secret');
      expect(asked).not.toContain('\u001b');
      if (['markdown', 'html'].includes(format)) expect(asked).not.toContain('<script>');
    },
  );

  test('the command has flags for a launch, its source and its metrics', () => {
    const files = scratch();
    const [report, code] = [
      files.write('run.ncu-rep', sourceReport({ text: null })),
      files.write('transpose.cu', TRANSPOSE),
    ];
    const print = (...flags) => warplens('report', report, ...flags).stdout;
    expect(print('--launch', '0')).toContain('What Nsight Compute says');
    expect(print('--source')).toMatch(/transpose\.cu:30 +44\.4% +short scoreboard/);
    expect(print('--source-file', code)).toContain('value * scale');
    const warnings = (file) => warplens('report', report, '--source-file', file).stderr;
    expect(warnings(code)).toBe('');
    expect(warnings(files.write('other.cu', TRANSPOSE))).toContain('other.cu is not used');
    expect(print('--metric', 'hit_rate', '--metric', 'dram*write').match(/transpose/g)).toHaveLength(3);
    files.remove();
  });

  test('metrics are chosen by a pattern', async () => {
    const profile = await open();
    expect(
      profile
        .report({ metrics: ['DRAM*read'], format: 'csv' })
        .trim()
        .split(/\r?\n/),
    ).toEqual(['launch,metric,value,unit,kernel', '0,"dram__bytes_read.sum",67108864,"byte","transpose"']);
    expect(() => profile.report({ metrics: ['nothing'] })).toThrow('a recorded metric');
    expect(() => profile.report({ launch: 1 })).toThrow('launch');
  });
});
