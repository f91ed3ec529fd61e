// `warplens/calculator` and its small module. The tests run in order: the full module is imported only by the last.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { CUSTOM, CUSTOM_SECTION } from '../support/compute-trace.mjs';
import { FILES } from '../support/formats.mjs';

const compiledSizes = [];
WebAssembly.Module = new Proxy(WebAssembly.Module, {
  construct: (Module, [bytes]) => (compiledSizes.push(bytes.byteLength), new Module(bytes)),
});
const calculator = await import('warplens/calculator');
const MODULE = readFileSync(join(ROOT, 'pkg/dist/warplens-calculator.wasm'));
const CONFIG = { device: 'H100 PCIe', blockSize: 256, registersPerThread: 88 };

function answersOf({ describeDevice, findInstructions, occupancyBatch, SectionRegistry, ...api }) {
  return [
    ...['occupancy', 'occupancyAdvice', 'occupancyOnDevices'].map((name) => api[name](CONFIG)),
    occupancyBatch(CONFIG, { registersPerThread: [32, 88] }),
    ['H100 PCIe', 'gfx942', '0x56a0'].map((name) => describeDevice(name)),
    findInstructions('gfx942', 'mfma bf16'),
    SectionRegistry.builtin().getSections(),
  ];
}

test('it loads the small module alone', () => {
  expect(compiledSizes).toEqual([MODULE.length]);
  expect(calculator.occupancy(CONFIG)).toMatchObject({ activeBlocks: 2, limiters: ['registers'] });
});

// In the quick build for development, a copy of the full module stands in for it.
test.skipIf(process.env.WARPLENS_FAST === '1')('that module is at most 200 KB gzipped', () => {
  expect(gzipSync(MODULE, { level: 9 }).length).toBeLessThanOrEqual(200_000);
});

test.each([
  [{ blockSize: 0 }, 'blockSize', /^found 0, expected/],
  [{ registersPerThread: -1 }, 'registersPerThread', /expected a whole number from 0$/],
  [{ cuMode: true }, 'cuMode', /has no such thing$/],
])('the error for %o names its field and its reason', (wrong, field, reason) => {
  expect(() => calculator.occupancy({ ...CONFIG, ...wrong })).toThrow(
    expect.objectContaining({ code: 'invalid-input', field, reason: expect.stringMatching(reason) }),
  );
});

test('warplens/slim still needs its own module', async () => {
  const { openProfile } = await import('warplens/slim');
  await expect(openProfile(FILES['pytorch.json'])).rejects.toMatchObject({ code: 'not-initialized' });
});

test('the full module gives the same answers, and both entries share registries and devices', async () => {
  const small = answersOf(calculator);
  const registry = calculator.SectionRegistry.builtin();
  registry.registerSection(CUSTOM_SECTION);

  const full = await import('warplens');
  expect(answersOf(full)).toEqual(small);
  const profile = await full.openProfile(FILES['compute.pftrace'], { registry });
  expect(profile.launch(0).metrics[CUSTOM]).toBe(5);
  full.loadCatalogue(readFileSync(join(ROOT, 'examples/devices.yaml')));
  expect(calculator.occupancy({ ...CONFIG, device: 'Made-up X1' }).maxWarps).toBe(48);
});
