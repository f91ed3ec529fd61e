// Archives, databases on disk, files that we only recognise, and callers' mistakes.
import { spawnSync } from 'node:child_process';
import { chmodSync, createReadStream, mkdirSync, openAsBlob, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { afterAll, describe, expect, test } from 'vitest';
import { comparisonReport, openProfile, openRows } from 'warplens';
import { streamedZip, tar } from '../support/archives.mjs';
import { CLI, scratch } from '../support/command.mjs';
import { FILES, TWO_RANKS } from '../support/formats.mjs';
import { databaseOf, EXPORT, launches } from '../support/nsys.mjs';

const files = scratch();
afterAll(files.remove);
const summaryOf = async (source) => (await openProfile(source)).summary();

describe.each([
  ['tar', tar],
  ['zip', zipSync],
  ['streamed zip', streamedZip],
])('a %s', (_, pack) => {
  test('is read like its folder, without what macOS adds', async () => {
    const members = {
      [`run/${'long-'.repeat(30)}1.json.gz`]: gzipSync(TWO_RANKS['run/1.json']),
      'run/0.json': TWO_RANKS['run/0.json'],
      '__MACOSX/run/._0.json': Buffer.alloc(9),
    };
    expect(await summaryOf(gzipSync(pack(members)))).toEqual(await summaryOf(Object.values(TWO_RANKS)));
  });

  test('may hold several databases', async () => {
    const members = {
      'a.sqlite': databaseOf(EXPORT + launches(2, 100)),
      'b.sqlite': databaseOf(EXPORT + launches(3, 900)),
    };
    expect((await summaryOf(pack(members))).launchCount).toBe(5);
  });

  test('names the member that is no profile', async () => {
    const source = { name: 'x', data: pack({ 'notes.txt': Buffer.from('hello') }) };
    await expect(openProfile(source)).rejects.toThrow('x/notes.txt: This is plain text');
  });

  test('stops at the limit on layers', async () => {
    const nested = [1, 2, 3, 4, 5].reduce((inner) => pack({ inner }), FILES['pytorch.json']);
    await expect(openProfile(nested)).rejects.toMatchObject({ code: 'too-large' });
  });
});

describe('a database', () => {
  const bytes = databaseOf(EXPORT + launches(60_000, 100));

  test('is the same from memory, a Blob, a file and a stream, also when they are opened at once', async () => {
    const path = files.write('run.sqlite', bytes);
    const sources = [
      bytes,
      new Blob([bytes]),
      await openAsBlob(path),
      createReadStream(path),
      new Blob([bytes]).stream(),
    ];
    for (const summary of await Promise.all(sources.map(summaryOf)))
      expect([summary.launchCount, summary.totalDurationNs]).toEqual([60_000, 180_000]);
  });

  test('on disk is not read as a whole', async () => {
    const stream = createReadStream(files.write('run.sqlite', bytes));
    await openProfile(stream);
    expect(stream.bytesRead).toBeLessThan(bytes.length / 4);
  });

  test('opens in write-ahead mode', async () => {
    const logged = databaseOf(EXPORT + launches(3, 100)).fill(2, 18, 20);
    expect((await summaryOf(logged)).launchCount).toBe(3);
  });

  test('that lacks columns leaves them unknown', async () => {
    const dropped = ['globalPid', 'registersPerThread', 'demangledName'].map(
      (name) => `ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP ${name};`,
    );
    const profile = await openProfile(databaseOf(EXPORT + launches(1, 100) + dropped.join('')));
    expect(profile.launch(0)).toMatchObject({ name: 'scale', durationNs: 3, registersPerThread: null });
  });
});

test.each([
  ['  Name    Self CPU %      Self CPU\n', 'export_chrome_trace'],
  ['[{"count": 1}, {"name": "conv", "timeMs": 1, "averageMs": 1}]', 'trtexec --loadEngine'],
  [
    '[{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "/device:GPU:0/stream:all Compute"}}]',
    'TensorFlow 1',
  ],
  [
    '[{"cat": "Session", "ph": "X", "name": "session_initialization"}]',
    'ONNX Runtime profile has no GPU kernels',
  ],
  [Buffer.from('fd377a585a0000', 'hex'), 'xz -d FILE'],
  ['BZh91AY', 'bzip2 -d FILE'],
  [databaseOf('CREATE TABLE OPS (Name)'), 'results.json'],
  [databaseOf('CREATE TABLE compute_dispatch (id)'), "workload's folder"],
])('a file that we do not read is refused with what helps (%#)', async (bytes, advice) => {
  await expect(openProfile(Buffer.from(bytes))).rejects.toMatchObject({
    code: 'not-a-profile',
    message: expect.stringContaining(advice),
  });
});

test('our own comparison is recognised, and PyTorch is advised only where it may be the source', async () => {
  const profile = await openProfile(FILES['pytorch.json']);
  const comparison = comparisonReport(profile, profile, { format: 'json' });
  await expect(openProfile(Buffer.from(comparison))).rejects.toThrow('a comparison that warplens wrote');
  await expect(openProfile(Buffer.from('{"a": 1}'))).rejects.toThrow('torch.profiler');
  expect(await openProfile(Buffer.from('%PDF')).catch(String)).not.toContain('torch.profiler');
});

test('a stream that fails before its turn rejects', async () => {
  async function* slow() {
    await new Promise((resume) => setTimeout(resume, 50));
    yield FILES['pytorch.json'];
  }
  await expect(openProfile([slow(), createReadStream(join(files.folder, 'missing'))])).rejects.toThrow(
    'ENOENT',
  );
});

test.each([null, { signal: {} }, { signal: 'abort' }, { onProgress: 1 }])(
  'the options %j give a coded error',
  async (options) => {
    const [bytes, invalid] = [FILES['pytorch.json'], { code: 'invalid-input' }];
    await expect(openProfile(bytes, options)).rejects.toMatchObject(invalid);
    await expect(openRows({ launches: [] }).attach(bytes, options)).rejects.toMatchObject(invalid);
  },
);

describe.skipIf(process.platform === 'win32')('the command, given an .nsys-rep', () => {
  const [programs, temporary] = ['programs', 'temporary'].map((name) => join(files.folder, name));
  [programs, temporary].forEach((folder) => mkdirSync(folder));
  const report = files.write('report.nsys-rep', 'NVIDIA Tegra Profiler Report 2025@1\0\0');
  const exported = files.write('exported.db', databaseOf(EXPORT + launches(3, 100)));

  /** `script` stands in for nsys. */
  function run(script) {
    if (script) chmodSync(files.write('programs/nsys', `#!/bin/sh\n${script}\n`), 0o755);
    const PATH = script ? [programs, process.env.PATH].join(delimiter) : '';
    const result = spawnSync(process.execPath, [CLI, 'report', report], {
      encoding: 'utf8',
      env: { PATH, TMPDIR: temporary },
    });
    expect(readdirSync(temporary)).toEqual([]);
    return result;
  }

  test('exports it, says so, and leaves nothing behind', () => {
    const { status, stdout, stderr } = run(
      `[ "$1 $2 $3 $4 $6" = "export --type sqlite --output ${report}" ] && cp "${exported}" "$5"`,
    );
    expect([status, stdout, stderr]).toEqual([
      0,
      expect.stringContaining('3 launches'),
      expect.stringContaining('Exporting'),
    ]);
  });

  test('passes on why the export failed', () => {
    expect(run('echo "Report is too new" >&2; exit 1')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('too new'),
    });
  });

  test('says how to convert it where there is no nsys', () => {
    expect(run()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('nsys export --type sqlite FILE'),
    });
  });
});
