// Made-up Nsight Systems exports.
import initSqlJs from 'sql.js';

const { Database } = await initSqlJs();

// Made up, in the layout of an export. Process 42 calls the host's second GPU "0".
export const EXPORT = `
  CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
  INSERT INTO StringIds VALUES (1, 'scale(float *, int)'), (2, 'scale'), (3, 'API_TOKEN=made-up');
  CREATE TABLE TARGET_INFO_GPU (id, name, smCount, computeMajor, computeMinor);
  INSERT INTO TARGET_INFO_GPU VALUES (1, 'Made-up Ampere', 80, 8, 6), (0, 'Made-up Turing', 40, 7, 5);
  CREATE TABLE TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid);
  INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (1, 0, 42);
  CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid, demangledName,
    shortName, registersPerThread, gridX, gridY, gridZ, blockX, blockY, blockZ, staticSharedMemory, dynamicSharedMemory);`;

export const launches = (count, startNs) => `
  WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${count})
  INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
  SELECT ${startNs} + 10 * i, ${startNs} + 10 * i + 3, 0, 7, i, (1 << 48) + (42 << 24), 1, 2, 64, 90, 2, 1, 256, 1, 1, 128, 512
  FROM n;`;

export function databaseOf(sql) {
  const database = new Database();
  const bytes = database.run(sql).export();
  database.close();
  return bytes;
}
