import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import * as api from 'warplens';
import { scratch, warplens } from '../support/command.mjs';
import { launch, trace } from '../support/pytorch.mjs';

const { ArchitectureCatalogue, describeDevice, IntelCatalogue, loadCatalogue, occupancy, openProfile } = api;
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url));
const files = scratch();
afterAll(files.remove);

test.each([
  ['NVIDIA H100 80GB HBM3', 'sm_90', 132],
  ['sm_90a', 'sm_90'],
  ['CC_80', 'sm_80'],
  ['8.6', 'sm_86'],
  ['gfx90a:sramecc+:xnack-', 'gfx90a'],
  ['mi300x', 'gfx942', 304],
  ['AMDInstinctMI210', 'gfx90a', 104],
  ['NVIDIA A10G', 'sm_86', 80],
  ['NVIDIA GB200', 'sm_100', 152],
  ['DGX Spark', 'sm_121', 48],
  ['H100 SXM', 'sm_90', 132],
  ['NVIDIA H100-SXM5', 'sm_90', 132],
  ['4090', 'sm_89', 128],
  ['4090 laptop', 'sm_89', 76],
  ['Orin', 'sm_87'],
  ['NVIDIA Thor', 'sm_110'],
  ['GH200', 'sm_90'],
  ['Radeon 8060S', 'gfx1151', 40],
  ['0x56a0', 'xe-hpg'],
  ['dg2', 'xe-hpg'],
  ['12.55.8', 'xe-hpg'],
])('%s is %s', (name, arch, units) => {
  const device = describeDevice(name);
  expect([device.arch, device.product?.units]).toEqual([arch, units]);
});

test.each([
  ['H100', /may be NVIDIA H100 80GB HBM3, NVIDIA H100 PCIe or NVIDIA H100 NVL/],
  ['xe', /may be .*xe-hpc/],
  ['MI300Z', /not known. The nearest are .*MI300X/],
  ['RTX 2080', /not known/],
  ['NVIDIA A10M', /not known/],
  ['Voodoo 2', /not known. Give its architecture/],
  ['AMD Radeon Graphics', /not known/],
  ['', /not known/],
  ['RTX 6000', /may be NVIDIA RTX 6000 Ada Generation or NVIDIA RTX PRO 6000/],
  ['AMD A10', /not known/],
  ['GeForce 7600', /not known/],
  ['32GB', /not known/],
])('%j is not guessed', (name, message) => {
  expect(() => describeDevice(name)).toThrow(message);
});

const DEVICE_FILE = readFileSync(new URL('../../examples/devices.yaml', import.meta.url), 'utf8');

test.each([
  ['schemaVersion: 1', 'schemaVersion: 2', /line \d+, key schemaVersion: .*later warplens/],
  ['partitions: 4', 'partitions: 0', /line \d+, key architectures\[0\]: partitions is 0/],
  ['maxBlocks', 'maxBlock', /line \d+, key architectures\[0\]: unknown field `maxBlock`/],
  ['units: 200', 'units: many', /line \d+, key products\[0\].units/],
  ['arch: sm_999', 'arch: sm_998', /line 20, key products\[0\].arch/],
  ['units: 200', 'units: 1\n    dies: 2', /line 22, key products\[0\].dies/],
  ['Second: 2000', 'Second: -5', /line 22, key products\[0\].bandwidthGbPerSecond/],
  ['units: 200', 'units: 1\n    peaks: { tf32: -5 }', /line 22, key products\[0\].peaks: found -5/],
  ['maxWarps: 48', 'maxWarps:', /key architectures\[0\]: maxWarps is null/],
  ['sharedMemoryKib: 100', 'sharedMemoryKib: 200', /sharedMemoryStepsKib must end at/],
])('a device file with %s as %s changes nothing', (good, bad, message) => {
  expect(() => loadCatalogue(DEVICE_FILE.replace(good, bad))).toThrow(message);
  expect(() => describeDevice('sm_999')).toThrow(/not known/);
});

test('a device file serves the calculator, the readers and the command', async () => {
  expect(loadCatalogue(DEVICE_FILE)).toBe('1 architecture and 1 product');
  expect(occupancy({ device: 'Made-up X1', blockSize: 256, registersPerThread: 32 })).toMatchObject({
    activeWarps: 48,
  });
  const deviceProperties = [{ id: 0, name: 'Made-up X1', computeMajor: 99, computeMinor: 9, numSms: 150 }];
  const profile = await openProfile(trace([launch({ name: 'k', ts: 10, dur: 1 })], { deviceProperties }));
  expect(profile.summary().devices).toMatchObject([{ arch: 'sm_999', units: 150 }]);
  const { stdout } = warplens('devices', 'X1', 'H200', '--catalogue', files.write('mine.yaml', DEVICE_FILE));
  expect(stdout).toMatch(/SMs +200 +132/);
});

test('a product replaces the one that its name means', () => {
  const mine = files.write(
    'h100.yaml',
    'schemaVersion: 1\nproducts: [{ name: H100 PCIe, arch: sm_90, units: 7 }]',
  );
  expect(warplens('devices', '--search', 'H100 PCIe', '--catalogue', mine).stdout).toMatch(
    /^H100 PCIe +sm_90\n$/,
  );
});

test("rocRoller's MessagePack loads like its YAML", () => {
  const catalogue = new ArchitectureCatalogue();
  catalogue.addCapability('gfx906', 'HasMFMA');
  const file = files.write('targets.msgpack', catalogue.toMessagePack());
  expect(warplens('devices', 'gfx906', '--catalogue', file).stdout).toMatch(/HasMFMA +yes/);
});

test('side by side, a figure per WGP is not labelled as one per CU', () => {
  expect(warplens('devices', 'gfx942', 'gfx1100').stdout).toMatch(
    /LDS per CU \/ LDS per WGP +64 KiB +128 KiB/,
  );
});

test.each([
  { device: 'NVIDIA GeForce RTX 3090', sharedMemoryBytes: 9000, carveoutPct: 10 },
  { device: 'AMD Radeon RX 7600', sharedMemoryBytes: 40000, cuMode: true },
])('among the other GPUs, $device has the answer that it has alone', (inputs) => {
  const config = { blockSize: 256, registersPerThread: 32, ...inputs };
  const rows = api.occupancyOnDevices(config);
  expect(rows.find(({ device }) => device === config.device).occupancy).toEqual(occupancy(config));
  expect(rows.length).toBe(api.searchDevices().filter(({ name, arch }) => name !== arch).length);
});

test("Intel's catalogue is built, merged and printed", () => {
  const mine = IntelCatalogue.fromDevices([
    { ipVersion: '12.55.8', pciIds: [0xabcd], releaseGroup: 'xe-hpg' },
  ]);
  loadCatalogue(mine.toYaml());
  expect(describeDevice('0xabcd').arch).toBe('xe-hpg');
  const texts = ['current', 'legacy'].map((name) => fixture(`ocloc/${name}.yaml`));
  const paths = texts.map((text, index) => files.write(`${index}.yaml`, text));
  expect(warplens('devices', 'concat', ...paths).stdout).toBe(
    IntelCatalogue.concat(...texts.map(IntelCatalogue.fromYaml)).toYaml(),
  );
  expect(warplens('devices', 'merge', ...paths).stdout.match(/^\S+/gm)).toEqual(['ocloc:']);
});

test('capabilities and instructions are added, found and written', () => {
  const catalogue = new ArchitectureCatalogue();
  catalogue.addCapability('gfx942', 'HasMFMA');
  catalogue.addInstruction('gfx942', { name: 's_made_up', isBranch: true });
  const copy = new ArchitectureCatalogue().load(catalogue.toMessagePack());
  expect([
    copy.hasCapability('gfx942', 'HasMFMA'),
    copy.getInstruction('gfx942', 's_made_up').isBranch,
  ]).toEqual([true, true]);
  copy.addCapability('gfx942', 'HasMadeUp');
  expect(() => copy.toMessagePack()).toThrow(/HasMadeUp/);
  const builtin = ArchitectureCatalogue.builtin();
  expect([64, 65].map((i32) => builtin.isInlineConstant('gfx942', { i32 }))).toEqual([true, false]);
  expect(builtin.scaleBlockSizes('gfx950')).toEqual([32]);
});

test('every target of the calculator has capabilities; whole generations have none', () => {
  const builtin = ArchitectureCatalogue.builtin().targets();
  const names = api
    .searchDevices()
    .flatMap(({ name, arch }) => (name === arch && name !== 'sm_999' ? [name] : []));
  expect(names.filter((name) => !builtin.includes(name))).toEqual(['gfx6', 'gfx7', 'gfx8']);
});

test('on other GPUs, registers carry over only within a vendor', () => {
  const rows = api.occupancyOnDevices({
    arch: 'sm_90',
    blockSize: 256,
    registersPerThread: 64,
    sharedMemoryBytes: 32768,
  });
  const on = (name) => rows.find(({ device }) => device.endsWith(name));
  expect([on('Tesla T4').occupancyText, on('MI300X').occupancyText]).toEqual(['50%', '≤ 25%']);
});

test('the chart stands alone, marks the limit and keeps a name as text', () => {
  const html = api.occupancyChart(
    { arch: 'gfx942', blockSize: 256, registersPerThread: 128, scalarRegisters: 32 },
    { title: '<b>' },
  );
  expect(html.match(/<figure[^>]*><figcaption>\w+/g).map((tag) => tag.includes('limiting'))).toEqual([
    false,
    true,
    false,
    false,
  ]);
  expect(html).toContain('<h1>&lt;b&gt;</h1>');
  expect(html).not.toMatch(/<script|https?:/);
  const record = warplens(
    'occupancy',
    files.write('a.occupancy', fixture('made-up/rcp.occupancy')),
    '--html',
  );
  expect(record.stdout).toMatch(/Occupancy on gfx\d/);
});

describe('compiler logs', () => {
  test.each([
    ['as printed', (text) => text],
    [
      'with CRLF and colours',
      (text) => text.replaceAll('\n', '\r\n').replaceAll('ptxas info', '1>\x1b[1mptxas info\x1b[0m'),
    ],
    ['from a web page', (text) => text.replaceAll(' ', '\u00a0')],
    ['without a last line end', (text) => text.trimEnd()],
  ])('ptxas, %s', async (_, vary) => {
    const kernels = (await openProfile(Buffer.from(vary(String(fixture('made-up/ptxas.txt')))))).kernels();
    const [gemm] = kernels[0].configurations;
    expect(kernels.map(({ name }) => name)).toEqual(['gemm(float*)', 'copy']);
    expect(gemm).toMatchObject({
      registersPerThread: 128,
      staticSharedMemoryBytes: 4096,
      compiled: { spillStoreBytes: 620 },
    });
    expect(gemm.occupancyByBlockSize.find(({ value }) => value === 256).occupancyPct).toBe(25);
  });

  test("a parallel build gives no kernel another's registers", async () => {
    const begin = (name) => `ptxas info : Compiling entry function '${name}' for 'sm_90'\n`;
    const end = (registers) => `ptxas info : Used ${registers} registers\n`;
    const mixed = [begin('a'), begin('b'), end(200), begin('c'), end(10), end(20)];
    const log = [...mixed, begin('lost'), begin('whole'), end(30)].join('');
    const profile = await openProfile(Buffer.from(log));
    expect(profile.kernels()).toMatchObject([
      { name: 'whole', configurations: [{ registersPerThread: 30 }] },
    ]);
    expect(profile.summary().warnings).toMatchObject([{ count: 4 }]);
  });

  test('remarks without an LDS size are a kernel, unless they have no occupancy', async () => {
    const excerpt = String(fixture('made-up/remarks.txt')).replace(/.*LDS Size.*\n/, '');
    const helper = excerpt.replace('_Z4gemmPf', 'helper').replace('SIMD]: 4', 'SIMD]: 0');
    expect((await openProfile(Buffer.from(helper + excerpt))).kernels()).toMatchObject([
      { name: 'gemm(float*)', configurations: [{ registersPerThread: 100, staticSharedMemoryBytes: null }] },
    ]);
  });

  test('the occupancy command says where a log belongs', () => {
    const { stderr } = warplens('occupancy', files.write('build.log', fixture('made-up/ptxas.txt')));
    expect(stderr).toMatch(/use warplens report/);
  });

  test('remarks turn the upper bound of a ROCm trace into a figure', async () => {
    const sizes = { correlation: 1, grid: [4096, 1, 1], block: [256, 1, 1], 'shared memory': 1024 };
    const events = [
      { ph: 'X', cat: 'cuda_runtime', name: 'hipLaunchKernel', ts: 1, dur: 1, args: sizes },
      { ph: 'X', cat: 'kernel', name: 'gemm(float*)', ts: 5, dur: 1, args: { correlation: 1 } },
    ];
    const profile = await openProfile(trace(events, {}), { device: 'MI300X' });
    expect(profile.launch(0).occupancy).toMatchObject({ isUpperBound: true });
    expect(await profile.attach(fixture('made-up/remarks.txt'))).toMatchObject({ matchedLaunches: 1 });
    expect(profile.launch(0)).toMatchObject({
      sharedMemoryBytes: 3072,
      occupancy: { isUpperBound: false, occupancyPct: 50 },
    });
  });

  const REMARKS = new URL('../../../shared/corpus/remarks/', import.meta.url);

  test.runIf(existsSync(REMARKS))(
    "waves per SIMD equal the compiler's, where real remarks lie beside the checkout",
    async () => {
      for (const file of readdirSync(REMARKS).filter((name) => /^(clang|llc)/.test(name))) {
        const [arch] = file.match(/gfx\w+/);
        const text = readFileSync(new URL(file, REMARKS));
        const kernels = (await openProfile(text, { device: arch })).kernels();
        expect(kernels.length).toBe(4);
        for (const {
          name,
          configurations: [kernel],
        } of kernels) {
          const {
            registersPerThread,
            accumRegisters,
            scalarRegisters,
            staticSharedMemoryBytes: sharedMemoryBytes,
          } = kernel;
          const config = {
            arch,
            blockSize: name === 'spills' ? 1024 : 256,
            registersPerThread,
            accumRegisters,
            scalarRegisters,
            sharedMemoryBytes,
          };
          expect(occupancy(config).wavesPerSimd, `${file} ${name}`).toBe(kernel.compiled.wavesPerSimd);
        }
      }
    },
  );
});
