// Compiled files. The figures for the fixtures are those that cuobjdump and llvm-readelf print.
import { gzipSync, deflateSync } from 'node:zlib';
import { zipSync } from 'fflate';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare, occupancy, openProfile } from 'warplens';
import { warplens } from '../support/command.mjs';
import { compiled, compiledPath, hostFile, staticLibrary, tritonVariant } from '../support/compiled.mjs';
import { FILES } from '../support/formats.mjs';
import { A100, launch, trace } from '../support/pytorch.mjs';

const [CUBIN, FATBIN, WORSE] = ['sm_90a.cubin', 'lz4.fatbin', 'worse-zstd.fatbin'].map(compiled);
const H100 = { ...A100, name: 'NVIDIA H100 80GB HBM3', computeMajor: 9, numSms: 132 };
const MI300X = {
  id: 0,
  name: 'AMD Instinct MI300X',
  computeMajor: 9,
  computeMinor: 4,
  numSms: 304,
  warpSize: 64,
};

const entry = (profile, name, arch) =>
  profile.kernels({ filter: name })[0].configurations.find((it) => arch === undefined || it.arch === arch);
const listing = (profile) =>
  profile
    .kernels()
    .flatMap(({ shortName, configurations }) =>
      configurations.map(
        (it) => `${shortName} ${it.arch} ${it.registersPerThread} ${it.staticSharedMemoryBytes}`,
      ),
    )
    .sort();
const codes = (profile) => profile.summary().warnings.map(({ code }) => code);

const NVIDIA = ['blend @ 20 0', 'lookup @ 8 0', 'stage @ 12 16000'].flatMap((line) =>
  ['sm_80', 'sm_90'].map((arch) => line.replace('@', arch)),
);

describe('NVIDIA', () => {
  test('a cubin has its kernels, without the kilobyte that the driver reserves', async () => {
    const profile = await openProfile(CUBIN);
    expect(profile.summary()).toMatchObject({ format: 'cubin', launchCount: 0, warnings: [] });
    expect(listing(profile)).toEqual(NVIDIA.filter((line) => line.includes('sm_90')));
    expect(entry(profile, 'lookup')).toMatchObject({
      target: 'sm_90a',
      compiled: { stackBytes: 64, spillInstructions: 0 },
    });
    expect(entry(profile, 'stage').occupancyByBlockSize.at(-1)).toMatchObject({
      value: 256,
      activeBlocks: 8,
    });
  });

  test.each([
    ['a fatbin', FATBIN],
    ['a program', hostFile(FATBIN)],
    ['a static library that repeats them', staticLibrary(hostFile(FATBIN), hostFile(FATBIN))],
    ['a wheel', zipSync({ 'lib/kernels.so': hostFile(FATBIN) })],
    ['a compressed library', gzipSync(hostFile(FATBIN))],
  ])('%s has them once for each target', async (_, bytes) => {
    const profile = await openProfile(bytes);
    expect([listing(profile), codes(profile)]).toEqual([NVIDIA, []]);
  });

  test('an old cubin, which lacks the attribute for registers, has them in a section’s header', async () => {
    const text = compiled('sm_80.cubin').toString('latin1');
    const old = text.replaceAll('\x04\x2f\x08\x00', '\x04\x7f\x08\x00');
    expect(old).not.toBe(text);
    expect(listing(await openProfile(Buffer.from(old, 'latin1')))).toEqual(
      NVIDIA.filter((it) => it.includes('sm_80')),
    );
  });

  test('a stack is a spill only where the compiler marks one', async () => {
    const profile = await openProfile(WORSE);
    expect(entry(profile, 'blend', 'sm_80').compiled.stackBytes).toBe(184);
    expect(profile.findings().map(({ rule, kernel }) => [rule, kernel])).toEqual([
      ['spills', 'blend(float*, int)'],
    ]);
  });

  test('a device selects the code that it can run', async () => {
    const profile = await openProfile(FATBIN, { device: 'RTX 3090' });
    // The code is that for sm_80, and the limits are those of the device.
    const expected = NVIDIA.filter((it) => it.includes('sm_80')).map((it) => it.replace('sm_80', 'sm_86'));
    expect([listing(profile), codes(profile)]).toEqual([expected, []]);
    expect(profile.report()).toMatch(/were compiled for sm_80[^]*sm_80.*best at 768 threads/);
    await expect(openProfile(FATBIN, { device: 'sm_75' })).rejects.toThrow('compiled for sm_80 and sm_90a');
  });

  test('unlinked code is marked, and gives way to the linked', async () => {
    const unlinked = await openProfile(compiled('unlinked.cubin'));
    expect(codes(unlinked)).toEqual(['unlinked']);
    expect(entry(unlinked, 'stage').staticSharedMemoryBytes).toBe(16000);
    const both = await openProfile(hostFile(compiled('unlinked.cubin'), CUBIN));
    expect([listing(both).length, codes(both)]).toEqual([3, []]);
  });

  test('PTX alone, and a program without GPU code, say so', async () => {
    const { warnings } = (await openProfile(compiled('ptx.fatbin'))).summary();
    expect(warnings[0].message).toContain('by the driver at run time');
    await expect(openProfile(hostFile())).rejects.toThrow('a compiled program without GPU code');
  });
});

describe('AMD', () => {
  const BOTH = [
    'multiply gfx1100 100 0',
    'multiply gfx942 100 0',
    'stage gfx1100 2 16000',
    'stage gfx942 2 16000',
  ];

  test('the VGPRs of a code object are without its AGPRs', async () => {
    const kernel = entry(await openProfile(compiled('gfx942.hsaco')), 'multiply');
    expect(kernel).toMatchObject({ registersPerThread: 100, accumRegisters: 30, scalarRegisters: 8 });
    expect(kernel.occupancyByBlockSize.at(-1)).toMatchObject({ value: 256, activeBlocks: 3 });
  });

  test.each(['compressed.hipfb', 'hip-host.o'])('%s has both targets', async (name) => {
    expect(listing(await openProfile(compiled(name)))).toEqual(BOTH);
  });

  test('a bundle of version 1, which states no length, ends where its zlib stream does', async () => {
    const host = compiled('hip-host.o');
    const bundle = host.subarray(host.indexOf('__CLANG_OFFLOAD_BUNDLE__'));
    const header = Buffer.concat([Buffer.from('CCOB\x01\0\0\0'), Buffer.alloc(12)]);
    header.writeUInt32LE(bundle.length, 8);
    const profile = await openProfile(hostFile(Buffer.concat([header, deflateSync(bundle)]), FATBIN));
    expect(listing(profile)).toEqual([...BOTH, ...NVIDIA].sort());
  });
});

describe('with a trace', () => {
  const run = (device, kernel, without = []) => {
    const events = launch({ ts: 10, dur: 50, ...kernel });
    for (const key of without) delete events[2].args[key];
    return openProfile(trace(events, { deviceProperties: [device] }));
  };

  test('a ROCm trace gains the registers of its own target', async () => {
    const profile = await run(MI300X, { name: 'multiply(float*)' }, ['registers per thread']);
    expect(profile.launch(0).occupancy.isUpperBound).toBe(true);
    expect(await profile.attach(compiled('hip-host.o'))).toMatchObject({
      matchedLaunches: 1,
      unusedRecords: 1,
    });
    expect(profile.launch(0)).toMatchObject({
      accumRegisters: 30,
      occupancy: { activeBlocks: 3, isUpperBound: false },
    });
  });

  test('code for an earlier GPU of the generation attaches, and that of another build does not', async () => {
    const a10 = { ...A100, name: 'NVIDIA A10G', computeMinor: 6 };
    const profile = await run(a10, { name: 'blend(float*, int)', registers: 64 });
    expect((await profile.attach(FATBIN)).matchedLaunches).toBe(0);
    expect((await profile.attach(WORSE)).matchedLaunches).toBe(1);
    expect(profile.launch(0).compiled.stackBytes).toBe(184);
    await expect(profile.attach(CUBIN)).rejects.toThrow('compiled for sm_90, but this profile ran on sm_86');
  });

  test('a program for another GPU in the folder of a run is skipped', async () => {
    const profile = await openProfile([FILES['pytorch.json'], { name: 'app', data: compiled('hip-host.o') }]);
    expect(profile.summary().warnings.at(-1).message).toMatch(/^Skipped 1 file.*app/);
  });

  test('of Triton’s variants, the one with the launch’s block and shared memory attaches', async () => {
    const profile = await run(H100, { name: 'lookup', block: 256, registers: 16, shared: 65536 });
    const cache = [
      ...tritonVariant('AAA', 4, 65536),
      ...tritonVariant('BBB', 8, 65536),
      ...tritonVariant('CCC', 8, 0),
    ];
    expect((await profile.attach(cache)).matchedLaunches).toBe(1);
  });
});

test('Triton’s cache gives each variant its exact occupancy', async () => {
  const profile = await openProfile([...tritonVariant('AAA', 4, 65536), ...tritonVariant('BBB', 8, 32768)]);
  expect(profile.summary()).toMatchObject({ format: 'triton-cache', warnings: [] });
  expect(profile.kernels({ filter: 'lookup' })[0].configurations).toMatchObject([
    { variant: 'AAA', block: [128, 1, 1], occupancy: { activeBlocks: 3, isUpperBound: false } },
    { variant: 'BBB', block: [256, 1, 1], occupancy: { activeBlocks: 6, isUpperBound: false } },
  ]);
  await expect(openProfile(tritonVariant('AAA', 4, 0)[0])).rejects.toThrow('Open its folder');
});

describe('two builds', () => {
  const gated = async (base, next) =>
    compare(await openProfile(base), await openProfile(next), { failOnResources: true });

  test('a lost block and a new spill fail, on each target that has them', async () => {
    const { gate, resources } = await gated(FATBIN, WORSE);
    expect(gate).toMatchObject({ hasFailed: true, failedKernels: ['blend', 'stage'] });
    expect(resources.map((it) => [it.label, it.target, it.blocks, it.spillsMore])).toEqual([
      ['blend', 'sm_80', [2, 1], true],
      ['blend', 'sm_90a', [2, 1], true],
      ['stage', 'sm_80', [8, 4], false],
      ['stage', 'sm_90a', [8, 6], false],
    ]);
  });

  test('the same build, a better one, and one with fewer targets pass', async () => {
    for (const pair of [
      [FATBIN, FATBIN],
      [WORSE, FATBIN],
      [FATBIN, CUBIN],
    ])
      expect((await gated(...pair)).gate).toMatchObject({ hasFailed: false, isPartial: false });
  });

  test('builds that differ only in what their files record say so', async () => {
    const saved = (await openProfile(WORSE)).report({ format: 'json' });
    const older = saved.replaceAll(/"spillInstructions": ?[1-9]\d*/g, '"spillInstructions": null');
    const { resources } = await gated(Buffer.from(older), WORSE);
    expect(resources[0].explanation).toMatch(/^spills not recorded → \d+ instructions$/);
  });

  test('a saved report serves as the base', async () => {
    const saved = Buffer.from((await openProfile(FATBIN)).report({ format: 'json' }));
    expect((await gated(saved, FATBIN)).resources).toEqual([]);
    expect((await gated(saved, WORSE)).resources).toEqual((await gated(FATBIN, WORSE)).resources);
  });

  test('a variant of Triton is compared with the nearest, whatever its folder is called', async () => {
    const base = [...tritonVariant('AAA', 4, 65536), ...tritonVariant('BBB', 8, 32768)];
    const next = [...tritonVariant('CCC', 8, 49152), ...tritonVariant('DDD', 4, 65536)];
    const changes = (await gated(base, next)).resources.filter(({ label }) => label === 'lookup');
    expect(changes).toMatchObject([{ target: 'sm_90a in CCC', blocks: [6, 4], losesBlock: true }]);
  });

  test('a cache that still holds the old variants does not pass in full', async () => {
    const base = tritonVariant('AAA', 8, 32768);
    const { gate } = await gated(base, [...base, ...tritonVariant('BBB', 8, 98304)]);
    expect(gate).toMatchObject({
      isPartial: true,
      message: expect.stringContaining('3 new variants were not checked'),
    });
  });

  test('what could not show a regression is an error', async () => {
    await expect(gated(FATBIN, compiled('gfx942.hsaco'))).rejects.toThrow('no kernel for the same target');
    await expect(gated(FATBIN, WORSE.subarray(0, -100))).rejects.toThrow('cut off');
    await expect(gated(FATBIN, FILES['pytorch.json'])).rejects.toThrow('must be compiled files');
  });

  test('the command lists each target, and exits with 1', () => {
    const paths = ['lz4.fatbin', 'worse-zstd.fatbin'].map(compiledPath);
    expect(warplens('report', paths[1]).stdout).toMatch(/^sm_90a +64 .* 184 B +\d+ instructions .* blend$/m);
    expect(warplens('report', paths[1], '--csv').stdout.trim().split('\n')).toHaveLength(7);
    const { status, stdout } = warplens('compare', ...paths, '--fail-on-resources');
    expect([status, stdout]).toEqual([1, expect.stringContaining('8 → 4 blocks of 256 per SM')]);
  });
});

describe('bad input', () => {
  const ALL = hostFile(FATBIN, compiled('compressed.hipfb'), compiled('hip-host.o'), CUBIN, WORSE);
  const outcome = (source) =>
    openProfile(source).then(
      (profile) => ({ kernels: listing(profile), codes: codes(profile), freed: profile.free() }),
      ({ code }) => (expect(['not-a-profile', 'malformed', 'too-large']).toContain(code), { code }),
    );

  test('neither chunks nor damage crash it, and chunks change nothing', () => {
    async function* inChunks(bytes, size) {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    }
    const damage = fc.array(fc.tuple(fc.noBias(fc.nat(ALL.length - 1)), fc.nat(255)), { maxLength: 40 });
    const property = fc.asyncProperty(fc.integer({ min: 7, max: 5000 }), damage, async (size, edits) => {
      const bytes = Buffer.from(ALL);
      for (const [at, byte] of edits) bytes[at] = byte;
      expect(await outcome(inChunks(bytes, size))).toEqual(await outcome(bytes));
    });
    return fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('a cut is reported, and falsifies no kernel', async () => {
    const whole = await outcome(ALL);
    for (let length = 64; length < ALL.length; length += 1499) {
      const { kernels, codes } = await outcome(ALL.subarray(0, length));
      if (!kernels) continue;
      expect(codes).toContain('truncated');
      expect(whole.kernels).toEqual(expect.arrayContaining(kernels));
    }
  });

  test('a module that states a huge size is refused before it is unpacked', async () => {
    const bytes = Buffer.from(WORSE);
    bytes.writeBigUInt64LE(1n << 33n, 16 + 56);
    await expect(openProfile(bytes)).rejects.toMatchObject({ code: 'too-large' });
  });
});

describe('clusters', () => {
  const config = {
    device: 'NVIDIA H100 80GB HBM3',
    blockSize: 1024,
    registersPerThread: 32,
    gridSize: 32768,
    clusterSize: 2,
  };

  test('their count is a bound, unless it was recorded', () => {
    expect(occupancy(config).clusters).toEqual({ activeClusters: 132, isUpperBound: true });
    const recorded = occupancy({ ...config, clusterSize: 16, activeClusters: 14 });
    expect(recorded.clusters).toEqual({ activeClusters: 14, isUpperBound: false });
    expect(recorded.grid.waves).toBe(32768 / (14 * 16));
    expect(occupancy({ ...config, clusterSize: 0 }).clusters).toBeNull();
    expect(() => occupancy({ ...config, device: 'sm_80' })).toThrow('clusterSize');
  });

  test('the command marks the bound, and says that 256 registers are too many', () => {
    const flags = [
      '--device',
      'NVIDIA H100 80GB HBM3',
      '--block-size',
      '128',
      '--registers',
      '256',
      '--cluster-size',
      '4',
    ];
    const { stdout } = warplens('occupancy', ...flags);
    expect(stdout).toMatch(/Clusters +≤ 66/);
    expect(stdout).toContain('more than 255 registers');
    const unnamed = warplens('occupancy', '--arch', 'sm_90', ...flags.slice(2));
    expect(unnamed.stdout).toMatch(/Clusters +unknown until you name a product/);
  });
});
