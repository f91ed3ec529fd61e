// A made-up .xplane.pb: the host's plane, and a GPU with a copy and two kernels, which its second line repeats.
import { message } from './compute-trace.mjs';

const table = (names) => names.map((name, index) => ({ 1: index + 1, 2: { 1: index + 1, 2: name } }));
const STATS = [
  'kernel_details',
  'memcpy_details',
  'hlo_op',
  'compute_cap_major',
  'compute_cap_minor',
  'core_count',
  'dot.3',
];
const stat = (name, value) => ({ 1: STATS.indexOf(name) + 1, ...value });
const details = stat('kernel_details', {
  5: 'regs:72 static_shared:0 dynamic_shared:2048 grid:300,1,1 block:128,1,1',
});
const EVENTS = [
  { 1: 1, 2: 1_000_000, 3: 2_000_000, 4: stat('memcpy_details', { 5: 'kind_src:pageable kind_dst:device' }) },
  { 1: 2, 2: 4_000_000, 3: 30_500_000, 4: [details, stat('hlo_op', { 7: STATS.indexOf('dot.3') + 1 })] },
  { 1: 3, 2: 36_000_000, 3: 1_250_000, 4: details },
];

export const XPLANE = Buffer.from(
  message({
    1: [
      { 1: 1, 2: '/host:CPU', 3: { 2: 'python', 4: { 1: 1, 3: 90_000_000 } }, 4: table(['made_up_step']) },
      {
        1: 2,
        2: '/device:GPU:0',
        3: ['Stream #14(Compute)', 'XLA Ops'].map((name) => ({ 2: name, 3: 5000, 4: EVENTS })),
        4: table(['MemcpyH2D', 'gemm_fusion', 'loop_add_fusion']),
        5: table(STATS),
        6: [
          stat('compute_cap_major', { 4: 8 }),
          stat('compute_cap_minor', { 4: 9 }),
          stat('core_count', { 4: 58 }),
        ],
      },
    ],
  }),
);
