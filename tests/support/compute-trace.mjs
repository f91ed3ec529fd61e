// Writes made-up Perfetto GPU compute traces.
function varint(value) {
  const bytes = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
  return [...bytes, value];
}

/** Encodes `{ fieldNumber: value }`. A list repeats its field, and `{ double }` is a 64-bit float. */
export function message(fields) {
  const parts = Object.entries(fields).flatMap(([field, values]) =>
    [values].flat().flatMap((value) => {
      if (value === undefined) return [];
      if (typeof value === 'number') return [Buffer.from([...varint(field * 8), ...varint(value)])];
      if (value.double !== undefined)
        return [Buffer.from(varint(field * 8 + 1)), Buffer.from(Float64Array.of(value.double).buffer)];
      const bytes = typeof value === 'string' || Buffer.isBuffer(value) ? Buffer.from(value) : message(value);
      return [Buffer.from([...varint(field * 8 + 2), ...varint(bytes.length)]), bytes];
    }),
  );
  return Buffer.concat(parts);
}

export const COMPUTE = 'sm__throughput.avg.pct_of_peak_sustained_elapsed';
export const MEMORY = 'gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed';

/**
 * The packets of `kernels`, each `{ name, gpu, ts, dur, counters }`, where `counters` has a value for each of `ids`.
 * GPU 0 describes its counters inline and GPU 1 interns them. `ungrouped` counters are outside the compute group.
 */
export function computePackets(kernels, ids, ungrouped = []) {
  const descriptor = {
    1: ids.map((id, index) => ({ 1: index + 1, 2: id, 10: ungrouped.includes(id) ? 3 : 6 })),
  };
  const names = [...new Set(kernels.map(({ name }) => name))];
  const interned = {
    24: [
      { 1: 1, 2: 'Stream 0' },
      { 1: 2, 2: 'Stream 1' },
      { 1: 3, 2: 'Kernel', 4: 2 },
    ],
    47: { 1: 1, 2: descriptor, 3: 1 },
    1000: names.map((name, index) => ({ 1: index + 1, 2: name, 3: name, 4: 'CC_80' })),
  };
  const args = Object.entries({ registers_per_thread: 128, shared_mem_static: 0, shared_mem_dynamic: 0 });
  const shape = {
    1: { 1: 4320, 2: 1, 3: 1 },
    2: { 1: 256, 2: 1, 3: 1 },
    3: args.map(([id, value]) => ({ 2: id, 4: value })),
  };
  const sample = (ts, gpu, values) => ({
    8: ts,
    52: { 2: values.map((double, index) => ({ 1: index + 1, 3: { double } })), 4: gpu === 1 ? 1 : undefined },
  });
  const packets = kernels.flatMap(({ name, gpu = 0, queue = 1, ts, dur, counters }, index) => [
    {
      8: ts,
      53: { 1: index + 1, 2: dur, 11: gpu, 13: queue, 14: 3, 19: names.indexOf(name) + 1, 21: shape },
    },
    ...(counters
      ? [
          sample(
            ts,
            gpu,
            ids.map(() => 0),
          ),
          sample(ts + dur, gpu, counters),
        ]
      : []),
  ]);
  const gpus = { 1: [0, 1].map(() => ({ 1: 'NVIDIA A100-SXM4-80GB' })) };
  const head = [
    { 8: 1, 13: 1, 12: interned },
    { 8: 1, 128: gpus },
    { 8: 1, 52: { 1: descriptor, 3: 0 } },
  ];
  return [...head, ...packets].map((packet) => ({ 10: 1, 13: 2, ...packet }));
}

export const traceOf = (packets) => Buffer.concat(packets.map((packet) => message({ 1: packet })));

export const CUSTOM = "made_up's counter";

/** Each of the ways in which matching by time alone goes wrong. */
export const TRICKY_KERNELS = [
  { name: 'first', ts: 1_000_000, dur: 200_000, counters: [90, 20, 5] },
  { name: 'on_the_other_gpu', gpu: 1, ts: 1_050_000, dur: 100_000, counters: [10, 85, 6] },
  { name: 'touching', ts: 1_200_000, dur: 50_000, counters: [40, 60, 7] },
  { name: 'enclosing', queue: 2, ts: 1_400_000, dur: 300_000 },
  { name: 'enclosed', ts: 1_500_000, dur: 60_000, counters: [70, 35, 8] },
  { name: 'idle', ts: 1_800_000, dur: 2_000, counters: [0, 0, 0] },
];
export const TRICKY_PACKETS = computePackets(TRICKY_KERNELS, [COMPUTE, MEMORY, CUSTOM], [CUSTOM]);

export const CUSTOM_SECTION = {
  id: 'test.Custom',
  title: 'Custom',
  analysisPrompt: 'Explain the custom counter.',
  launchMetrics: [],
  counterMetrics: [CUSTOM],
  tables: [
    { rows: [{ id: CUSTOM, label: 'Custom {warp.plural}', importance: 'required', aggregation: 'avg' }] },
  ],
};
