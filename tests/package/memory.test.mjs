import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import * as warplens from 'warplens/slim';
import { runCapped } from '../support/capped.mjs';
import { FILES } from '../support/formats.mjs';
import { databaseOf, EXPORT, launches } from '../support/nsys.mjs';
import { launch, trace } from '../support/pytorch.mjs';

const { initialize, openProfile } = warplens;
setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Of the core, of each SQLite engine, and of any module that Node itself has loaded meanwhile. */
const memories = [];
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const result = await instantiate(...args);
  const exports = Object.values((result.instance ?? result).exports);
  memories.push(...exports.filter((it) => it instanceof WebAssembly.Memory).map((it) => new WeakRef(it)));
  return result;
};
await initialize(readFileSync(createRequire(import.meta.url).resolve('warplens/warplens.wasm')));

/** Of the memories that are still in use. */
async function memorySizes() {
  await new Promise((resume) => setTimeout(resume));
  collectGarbage();
  return memories.flatMap((memory) => memory.deref()?.buffer.byteLength ?? []);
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
  const before = await memorySizes();
  for (let count = 0; count < 100; count++) await round(count % 10 ? [] : Object.values(FILES));
  expect(memories.length).toBeGreaterThan(100);
  const after = await memorySizes();
  expect(after[0], 'the core').toBe(before[0]);
  // The JavaScript engine may hold on to the last few.
  expect(after.length, 'SQLite engines').toBeLessThan(10);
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
