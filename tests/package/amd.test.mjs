import { readFileSync } from 'node:fs';
import initSqlJs from 'sql.js';
import { expect, test } from 'vitest';
import { openProfile } from 'warplens';
import { ROCPD } from '../support/rocpd.mjs';

const { Database } = await initSqlJs();
const fixture = (name) => readFileSync(new URL(`../fixtures/made-up/${name}`, import.meta.url));

function databaseOf(sql) {
  const database = new Database();
  const bytes = database.run(sql).export();
  database.close();
  return bytes;
}

test('rocpd keeps its processes apart and sums counters, beside a database that is no profile', async () => {
  const scratch = { name: 'scratch.db', data: databaseOf('CREATE TABLE A (x)') };
  const profile = await openProfile([scratch, databaseOf(ROCPD)]);
  expect(profile.summary()).toMatchObject({
    totalDurationNs: 11,
    devices: [{ arch: 'gfx942', units: 8 }],
    warnings: [{ code: 'unused' }],
  });
  expect(profile.launch(0).metrics).toEqual({ SQ_WAVES: 64 });
  expect([profile.launch(1).name, profile.launch(1).metrics]).toEqual(['shift', {}]);
  profile.free();
});

test('attach lends counters and counts what did not match', async () => {
  const profile = await openProfile(fixture('rocprofv3-kernel-trace.csv'));
  const attachment = await profile.attach(databaseOf(ROCPD));
  expect(attachment).toMatchObject({ matchedLaunches: 1, unmatchedLaunches: 1, unusedRecords: 1 });
  expect((await profile.attach(databaseOf(ROCPD))).message).toMatch(
    /For 1 launch, the counters of an earlier attachment stay/,
  );
  expect(profile.launch(1)).toMatchObject({ metrics: { SQ_WAVES: 64 }, borrowed: { counters: true } });
  profile.free();
  await expect(profile.attach(databaseOf(ROCPD))).rejects.toMatchObject({ code: 'freed' });
});

test('an occupancy file is reachable by thread and index', async () => {
  const profile = await openProfile(fixture('rcp.occupancy'));
  expect(profile.occupancyThreads().map(({ threadId }) => threadId)).toEqual([11, 12]);
  expect(profile.occupancyRecord(12, 0)).toMatchObject({ launch: 1, occupancyPct: 37.5, generation: 6 });
  profile.free();
});
