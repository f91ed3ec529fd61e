import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test, vi } from 'vitest';
import * as warplens from 'warplens/slim';
import { runCapped } from '../support/capped.mjs';
import { FILES } from '../support/formats.mjs';
import { databaseOf, EXPORT, launches } from '../support/nsys.mjs';
import { launch, trace } from '../support/pytorch.mjs';

const { initialize, openProfile } = warplens;
const instantiate = vi.spyOn(WebAssembly, 'instantiate');
await initialize(readFileSync(createRequire(import.meta.url).resolve('warplens/warplens.wasm')));

/** Of the core, the SQLite engine, and any module that Node itself has loaded meanwhile. */
function memorySizes() {
  const exports = instantiate.mock.settledResults.flatMap(({ value }) =>
    Object.values((value.instance ?? value).exports),
  );
  return exports.filter((it) => it instanceof WebAssembly.Memory).map(({ buffer }) => buffer.byteLength);
}

test('after memory runs out, the next file opens with the same sections and devices', async () => {
  expect(await runCapped('out-of-memory.mjs', [], 64)).toBe('recovered\n'.repeat(3));
});

test('opening and closing 100 profiles does not grow memory, nor does failing to', async () => {
  const large = trace(Array.from({ length: 1000 }, (_, ts) => launch({ name: `k${ts % 99}`, ts, dur: 1 })));
  const sources = [large, databaseOf(EXPORT + launches(1000, 0))];
  async function* failing() {
    yield large;
    throw new Error('The disk is gone');
  }
  async function round(others) {
    for (const source of [...sources, ...others]) {
      const profile = await openProfile(source);
      profile.report();
      profile.free();
    }
    await expect(openProfile(failing())).rejects.toThrow('disk');
    await expect(openProfile(large, { device: 'none' })).rejects.toThrow('none');
  }
  for (let warmUp = 0; warmUp < 5; warmUp++) await round(Object.values(FILES));
  const before = memorySizes();
  for (let count = 0; count < 100; count++) await round(count % 10 ? [] : Object.values(FILES));
  expect(before.length).toBeGreaterThanOrEqual(2);
  expect(memorySizes()).toEqual(before);
});

test('every method of a freed profile says so', async () => {
  const profile = await openProfile(FILES['pytorch.json']);
  profile.free();
  profile.free();
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(profile));
  expect(methods).toContain('kernels');
  for (const method of methods.filter((name) => !['constructor', 'free'].includes(name))) {
    await expect(async () => profile[method](), method).rejects.toMatchObject({ code: 'freed' });
  }
});

test('an argument of the wrong type costs no open profile', async () => {
  const profile = await openProfile(FILES['pytorch.json']);
  const { ArchitectureCatalogue, findInstructions, searchDevices, SectionRegistry } = warplens;
  for (const wrong of [5, null, {}, ['é']]) {
    const calls = [
      () => searchDevices(wrong),
      () => findInstructions(wrong),
      () => new SectionRegistry().getWellKnownMetricIds(wrong),
      () => new ArchitectureCatalogue().capabilities(wrong),
    ];
    for (const call of calls) expect(call).toThrow(expect.objectContaining({ code: 'invalid-input' }));
  }
  expect(profile.summary().launchCount).toBe(4);
});
