import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openProfile } from 'warplens';
import { databaseOf, EXPORT, launches } from '../support/nsys.mjs';

test('an export gives exact times past 2^53 and the GPU that its process saw, also from gzip', async () => {
  const bytes = databaseOf(EXPORT + launches(2, 1_773_239_776_677_148_251n));
  for (const source of [bytes, gzipSync(bytes)]) {
    const profile = await openProfile(source);
    expect(profile.summary()).toMatchObject({
      format: 'nsys-sqlite',
      devices: [{ name: 'Made-up Ampere', arch: 'sm_86', index: 1, units: 80 }],
      warnings: [],
    });
    expect(profile.launch(1)).toMatchObject({
      name: 'scale(float *, int)',
      startNs: 10,
      durationNs: 3,
      grid: [90, 2, 1],
      sharedMemoryBytes: 640,
      occupancy: { activeBlocks: 4 },
    });
  }
});

test('every launch of several pages is read once', { timeout: 30_000 }, async () => {
  const profile = await openProfile(databaseOf(EXPORT + launches(100_001, 0)));
  expect(profile.summary()).toMatchObject({ launchCount: 100_001, totalDurationNs: 300_003 });
});

test('graphs that hide their kernels get a warning', async () => {
  const graphs = 'CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT 1 AS graphId;';
  const profile = await openProfile(databaseOf(EXPORT + graphs));
  expect(profile.summary().warnings.map(({ code }) => code)).toEqual(['incomplete', 'no-kernels']);
});

test('a cut-off or foreign database is refused with the cause', async () => {
  const bytes = databaseOf(EXPORT + launches(2, 0));
  await expect(openProfile(bytes.subarray(0, 5000))).rejects.toThrow(/cut off after 5000 of/);
  await expect(openProfile(databaseOf('CREATE TABLE notes (text)'))).rejects.toMatchObject({
    code: 'not-a-profile',
  });
});
