import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { occupancy, occupancyAdvice, occupancyBatch } from 'warplens';

const H100 = { arch: 'sm_90', blockSize: 256, registersPerThread: 88 };

test('NVIDIA: every limit, and every tied limiter', () => {
  expect(occupancy({ ...H100, sharedMemoryBytes: 100_000 })).toMatchObject({
    activeBlocks: 2,
    occupancyPct: 25,
    limits: { warps: 8, registers: 2, sharedMemory: 2, blocks: 32, barriers: 64 },
    limiters: ['registers', 'sharedMemory'],
    isUpperBound: false,
  });
});

test('a configured pool reproduces a recorded limit, but advice looks past it', () => {
  const config = { arch: 'sm_86', blockSize: 256, registersPerThread: 32, sharedMemoryBytes: 4096 };
  const configured = { ...config, configuredSharedMemoryBytes: 16384 };
  expect([config, configured].map((each) => occupancy(each).limits.sharedMemory)).toEqual([20, 3]);
  expect(occupancyAdvice(configured)).toEqual(occupancyAdvice(config));
});

test.each([
  ['gfx942', 1024, 80, 32, 0, 6, 1],
  ['gfx942', 1024, 136, 32, 0, 3, 0],
  ['gfx942', 256, 32, 32, 21800, 3, 2],
  ['gfx906', 256, 24, 88, 0, 9, 8],
  ['gfx1100', 256, 32, 32, 18600, 14, 6],
])(
  'AMD %s, %i work-items, %i VGPRs, %i SGPRs, %i bytes',
  (arch, blockSize, vgprs, sgprs, lds, wavesPerSimd, activeBlocks) => {
    const config = {
      arch,
      blockSize,
      registersPerThread: vgprs,
      scalarRegisters: sgprs,
      sharedMemoryBytes: lds,
    };
    expect(occupancy(config)).toMatchObject({ wavesPerSimd, activeBlocks });
  },
);

test('Intel: the large register file halves occupancy', () => {
  const config = { arch: 'xe-hpc', blockSize: 256, warpSize: 32 };
  expect(occupancy(config)).toMatchObject({ activeBlocks: 8, occupancyPct: 100, isUpperBound: false });
  expect(occupancy({ ...config, registersPerThread: 256 })).toMatchObject({
    occupancyPct: 50,
    limiters: ['registers'],
  });
});

test('a grid on a device', () => {
  const { grid } = occupancy({ device: 'H100 PCIe', blockSize: 256, registersPerThread: 88, gridSize: 114 });
  expect(grid).toEqual({ blocks: 114, units: 114, waves: 0.5, reachableOccupancyPct: 12.5 });
});

test('the nearest cliff each way', () => {
  const { cliffs } = occupancyAdvice({ ...H100, sharedMemoryBytes: 1024 });
  expect(cliffs.map(({ message }) => message)).toEqual([
    '8 fewer registers gives 3 blocks instead of 2',
    '41 more registers loses a block',
    '114,689 more bytes of shared memory loses a block',
  ]);
});

test('tied limiters gain only together', () => {
  const [gain] = occupancyAdvice({ ...H100, sharedMemoryBytes: 100_000 }).cliffs;
  expect(gain.message).toBe(
    '8 fewer registers and 23,200 fewer bytes of shared memory give 3 blocks instead of 2',
  );
});

test('an unknown input gives an upper bound, and no cliffs', () => {
  const config = { arch: 'gfx1100', blockSize: 256, registersPerThread: null };
  expect(occupancy(config)).toMatchObject({ isUpperBound: true, missing: ['registersPerThread'] });
  expect(occupancyAdvice(config).cliffs).toEqual([]);
});

test('an impossible launch says why, in the terminology', () => {
  const config = { arch: 'gfx942', blockSize: 64, sharedMemoryBytes: 70_000 };
  expect(occupancy(config).impossible).toBe('A work-group needs 70,000 bytes of LDS; gfx942 allows 65,536.');
  expect(occupancy(config, { terminology: 'cuda' }).impossible).toMatch(
    /^A block needs 70,000 bytes of shared memory/,
  );
});

test.each([
  [{ arch: 'sm_999' }, /^arch: .*sm_90.*gfx942.*xe-hpc/],
  [{ blockSize: 0 }, /^blockSize: .*from 1/],
  [{ blockSize: 1.5 }, /^blockSize: .*whole number/],
  [{ registersPerThread: NaN }, /^registersPerThread: .*whole number/],
  [{ sharedMemoryBytes: -1 }, /^sharedMemoryBytes: .*whole number/],
  [{ carveoutPct: 101 }, /^carveoutPct: .*0 to 100/],
  [{ accumRegisters: 8 }, /^accumRegisters: .*sm_90/],
  [{ registers: 8 }, /unknown field `registers`.*registersPerThread/],
])('%o names the field and what is accepted', (fault, message) => {
  expect(() => occupancy({ ...H100, ...fault })).toThrow(message);
});

const VECTORS = new URL('../../../shared/occupancy/nvidia-advice.jsonl.gz', import.meta.url);

test.runIf(existsSync(VECTORS))(
  'advice equals that of the CUDA header, where its vectors lie beside the checkout',
  () => {
    for (const line of String(gunzipSync(readFileSync(VECTORS)))
      .trim()
      .split('\n')) {
      const vector = JSON.parse(line);
      expect(occupancyAdvice(vector.in), line).toMatchObject(vector.out);
    }
  },
);

test.each([
  [
    { arch: 'sm_86' },
    { carveoutPct: [-1, 0, 50, 100], barriers: [0, 1, 16], dynamicSharedMemoryBytes: [0, 30_000] },
  ],
  [{ arch: 'gfx942' }, { accumRegisters: [0, 128], scalarRegisters: [20, 102] }],
  [{ arch: 'gfx1100', warpSize: null }, {}],
  [{ device: 'Max 1100' }, { registersPerThread: [128, 256], warpSize: [16, 32] }],
])('a batch on %o gives what single calls give', (config, more) => {
  const choices = {
    blockSize: [1, 96, 256, 1024, 1025],
    registersPerThread: [16, 33, 88, 128, 200, 255, 300],
    sharedMemoryBytes: [0, 1, 4096, 20_000, 49_152, 65_536, 70_000, 200_000, 9, 12_345, 32_768],
    ...more,
  };
  const column = (values) => Int32Array.from({ length: 400 }, (_, row) => values[row % values.length]);
  const columns = Object.entries(choices).map(([input, values]) => [input, column(values)]);
  const { isUpperBound, ...batch } = occupancyBatch(config, Object.fromEntries(columns));
  for (let row = 0; row < 400; row++) {
    const ofRow = (entries) => Object.fromEntries(entries.map(([key, values]) => [key, values[row]]));
    expect(occupancy({ ...config, ...ofRow(columns) })).toMatchObject({
      isUpperBound,
      ...ofRow(Object.entries(batch)),
    });
  }
});

test.each([
  ['nope', { blockSize: [] }, /nope/],
  ['sm_90', { blockSize: [32, 0, 64] }, /row 1: blockSize: found 0/],
  ['sm_90', { blockSize: [32, 40.5, 64] }, /row 1: blockSize: found 40.5/],
  ['sm_90', { blockSize: [32, NaN] }, /row 1: blockSize: found NaN/],
  ['sm_90', { barriers: [1, 2, 17] }, /row 2: barriers: found 17/],
  ['sm_90', { accumRegisters: [0, 8] }, /row 1: accumRegisters/],
  ['xe-hpc', { registersPerThread: [128, 200, 256] }, /row 1: registersPerThread: found 200/],
  ['sm_90', { blockSize: [32], barriers: [1, 2] }, /lengths 1 and 2/],
  ['sm_90', { barriers: [null] }, /barriers: expected an array/],
  ['sm_90', { threads: [32] }, /unknown variant `threads`/],
  ['sm_90', {}, /columns: found none/],
])('a batch on %s refuses %o', (arch, columns, message) => {
  expect(() => occupancyBatch({ arch, blockSize: 64 }, columns)).toThrow(message);
});
