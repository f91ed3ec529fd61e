// Made-up databases of nvprof and of rocmProfileData, as SQL.

export const NVVP = `
  CREATE TABLE StringTable (_id_ INTEGER PRIMARY KEY, value TEXT);
  INSERT INTO StringTable VALUES (1, '_Z7stencilPfi'), (2, 'Made-up Volta');
  CREATE TABLE CUPTI_ACTIVITY_KIND_DEVICE (id, name, computeCapabilityMajor, computeCapabilityMinor, numMultiprocessors);
  INSERT INTO CUPTI_ACTIVITY_KIND_DEVICE VALUES (0, 2, 7, 0, 80);
  CREATE TABLE CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL (start, end, deviceId, streamId, name, registersPerThread,
    gridX, gridY, gridZ, blockX, blockY, blockZ, staticSharedMemory, dynamicSharedMemory);
  INSERT INTO CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL
    VALUES (1700000000000002001, 1700000000000006004, 0, 7, 1, 48, 2048, 1, 1, 128, 1, 1, 2560, 512);
  CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, copyKind, srcKind, dstKind);
  INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1700000000000000001, 1700000000000001001, 0, 1, 1, 3);`;

export const RPD = `
  CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY, string TEXT);
  INSERT INTO rocpd_string VALUES (1, ''), (2, 'KernelExecution'), (3, 'Task'), (4, 'CopyHostToDevice'), (5, 'Marker'),
    (6, 'made_up_gemm'), (7, 'made_up_relu'), (8, 'hipExtModuleLaunchKernel'), (9, 'hipLaunchKernel');
  CREATE TABLE rocpd_op (id INTEGER PRIMARY KEY, gpuId, queueId, start, end, description_id, opType_id);
  INSERT INTO rocpd_op VALUES (1, 2, 0, 5000, 6000, 1, 4), (2, 2, 0, 7000, 47000, 6, 2), (3, 2, 0, 48000, 50500, 7, 3),
    (4, 2, 0, 51000, 99000, 1, 5);
  CREATE TABLE rocpd_api (id INTEGER PRIMARY KEY, apiName_id);
  INSERT INTO rocpd_api VALUES (1, 8), (2, 9);
  CREATE TABLE rocpd_api_ops (id INTEGER PRIMARY KEY, api_id, op_id);
  INSERT INTO rocpd_api_ops VALUES (1, 1, 2), (2, 2, 3);
  CREATE TABLE rocpd_kernelapi (api_ptr_id INTEGER PRIMARY KEY, gridX, gridY, gridZ, workgroupX, workgroupY, workgroupZ,
    groupSegmentSize);
  INSERT INTO rocpd_kernelapi VALUES (1, 1024, 3, 1, 256, 1, 1, 0), (2, 1024, 1, 1, 256, 1, 1, 0);`;
