// A made-up Nsight Compute report. Its kernel is ours and really compiled, but no GPU produced its figures.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { message } from '../tests/support/compute-trace.mjs';
import { ROOT } from './process.mjs';

const fixture = (name) => readFileSync(join(ROOT, 'tests/fixtures/source', name));
export const CUBIN = fixture('transpose.cubin');
export const TRANSPOSE = fixture('transpose.cu').toString();

const LOADED_AT = 0x7f00_0000;
const LAST_OFFSET = 0x3b0;
/** Of a matrix of 4096 × 4096. */
const WARPS = 128 * 128 * 8;
const LOOPS = [
  [0x110, 0x190],
  [0x220, 0x2b0],
];
const HERTZ = 1.7e9;
const [GLOBAL, SHARED, LOAD, STORE] = [4, 16, 2, 4];

/** By offset: the space, the direction, and each request's real and ideal sectors or wavefronts. */
const accesses = (ways) => ({
  0x080: [GLOBAL, LOAD, 32, 4],
  0x120: [GLOBAL, LOAD, 4, 4],
  0x170: [SHARED, STORE, 1, 1],
  0x220: [SHARED, LOAD, ways, 1],
  0x2a0: [GLOBAL, STORE, 4, 4],
  0x3a0: [GLOBAL, LOAD | STORE, 1, 1],
});

/** Samples by reason and offset. A warp is found at the instruction that waits, and not at the one that it waits for. */
const stalls = (ways) => ({
  long_scoreboard: { 0x170: 2400, 0x280: 300 },
  short_scoreboard: { 0x280: 130 * ways, 0x2e0: 90, 0x300: 80, 0x320: 80, 0x340: 70, 0x360: 70 },
  mio_throttle: { 0x220: 40 * ways, 0x2c0: 60, 0x2f0: 40 },
  lg_throttle: { 0x080: 420, 0x3a0: 110 },
  barrier: { 0x1b0: 700 },
});

function instructionMetrics(ways) {
  const offsets = Array.from({ length: LAST_OFFSET / 16 + 1 }, (_, index) => 16 * index);
  const each = (value) => Object.fromEntries(offsets.map((offset) => [offset, value(offset) || 0]));
  const executed = (offset) => WARPS * (LOOPS.some(([from, to]) => from <= offset && offset <= to) ? 4 : 1);
  const access = (offset) => accesses(ways)[offset] ?? [];
  const passes = (space, column) =>
    each((at) => access(at)[0] === space && executed(at) * access(at)[column]);
  const stalled = Object.entries(stalls(ways));
  return {
    smsp__pcsamp_sample_count: each((at) =>
      stalled.reduce((sum, [, counts]) => sum + (counts[at] ?? 0), (2 * executed(at)) / WARPS),
    ),
    ...Object.fromEntries(
      stalled.map(([reason, counts]) => [`smsp__pcsamp_warps_issue_stalled_${reason}`, counts]),
    ),
    inst_executed: each(executed),
    memory_type: each((at) => access(at)[0]),
    memory_access_type: each((at) => access(at)[1]),
    memory_access_size_type: each((at) => access(at)[0] && 32),
    memory_l2_theoretical_sectors_global: passes(GLOBAL, 2),
    memory_l2_theoretical_sectors_global_ideal: passes(GLOBAL, 3),
    memory_l1_wavefronts_shared: passes(SHARED, 2),
    memory_l1_wavefronts_shared_ideal: passes(SHARED, 3),
  };
}

function launchMetrics(ways) {
  const ns = 240_000 + 1_500 * ways;
  const [seconds, matrixBytes, loads] = [ns / 1e9, 4 * 4096 * 4096, 4 * WARPS];
  const cycles = seconds * HERTZ;
  const dram = (100 * 2 * matrixBytes) / seconds / (352 * HERTZ);
  const shared = (100 * loads * (ways + 1)) / 72 / cycles;
  const elapsed = (counter) => `${counter}.pct_of_peak_sustained_elapsed`;
  const executed = (op) => `smsp__sass_thread_inst_executed_op_${op}_pred_on.sum.per_cycle_elapsed`;
  return {
    device__attribute_display_name: 'NVIDIA A10',
    device__attribute_compute_capability_major: 8,
    device__attribute_compute_capability_minor: 6,
    device__attribute_multiprocessor_count: 72,
    launch__registers_per_thread: 17,
    launch__shared_mem_per_block_static: 4096,
    launch__shared_mem_per_block_dynamic: 0,
    'gpu__time_duration.sum': ns,
    [elapsed('sm__throughput.avg')]: 21,
    [elapsed('gpu__compute_memory_throughput.avg')]: Math.max(dram, shared + 38),
    [elapsed('gpu__dram_throughput.avg')]: dram,
    [elapsed('lts__throughput.avg')]: dram / 2,
    [elapsed('l1tex__throughput.avg')]: shared + 38,
    'l1tex__throughput.avg.pct_of_peak_sustained_active': shared + 38,
    [elapsed('l1tex__data_pipe_lsu_wavefronts_mem_shared.sum')]: shared,
    'l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum': loads * ways,
    'l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum': loads * (ways - 1),
    'smsp__sass_inst_executed_op_shared_ld.sum': loads,
    'smsp__sass_inst_executed_op_shared_st.sum': loads,
    'l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum': 48 * WARPS,
    'l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum': 16 * WARPS,
    'l1tex__m_xbar2l1tex_read_bytes.sum': 1.25 * matrixBytes,
    'l1tex__m_l1tex2xbar_write_bytes.sum': matrixBytes,
    'l1tex__t_sector_hit_rate.pct': 44,
    'lts__t_sector_hit_rate.pct': 55,
    'dram__bytes_read.sum': matrixBytes,
    'dram__bytes_write.sum': matrixBytes,
    'dram__bytes.sum.per_second': (2 * matrixBytes) / seconds,
    'dram__bytes.sum.peak_sustained': 352,
    ...Object.fromEntries(
      ['dram', 'sm', 'smsp'].map((unit) => [`${unit}__cycles_elapsed.avg.per_second`, HERTZ]),
    ),
    [executed('fadd')]: (9 * 32 * WARPS) / cycles,
    [executed('fmul')]: (4 * 32 * WARPS) / cycles,
    [executed('ffma')]: 0,
    'sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained': 72 * 128,
  };
}

function valueOf(value) {
  if (typeof value === 'string') return { 1: value };
  return Number.isInteger(value) ? { 5: value } : { 3: { double: value } };
}

/** A metric's total and its instances, whose keys are offsets or opcodes. */
function metricOf(value) {
  if (typeof value !== 'object') return { 2: valueOf(value) };
  const instances = Object.entries(value).filter(([, count]) => count > 0);
  const key = (text) => valueOf(/^\d+$/.test(text) ? LOADED_AT + Number(text) : text);
  return {
    2: valueOf(instances.reduce((sum, [, count]) => sum + count, 0)),
    3: instances.map(([at, count]) => ({ 1: key(at), 2: valueOf(count) })),
  };
}

const framed = (bytes) => Buffer.concat([Buffer.from(Uint32Array.of(bytes.length).buffer), bytes]);

/** `ways` is how many threads share a bank when they read the tile. A `text` or `cubin` of `null` is left out. */
export function sourceReport({
  ways = 32,
  text = TRANSPOSE,
  cubin = CUBIN,
  name = 'transpose',
  metrics = {},
} = {}) {
  const all = {
    ...launchMetrics(ways),
    ...instructionMetrics(ways),
    launch__function_pcs: { 0: LOADED_AT },
    ...metrics,
  };
  const module = message({
    1: 1,
    4: cubin ?? undefined,
    6: (8 << 16) + 6,
    8: text === null ? undefined : { 1: { 1: '/made-up/transpose.cu', 2: text } },
  });
  const advice = {
    1: { 1: 'This made-up advice points to @section:Memory:the tables@.', 2: 4 },
    10: { 1: 2, 2: { double: 12.5 } },
  };
  const result = message({
    5: 'transpose',
    7: name,
    10: { 1: 128, 2: 128, 3: 1 },
    11: { 1: 32, 2: 8, 3: 1 },
    13: Object.values(all).map((value, id) => ({ 1: id, ...metricOf(value) })),
    15: { 1: 1 },
    19: { 1: 'MadeUpRule', 2: 'A made-up rule', 3: { 1: advice } },
  });
  const payload = Buffer.concat([framed(module), framed(result)]);
  const header = message({ 1: 1, 2: 1, 4: { 1: Object.keys(all) }, 5: payload.length });
  return Buffer.concat([Buffer.from('NVR\0'), framed(message({ 1: 7 })), framed(header), payload]);
}
