import { gzipSync } from 'node:zlib';
import initSqlJs from 'sql.js';
import { expect, test } from 'vitest';
import { openProfile } from 'warplens';

const { Database } = await initSqlJs();

// Made up, in the layout of an export. Process 42 calls the host's second GPU "0".
const EXPORT = `
  CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
  INSERT INTO StringIds VALUES (1, 'scale(float *, int)'), (2, 'scale'), (3, 'API_TOKEN=made-up');
  CREATE TABLE TARGET_INFO_GPU (id, name, smCount, computeMajor, computeMinor);
  INSERT INTO TARGET_INFO_GPU VALUES (1, 'Made-up Ampere', 80, 8, 6), (0, 'Made-up Turing', 40, 7, 5);
  CREATE TABLE TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid);
  INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (1, 0, 42);
  CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid, demangledName,
    shortName, registersPerThread, gridX, gridY, gridZ, blockX, blockY, blockZ, staticSharedMemory, dynamicSharedMemory);`;

const launches = (count, startNs) => `
  WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${count})
  INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
  SELECT ${startNs} + 10 * i, ${startNs} + 10 * i + 3, 0, 7, i, (1 << 48) + (42 << 24), 1, 2, 64, 90, 2, 1, 256, 1, 1, 128, 512
  FROM n;`;

function databaseOf(sql) {
  const database = new Database();
  const bytes = database.run(sql).export();
  database.close();
  return bytes;
}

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
