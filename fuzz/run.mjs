// `node fuzz/run.mjs [--seconds N] [--seeds FOLDER] [GROUP…]` fuzzes each group of readers in turn.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { constants, deflateSync, gunzipSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { ArchitectureCatalogue, openProfile } from 'warplens';
import { sourceReport } from '../scripts/make-source-sample.mjs';
import { ROOT, run, runAsCommand } from '../scripts/process.mjs';
import { streamedZip, tar } from '../tests/support/archives.mjs';
import { tritonVariant } from '../tests/support/compiled.mjs';
import { traceOf } from '../tests/support/compute-trace.mjs';
import { FILES, zstd } from '../tests/support/formats.mjs';

const PYTORCH = FILES['pytorch.json'];
const PERFETTO = FILES['compute.pftrace'];

/** The groups that are no format of their own. `paths` picks seeds among files, and `made` adds those that no file has. */
const GROUPS = {
  wrappers: {
    paths: /\.(zst|ncu-repz)$|utf16/,
    made: [
      gzipSync(PYTORCH),
      zstd([PYTORCH]),
      gzipSync(gzipSync(PERFETTO)),
      traceOf([{ 50: deflateSync(PERFETTO) }]),
      Buffer.from(`\ufeff${PYTORCH}`, 'utf16le'),
    ],
  },
  archives: {
    made: [tar, zipSync, streamedZip].map((pack) =>
      pack({
        [`${'long-'.repeat(21)}.csv`]: FILES['nsys-summary.csv'],
        'run/b.gz': gzipSync(FILES['nsys-gpu-trace.csv']),
      }),
    ),
  },
  // The format's own group cuts its seeds too short to hold a whole module.
  'ncu-modules': { made: [sourceReport()], maxBytes: 24 << 10 },
  'nvidia-binaries': {
    paths: /\.(cubin|fatbin)$/,
    made: [tar(Object.fromEntries(tritonVariant('A', 4, 0).map(({ name, data }) => [name, data])))],
    maxBytes: 16 << 10,
  },
  'amd-binaries': { paths: /\.(hsaco|hipfb|o)$/, maxBytes: 32 << 10 },
  database: {
    target: 'database',
    made: Array.from({ length: 8 }, (_, reader) => randomAnswers(reader)),
    maxBytes: 4 << 10,
  },
  catalogue: { target: 'catalogue', paths: /\.yaml$/, made: [smallMessagePack()] },
  section: { target: 'section', paths: /section\/builtin\// },
};

/** A group for the format of each seed. Those that do not open alone, such as lists of GPUs, are the group `refused`. */
async function formatGroups(seeds) {
  const groups = {};
  for (const bytes of seeds) {
    // The group `database` covers what a reader does with SQLite's answers.
    if (bytes.subarray(0, 6).toString() === 'SQLite') continue;
    const profile = await openProfile(bytes).catch(() => null);
    const group = (groups[profile?.summary().format ?? 'refused'] ??= { made: [] });
    profile?.free();
    group.made.push(bytes);
    // A seed is cut to this size, so it leaves room for the smallest file of its format.
    group.maxBytes = Math.min(group.maxBytes ?? 96 << 10, Math.max(12 << 10, 2 * bytes.length));
  }
  return groups;
}

async function savedReport(bytes) {
  const report = (await openProfile(bytes)).report({ format: 'json' });
  return Buffer.from(JSON.stringify(JSON.parse(report)));
}

async function packedRank(bytes) {
  const profile = await openProfile(bytes);
  const { engine, handle } = profile.constructor.heldBy(profile);
  return engine.call('profiles', 'pack', { profile: handle });
}

function randomAnswers(reader) {
  return Buffer.concat([Buffer.of(reader), randomBytes(2 << 10)]);
}

function smallMessagePack() {
  const catalogue = new ArchitectureCatalogue();
  catalogue.addCapability('gfx90a', 'HasMFMA');
  catalogue.addInstruction('gfx90a', { name: 'v_add_f32' });
  return catalogue.toMessagePack();
}

const read = (path) =>
  path.endsWith('.gz')
    ? gunzipSync(fs.readFileSync(path), { finishFlush: constants.Z_SYNC_FLUSH })
    : fs.readFileSync(path);

function filesIn(folders) {
  return folders
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => fs.statSync(path).isFile());
}

function writeSeeds(corpus, { paths, made = [], maxBytes }, allPaths) {
  const files = allPaths.filter((path) => paths?.test(path)).map(read);
  fs.mkdirSync(corpus, { recursive: true });
  [...made, ...files].forEach((bytes, index) => {
    // Headers come first and kernels often last.
    const ends = () => Buffer.concat([bytes.subarray(0, maxBytes / 2), bytes.subarray(-maxBytes / 2)]);
    fs.writeFileSync(join(corpus, `seed-${index}`), bytes.length > maxBytes ? ends() : bytes);
  });
}

await runAsCommand(async () => {
  const { values, positionals } = parseArgs({
    options: { seconds: { type: 'string', default: '300' }, seeds: { type: 'string', multiple: true } },
    allowPositionals: true,
  });
  const ours = (...folders) => filesIn(folders.map((folder) => join(ROOT, folder)));
  const theirs = filesIn(values.seeds ?? []);
  const paths = [...ours('tests/fixtures', 'examples', 'src/section'), ...theirs];
  const stored = await Promise.all([savedReport(PYTORCH), savedReport(PERFETTO), packedRank(PYTORCH)]);
  const profiles = [...ours('tests/fixtures/stored', 'www/public/samples'), ...theirs].map(read);
  const groups = { ...(await formatGroups([...Object.values(FILES), ...stored, ...profiles])), ...GROUPS };
  for (const name of positionals.length ? positionals : Object.keys(groups)) {
    if (!groups[name]) throw new Error(`The groups are ${Object.keys(groups).join(', ')}.`);
    const group = { target: 'profile', maxBytes: 12 << 10, ...groups[name] };
    const corpus = join(ROOT, 'fuzz/corpus', name);
    writeSeeds(corpus, group, paths);
    const limits = [`-max_total_time=${values.seconds}`, `-max_len=${group.maxBytes}`, '-timeout=10'];
    // The core has no unsafe code, so a sanitizer, which needs nightly Rust, would find little.
    run('cargo', ['fuzz', 'run', '--sanitizer=none', group.target, corpus, '--', ...limits]);
  }
});
