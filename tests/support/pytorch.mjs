// Made-up PyTorch traces.
export const A100 = {
  id: 0,
  name: 'NVIDIA A100-SXM4-80GB',
  computeMajor: 8,
  computeMinor: 0,
  numSms: 108,
  warpSize: 32,
};

let lastId = 0;

/** An operator, its launch call and its kernel. */
export function launch({
  name,
  ts,
  dur,
  operator = 'aten::mm',
  grid = 4320,
  block = 256,
  registers = 32,
  shared = 0,
}) {
  const ids = { 'External id': ++lastId, correlation: lastId + 100_000 };
  const shape = {
    grid: [grid, 1, 1],
    block: [block, 1, 1],
    'registers per thread': registers,
    'shared memory': shared,
  };
  const estimate = shared > 49152 ? { 'est. achieved occupancy %': 0 } : {};
  return [
    {
      ph: 'X',
      cat: 'cpu_op',
      name: operator,
      pid: 9,
      tid: 9,
      ts: ts - 6,
      dur: 5,
      args: { 'External id': lastId },
    },
    { ph: 'X', cat: 'cuda_runtime', name: 'cudaLaunchKernel', pid: 9, tid: 9, ts: ts - 5, dur: 2, args: ids },
    {
      ph: 'X',
      cat: 'kernel',
      name,
      pid: 0,
      tid: 7,
      ts,
      dur,
      args: { ...ids, device: 0, stream: 7, ...shape, ...estimate },
    },
  ];
}

export function trace(events, header = { deviceProperties: [A100] }) {
  return Buffer.from(JSON.stringify({ schemaVersion: 1, ...header, traceEvents: events.flat() }));
}

const GEMM = { name: 'void made_up::gemm<128>(float*)', registers: 64, shared: 65536 };

/** 600 µs of a GEMM that shared memory holds to 25%, 300 µs of a copy at 100%, and 100 µs of a kernel with a hostile name. */
export const THREE_KERNELS = [
  launch({ ...GEMM, ts: 100, dur: 200 }),
  launch({ name: 'copy', operator: 'aten::copy_', ts: 400, dur: 300 }),
  launch({ ...GEMM, ts: 800, dur: 400 }),
  launch({ name: 'x\x1b[31m <img src=x onerror=alert(1)>', ts: 1300, dur: 100, registers: 72 }),
];

/** A valid trace that needs `mib` of memory for its kernels' names alone. */
export function manyNames(mib) {
  const name = (index) => `k${index}`.padEnd(128 << 10, 'x');
  return trace(Array.from({ length: 8 * mib }, (_, ts) => launch({ name: name(ts), ts, dur: 1 })));
}
