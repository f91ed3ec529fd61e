// Made-up profiles from launches given as rows.
import { openRows } from 'warplens';

const USUAL = {
  name: 'scale',
  durationNs: 100_000,
  grid: [86400, 1, 1],
  block: [256, 1, 1],
  registersPerThread: 32,
  sharedMemoryBytes: 0,
};

/** An A100 has 108 SMs, each with room for 8 of the usual blocks. */
export function profileOf(launches, device = 'A100-SXM4-80GB') {
  return openRows({ device, launches: launches.flat().map((launch) => ({ ...USUAL, ...launch })) });
}

export function repeated(count, launch) {
  return Array.from({ length: count }, (_, index) => (typeof launch === 'function' ? launch(index) : launch));
}

const elapsed = (counter) => `${counter}.avg.pct_of_peak_sustained_elapsed`;

export function throughputs(compute, memory, issue) {
  return {
    [elapsed('sm__throughput')]: compute,
    [elapsed('gpu__compute_memory_throughput')]: memory,
    ...(issue !== undefined && { 'smsp__issue_active.avg.per_cycle_active': issue }),
  };
}

export const achieved = (pct) => ({ 'sm__warps_active.avg.pct_of_peak_sustained_active': pct });

export const sectors = (asked, ideal) => ({
  memory_l2_theoretical_sectors_global: asked,
  memory_l2_theoretical_sectors_global_ideal: ideal,
});

export const bankConflicts = (conflicts, wavefronts) => ({
  'l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum': conflicts,
  'l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum': wavefronts,
});

/** Per cycle at 1 GHz, with peaks of 1,000 FP32 and 100 FP64 multiply-adds and of 500 bytes. */
export function arithmetic({ ffma, dfma, bytes }) {
  const counts = { fadd: 0, fmul: 0, ffma, dadd: 0, dmul: 0, dfma };
  const id = (op) => `smsp__sass_thread_inst_executed_op_${op}_pred_on.sum.per_cycle_elapsed`;
  return {
    ...Object.fromEntries(Object.entries(counts).map(([op, count]) => [id(op), count])),
    ...Object.fromEntries(
      ['sm', 'smsp', 'dram'].map((unit) => [`${unit}__cycles_elapsed.avg.per_second`, 1e9]),
    ),
    'sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained': 1000,
    'sm__sass_thread_inst_executed_op_dfma_pred_on.sum.peak_sustained': 100,
    'dram__bytes.sum.peak_sustained': 500,
    'dram__bytes.sum.per_second': bytes * 1e9,
  };
}
