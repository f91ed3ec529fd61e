// Made up, in the layout of rocpd. Its two processes use the same ids.
export const ROCPD = `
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

export const dispatches = (count) => `
  WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i <= ${count})
  INSERT INTO rocpd_kernel_dispatch SELECT i, 'a', 1, 1, i, 0, 10 * i, 10 * i + 3, 0, 0, 256, 1, 1, 4096, 1, 1, 5 + i FROM n;`;
