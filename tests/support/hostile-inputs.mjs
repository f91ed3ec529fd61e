// Inputs made to exhaust memory or time. Run as a program, this tries the one that is named and prints the outcome.
import { fileURLToPath } from 'node:url';
import { deflateSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { loadCatalogue, openProfile, openRows, SectionRegistry } from 'warplens';
import { tar } from './archives.mjs';
import { computePackets, message, traceOf } from './compute-trace.mjs';
import { FILES, framed, ncuReport, uint32, zstd } from './formats.mjs';

const MIB = 1 << 20;
const LONG_NAME = 'k'.repeat((256 << 10) + 1);
const spaces = (count) => Buffer.alloc(count, ' ');
const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const header = (name) => `${String(FILES[name]).split('\n')[0]}\n`;

/** Only a refusal ends the reading. */
async function* endless(start, unit) {
  yield Buffer.from(start);
  const chunk = Buffer.alloc(unit.length * Math.ceil(MIB / unit.length), unit);
  for (;;) yield chunk;
}

const gzipBomb = (mib) => joined(gzipSync('['), ...Array(mib).fill(gzipSync(spaces(MIB))));
const zlibPackets = (count, bytes) => traceOf(Array(count).fill({ 50: deflateSync(bytes) }));
const padding = () => traceOf([message({ 900: Buffer.alloc(MIB) })]);
const manyIds = () => times(100_001, (index) => `m${index}`);

/** Each level names the one before it twice. */
function mangledBomb() {
  const reference = (level) => `S${level.toString(36).toUpperCase()}_`;
  return `_Z1f1AIiE${times(40, (level) => `S_I${reference(level).repeat(2)}E`).join('')}`;
}

const aliasBomb = () =>
  `a0: &a0 [x, x]\n${times(30, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`).join('')}`;

const EXPANSION = /^too-large: .*500 bytes unpacked for each byte/;
const RECORD = /^too-large: .*64 MiB in one record/;
const NAME = /^too-large: .*256 KiB in one name/;
const METRICS = /^too-large: .*100,000 different metrics/;
const V3_RECORD = '{"rocprofiler-sdk-tool": [{"agents": [';

const file = (expected, make) => ({ expected, attempt: () => openProfile(make()) });
const catalogue = (expected, make) => ({ expected, attempt: () => loadCatalogue(make()) });

/** For each format, a kernel's name in its file. */
const KERNEL_NAMES = {
  'ncu-details.csv': 'scale',
  'ncu-details.txt': 'tile',
  'nsys-gpu-trace.csv': 'scale',
  'ptxas.txt': 'copy',
  'pytorch.json': '"copy',
  'rcp.occupancy': 'mix',
  'remarks.txt': 'gemm',
  'rocprof-results.csv': 'scale',
  'rocprof-results.json': 'scale',
  'rocprofv3-kernel-trace.csv': 'scale',
  'rocprofv3-results.json': 'scale',
  'unitrace.json': 'mix',
  'unitrace.txt': 'mix',
  'xla.json': 'loop_add_fusion',
};

/** `expected` matches `code: message`. */
export const HOSTILE = {
  'a gzip bomb': file(EXPANSION, () => gzipBomb(20_000)),
  'a gzip bomb in gzip': file(EXPANSION, () => gzipSync(gzipBomb(20_000))),
  'a zstd bomb': file(EXPANSION, () =>
    zstd([Buffer.from('['), ...Array(MIB / 4).fill({ repeat: ' ', count: MIB / 8 })]),
  ),
  'a zip bomb': file(EXPANSION, () => zipSync({ 'a.json.gz': gzipBomb(20_000) })),
  'a bomb in the skipped files of a zip': file(EXPANSION, () =>
    zipSync({ '.hidden': new Uint8Array(300 * MIB) }),
  ),
  'a tar of endless files': file(/^too-large: .*100,000 files/, () =>
    endless('', tar({ '.hidden': Buffer.alloc(0) }).toString('latin1', 0, 512)),
  ),
  'a bomb in one Perfetto packet': file(RECORD, () => zlibPackets(1, spaces(65 * MIB))),
  'a bomb in nested Perfetto packets': file(EXPANSION, () => zlibPackets(999, zlibPackets(999, padding()))),
  'five layers of gzip': file(/^too-large: .*4 layers/, () =>
    times(5, () => gzipSync).reduce((bytes, wrap) => wrap(bytes), FILES['pytorch.json']),
  ),

  'a JSON report of 30 million values': file(/^malformed: .*missing field/, () =>
    Buffer.from(`{"recordCount":[${'0,'.repeat(30e6)}0]}`),
  ),
  'a JSON report of endless objects': file(/^too-large: .*objects in one JSON report/, () =>
    endless(Buffer.from('{"recordCount":['), '{},'),
  ),
  'an endless JSON report': {
    ...file(/^too-large: .*256 MiB in one JSON report/, () => endless(Buffer.from('{"recordCount":"'), 'x')),
    memoryMib: 640,
  },

  'a zstd window of 2 GiB': file(/^malformed: .*zstd/, () => zstd([FILES['pytorch.json']], 0xa8)),
  'a Perfetto packet that claims 2 GiB': file(RECORD, () =>
    endless(joined(traceOf([{ 10: 1 }]), [0x0a, 0xff, 0xff, 0xff, 0xff, 0x07]), 'x'),
  ),
  'a report header that claims 4 GiB': file(/^malformed: .*cut off/, () =>
    joined('NVR\0', uint32(2 ** 32 - 1), spaces(MIB)),
  ),
  'a report result that claims 4 GiB': file(/^too-large: .*Nsight Compute report/, () =>
    endless(joined(ncuReport([]), framed(message({ 2: 1, 5: 2 ** 40 })), uint32(2 ** 32 - 1)), 'x'),
  ),
  'a database that claims 16 TiB': file(/^malformed: .*cut off/, () =>
    joined('SQLite format 3\0', [16, 0], Buffer.alloc(10), uint32(2 ** 32 - 1), Buffer.alloc(99)),
  ),
  'MessagePack that claims 4 billion targets': catalogue(/^malformed: byte/, () =>
    joined([0xdf], uint32(2 ** 32 - 1), [0x91, 0xdb], uint32(2 ** 32 - 1)),
  ),

  'an endless line': file(RECORD, () => endless(header('nsys-gpu-trace.csv'), 'x')),
  'an endless quoted cell': file(RECORD, () => endless(`${header('nsys-gpu-trace.csv')}1,"`, 'some text\n')),
  'an endless cell with a quote on each line': file(/^too-large: .*256 lines with quotes/, () =>
    endless(`${header('nsys-gpu-trace.csv')}1,"`, 'a""b\n'),
  ),
  'an endless event': file(RECORD, () => endless('[{"name": "', 'x')),
  'an endless rocprofv3 record': file(RECORD, () => endless(`${V3_RECORD}{"name": "`, 'x')),
  'endless text above the data': file(/^not-a-profile: /, () => endless('', `${'x'.repeat(999)}\n`)),

  'deep nesting in an event': file(/^opened/, () =>
    Buffer.from(
      String(FILES['pytorch.json']).replace('"stream":7', `"a":${'{"a":['.repeat(MIB)}${']}'.repeat(MIB)}`),
    ),
  ),
  'endless nesting in rocprofv3 JSON': file(/^too-large: .*128 levels/, () => endless(V3_RECORD, '[')),
  'deep nesting in a Perfetto packet': file(/^opened/, () =>
    joined(FILES['compute.pftrace'], traceOf([...Array(8).fill({ 10: 1 }), Buffer.alloc(MIB, 0x0b)])),
  ),
  'members of the root that never close': file(/^not-a-profile: /, () =>
    Buffer.from(`{${'"deviceProperties":{'.repeat(200_000)}`),
  ),
  // rocRoller's files may have keys of any name and content, so there the reader follows them to the limit.
  'deep nesting in YAML': catalogue(/^too-large: /, () => `Architectures:\nNotes:\n${'- '.repeat(MIB)}`),
  'deep nesting in a section': {
    expected: /^invalid-input: /,
    attempt: () => SectionRegistry.restore('['.repeat(MIB)),
  },
  'a YAML alias bomb': catalogue(/^too-large: /, () => `Architectures:\n${aliasBomb()}`),
  'a catalogue of 33 MiB': catalogue(/^too-large: .*catalogue file/, () => spaces(33 * MIB)),

  ...Object.fromEntries(
    Object.entries(KERNEL_NAMES).map(([name, kernel]) => [
      `a long name in ${name}`,
      file(NAME, () => Buffer.from(String(FILES[name]).replaceAll(kernel, kernel + LONG_NAME))),
    ]),
  ),
  'a long name in a report': file(NAME, () => ncuReport([LONG_NAME])),
  'a long name in a Perfetto trace': file(NAME, () =>
    joined(traceOf([{ 10: 1 }]), traceOf(computePackets([{ name: LONG_NAME, ts: 1, dur: 1 }], []))),
  ),
  'a long name in rows': { expected: NAME, attempt: () => openRows({ launches: [{ name: LONG_NAME }] }) },
  'a long name of a metric': file(NAME, () => ncuReport(['k'], { ids: [LONG_NAME] })),
  'a name that demangles to terabytes': file(/^opened/, () => ncuReport([mangledBomb()])),

  'many metrics in a report': file(METRICS, () => ncuReport(['k'], { ids: manyIds() })),
  'many metrics in rocprofv3 CSV': file(METRICS, () =>
    Buffer.from(
      header('rocprofv3-counters.csv') +
        manyIds()
          .map((id) => `1,1,7,64,k,64,0,8,0,16,${id},1,5,9\n`)
          .join(''),
    ),
  ),
  'many metrics in rows': {
    expected: METRICS,
    attempt: () => openRows({ launches: manyIds().map((id) => ({ name: 'k', metrics: { [id]: 1 } })) }),
  },
  'many GPUs': file(/^too-large: .*4,096 GPUs/, () =>
    Buffer.from(
      header('rocprofv3-counters.csv') +
        times(5000, (gpu) => `1,${gpu},7,64,k,64,0,8,0,16,m,1,5,9\n`).join(''),
    ),
  ),
  'many GPUs in a device file': catalogue(/^too-large: .*4,096 GPUs/, () =>
    JSON.stringify({
      schemaVersion: 1,
      products: times(5000, (at) => ({ name: `X${at}`, arch: 'sm_90', units: 1 })),
    }),
  ),
  'endless launches': {
    ...file(/^too-large: .*10,000,000 launches/, () =>
      endless('[', '{"ph":"X","cat":"kernel","name":"k","ts":1,"dur":1},'),
    ),
    memoryMib: 3072,
  },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    await HOSTILE[process.argv[2]].attempt();
    console.log('opened');
  } catch (error) {
    console.log(`${error.code}: ${error.message}`);
  }
}
