import { readFileSync } from 'node:fs';
import initSqlJs from 'sql.js';
import { expect, test } from 'vitest';
import { openProfile } from 'warplens';

const { Database } = await initSqlJs();
const fixture = (name) => readFileSync(new URL(`../fixtures/made-up/${name}`, import.meta.url));

// Made up, in the layout of rocpd. Its two processes use the same ids.
const ROCPD = `
  CREATE TABLE rocpd_info_agent (id, guid, type, absolute_index, name, product_name, extdata);
  INSERT INTO rocpd_info_agent VALUES (1, 'a', 'GPU', 1, 'gfx942', 'Made-up GPU', '{"cu_count": 8}'),
    (1, 'b', 'GPU', 1, 'gfx942', 'Made-up GPU', '{"cu_count": 8}');
  CREATE TABLE rocpd_info_kernel_symbol (id, guid, kernel_name, display_name, arch_vgpr_count, accum_vgpr_count, sgpr_count);
  INSERT INTO rocpd_info_kernel_symbol VALUES (1, 'a', 's.kd', 'scale(float*, float)', 8, 0, 16), (1, 'b', 'shift.kd', '', 12, 4, 16);
  CREATE TABLE rocpd_kernel_dispatch (id, guid, agent_id, kernel_id, dispatch_id, stream_id, start, end, private_segment_size,
    group_segment_size, workgroup_size_x, workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, grid_size_z, event_id);
  INSERT INTO rocpd_kernel_dispatch VALUES (1, 'a', 1, 1, 1, 0, 9100000000000001, 9100000000000004, 0, 0, 256, 1, 1, 4096, 1, 1, 5),
    (1, 'b', 1, 1, 1, 0, 9100000000000011, 9100000000000019, 0, 0, 64, 1, 1, 64, 1, 1, 5);
  CREATE TABLE rocpd_info_pmc (id, guid, name);
  INSERT INTO rocpd_info_pmc VALUES (1, 'a', 'SQ_WAVES');
  CREATE TABLE rocpd_pmc_event (guid, event_id, pmc_id, value);
  INSERT INTO rocpd_pmc_event VALUES ('a', 5, 1, 40.0), ('a', 5, 1, 24.0);`;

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
