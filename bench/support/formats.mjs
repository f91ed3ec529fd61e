// For each reader, a made-up file of `count` records, and a count that takes it some milliseconds.
import { gzipSync } from 'node:zlib';
import { openProfile } from 'warplens';
import { compiled, hostFile } from '../../tests/support/compiled.mjs';
import { computePackets, COMPUTE, MEMORY, traceOf } from '../../tests/support/compute-trace.mjs';
import { FILES, ncuReport, zstd } from '../../tests/support/formats.mjs';
import { databaseOf, EXPORT, launches } from '../../tests/support/nsys.mjs';
import { launch, trace } from '../../tests/support/pytorch.mjs';
import { dispatches, ROCPD } from '../../tests/support/rocpd.mjs';

const LAUNCHES_PER_KERNEL = 20;
const ZSTD_BLOCK_BYTES = 128 << 10;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** There are more kernels in a larger file, so that work for each kernel shows too. */
const kernelName = (index) => `scale_${Math.floor(index / LAUNCHES_PER_KERNEL)}`;

/** Repeats the part of a fixture that `record` matches. `vary` may change the ids in each copy. */
function repeated(fixture, record, { vary = (text) => text, separator = '' } = {}) {
  const copy = (text, index) =>
    vary(text.replace(/scale|mix|sum(?=,)|loop_add_fusion/g, kernelName(index)), index);
  return (count) =>
    String(FILES[fixture]).replace(record, (text) =>
      times(count, (index) => copy(text, index)).join(separator),
    );
}

const numbered = (id) => (text, index) => text.replace(id, index + 10);
const LAST_LINE = /.+\n$/;

export const pytorch = (count) =>
  trace(
    times(count, (index) => launch({ name: kernelName(index), ts: 10 + 50 * index, dur: 9 + (index % 7) })),
  );

function perfetto(count) {
  const kernel = (index) => ({
    name: `scale_${index % 50}`,
    ts: 1e6 + 20_000 * index,
    dur: 9000,
    counters: [90, 20],
  });
  return traceOf(computePackets(times(count, kernel), [COMPUTE, MEMORY]));
}

function storedInZstd(bytes) {
  const block = (index) => bytes.subarray(index * ZSTD_BLOCK_BYTES, (index + 1) * ZSTD_BLOCK_BYTES);
  return zstd(times(Math.ceil(bytes.length / ZSTD_BLOCK_BYTES), block));
}

async function savedReport(count) {
  const profile = await openProfile(pytorch(count));
  const report = profile.report({ format: 'json' });
  profile.free();
  return report;
}

const eachKernelNew = (text, index) => text.replace(/copy|_Z4gemmPf/g, `kernel_${index}`);

export const READERS = {
  PyTorch: [8000, pytorch],
  'PyTorch in gzip': [8000, (count) => gzipSync(pytorch(count))],
  'PyTorch in Zstandard': [8000, (count) => storedInZstd(pytorch(count))],
  'PyTorch in UTF-16': [3000, (count) => Buffer.from(`\ufeff${pytorch(count)}`, 'utf16le')],
  XLA: [8000, repeated('xla.json', /.+regs:16.+\n/)],
  Perfetto: [3000, perfetto],
  'ncu report': [3000, (count) => ncuReport(times(count, kernelName))],
  'ncu report of 1,000 metrics': [
    500,
    (count) => ncuReport(times(count, kernelName), { ids: times(1000, (id) => `made_up_${id}.sum`) }),
  ],
  'ncu source page': [500, repeated('ncu-source.csv', /[^]+/)],
  'ncu CSV': [500, repeated('ncu-details.csv', /(^"0".+\n)+/m, { vary: numbered(/(?<=^")0/gm) })],
  'ncu text': [500, repeated('ncu-details.txt', /^ {2}scale[^]+?(?=^ {2}\S)/m)],
  'nsys CSV': [8000, repeated('nsys-gpu-trace.csv', /^2000,.+\n/m)],
  'nsys SQLite': [8000, (count) => databaseOf(EXPORT + launches(count, 1000))],
  'rocprof CSV': [8000, repeated('rocprof-results.csv', LAST_LINE, { vary: numbered(/^0/) })],
  'rocprof JSON': [8000, repeated('rocprof-results.json', /.+"scale".+\n/)],
  'rocprof statistics': [
    1000,
    (count) =>
      `Name,Calls,TotalDurationNs,AverageNs\n${times(count, (index) => `k${index},2,50,25\n`).join('')}`,
  ],
  'rocprofv3 trace CSV': [
    8000,
    repeated('rocprofv3-kernel-trace.csv', LAST_LINE, { vary: numbered(/(?<=,1,)2/) }),
  ],
  'rocprofv3 counter CSV': [8000, repeated('rocprofv3-counters.csv', LAST_LINE, { vary: numbered(/^2/) })],
  'rocprofv3 JSON': [
    8000,
    repeated('rocprofv3-results.json', /\{\s+"start_timestamp[^]+?\}\}\s+\}/, {
      vary: numbered(/(?<="dispatch_id": )2/),
      separator: ',',
    }),
  ],
  rocpd: [8000, (count) => databaseOf(ROCPD + dispatches(count))],
  RCP: [3000, repeated('rcp.occupancy', LAST_LINE)],
  'unitrace JSON': [8000, repeated('unitrace.json', /\{.+"gpu_op".+?\}/, { separator: ',' })],
  'unitrace text': [3000, repeated('unitrace.txt', LAST_LINE, { vary: numbered(/(?<=",)1/) })],
  'ptxas log': [1000, repeated('ptxas.txt', /(.+\n){4}$/, { vary: eachKernelNew })],
  'Clang remarks': [1000, repeated('remarks.txt', /[^]+/, { vary: eachKernelNew })],
  'compiled library': [500, (count) => hostFile(...Array(count).fill(compiled('worse-zstd.fatbin')))],
  'saved report': [3000, savedReport],
};
