// `node fuzz/run.mjs [--seconds N] [--seeds FOLDER] [GROUP…]` fuzzes each group of readers in turn.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { deflateSync, gunzipSync, gzipSync } from 'node:zlib';
import { ArchitectureCatalogue, openProfile } from 'warplens';
import { ROOT, run, runAsCommand } from '../scripts/process.mjs';
import { traceOf } from '../tests/support/compute-trace.mjs';
import { FILES, zstd } from '../tests/support/formats.mjs';

const PYTORCH = FILES['pytorch.json'];
const PERFETTO = FILES['compute.pftrace'];

/** `paths` picks a group's seeds among files, and `made` adds those that no file has. */
const GROUPS = {
  pytorch: { paths: /(kineto|damaged)\/|\.pt\.trace/, made: [PYTORCH] },
  'ncu-report': { paths: /\.ncu-rep$|cuprof-report$/, made: [FILES['report.ncu-rep']], maxBytes: 96 << 10 },
  'nvidia-text': { paths: /(ncu|nsys).*\.(csv|txt|log)$/ },
  'rocprof-csv': { paths: /rocprof.*\.(csv|txt)$/ },
  'other-json': { paths: /(rocprof|xla|unitrace).*\.json/ },
  logs: { paths: /\.occupancy$|(unitrace|ptxas|remarks).*\.txt$/ },
  perfetto: { paths: /\.pftrace$/, made: [PERFETTO, traceOf([{ 50: deflateSync(PERFETTO) }])] },
  wrappers: {
    paths: /\.(zst|ncu-repz)$|utf16/,
    made: [
      gzipSync(PYTORCH),
      zstd([PYTORCH]),
      gzipSync(gzipSync(PERFETTO)),
      Buffer.from(`\ufeff${PYTORCH}`, 'utf16le'),
    ],
  },
  reports: {
    paths: /trueno.*\.json$/,
    made: await Promise.all([savedReport(PYTORCH), savedReport(PERFETTO), packedRank(PYTORCH)]),
    maxBytes: 32 << 10,
  },
  database: { target: 'database', paths: /^$/, made: [0, 1, 2].map(randomAnswers), maxBytes: 4 << 10 },
  catalogue: { target: 'catalogue', paths: /\.yaml$/, made: [smallMessagePack()] },
  section: { target: 'section', paths: /section\/builtin\// },
};

async function savedReport(bytes) {
  const report = (await openProfile(bytes)).report({ format: 'json' });
  return Buffer.from(JSON.stringify(JSON.parse(report)));
}

async function packedRank(bytes) {
  const profile = await openProfile(bytes);
  return profile.constructor.handleOf(profile).pack();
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

function writeSeeds(corpus, { paths, made = [], maxBytes }, folders) {
  const files = folders
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => paths.test(path) && fs.statSync(path).isFile())
    .map((path) => (path.endsWith('.gz') ? gunzipSync(fs.readFileSync(path)) : fs.readFileSync(path)));
  fs.mkdirSync(corpus, { recursive: true });
  [...made, ...files].forEach((bytes, index) => {
    // Headers come first and kernels often last.
    const ends = () => Buffer.concat([bytes.subarray(0, maxBytes / 2), bytes.subarray(-maxBytes / 2)]);
    fs.writeFileSync(join(corpus, `seed-${index}`), bytes.length > maxBytes ? ends() : bytes);
  });
}

await runAsCommand(() => {
  const { values, positionals } = parseArgs({
    options: { seconds: { type: 'string', default: '300' }, seeds: { type: 'string', multiple: true } },
    allowPositionals: true,
  });
  const ours = ['tests/fixtures', 'examples', 'www/public/samples', 'src/section'];
  const folders = [...ours.map((folder) => join(ROOT, folder)), ...(values.seeds ?? [])];
  for (const name of positionals.length ? positionals : Object.keys(GROUPS)) {
    if (!GROUPS[name]) throw new Error(`The groups are ${Object.keys(GROUPS).join(', ')}.`);
    const group = { target: 'profile', maxBytes: 12 << 10, ...GROUPS[name] };
    const corpus = join(ROOT, 'fuzz/corpus', name);
    writeSeeds(corpus, group, folders);
    const limits = [`-max_total_time=${values.seconds}`, `-max_len=${group.maxBytes}`, '-timeout=10'];
    // The core has no unsafe code, so a sanitizer, which needs nightly Rust, would find little.
    run('cargo', ['fuzz', 'run', '--sanitizer=none', group.target, corpus, '--', ...limits]);
  }
});
