// What holds for every format. Those of the calculator and the catalogues are in the Rust tests.
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openProfile, SectionRegistry } from 'warplens';
import { CUSTOM_SECTION, message, traceOf } from '../support/compute-trace.mjs';
import { FILES, ncuReport, zstd } from '../support/formats.mjs';
import { launch, trace } from '../support/pytorch.mjs';

fc.configureGlobal({ seed: 1, numRuns: 30 });

/** So much is held back to tell the format, and reaches the reader in one piece. */
const HEAD_BYTES = 64 << 10;

async function ask(source, question) {
  const profile = await openProfile(source);
  try {
    return await question(profile);
  } finally {
    profile.free();
  }
}

function contents(profile) {
  const summary = profile.summary();
  const launches = Array.from({ length: summary.recordCount }, (_, index) => profile.launch(index));
  return { summary, launches, kernels: profile.kernels() };
}

/** How a bad file may be refused. Any other error, such as a panic, must fail the test even if it comes every time. */
const REFUSALS = ['not-a-profile', 'malformed', 'too-large'];

async function outcome(source) {
  let profile;
  try {
    profile = await openProfile(source);
    return contents(profile);
  } catch (error) {
    if (profile || !REFUSALS.includes(error.code)) throw error;
    return { code: error.code, message: error.message };
  } finally {
    profile?.free();
  }
}

test('an error that is no refusal is not taken for an outcome', async () => {
  const crash = Object.assign(new Error('A panic'), { code: 'crashed' });
  const source = new ReadableStream({ pull: (stream) => stream.error(crash) });
  await expect(outcome(source)).rejects.toBe(crash);
});

/**
 * Moves a file's records past the head, with bytes that its reader passes over. In text they go after the first line
 * by which the format is clear. A file that has no place for them stays as it is.
 */
async function padded(name) {
  const bytes = FILES[name];
  if (name.endsWith('.ncu-rep')) return ncuReport(['scale', 'copy'], { moduleBytes: HEAD_BYTES });
  if (name.endsWith('.pftrace')) {
    return Buffer.concat([traceOf([{ 10: 1 }, message({ 900: Buffer.alloc(HEAD_BYTES) })]), bytes]);
  }
  const paddedAt = (at) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(`${' '.repeat(HEAD_BYTES)}\n`), bytes.subarray(at)]);
  if (name === 'pytorch.json') return paddedAt(1);
  const { kernels } = await outcome(bytes);
  for (let at = bytes.indexOf('\n') + 1; at > 0 && at < bytes.length; at = bytes.indexOf('\n', at) + 1) {
    const isRecognised = (await outcome(bytes.subarray(0, at))).code !== 'not-a-profile';
    if (isRecognised && isDeepStrictEqual((await outcome(paddedAt(at))).kernels, kernels))
      return paddedAt(at);
  }
  return bytes;
}

async function* inChunks(bytes, sizes, from) {
  yield bytes.subarray(0, from);
  for (let at = from, turn = 0; at < bytes.length; turn++) {
    yield bytes.subarray(at, (at += sizes[turn % sizes.length]));
  }
}

const chunkSizes = fc.array(fc.integer({ min: 1, max: 150 }), { minLength: 1, maxLength: 4 });
const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });

function expectAnyChunking(whole, from) {
  const property = fc.asyncProperty(chunkSizes, damage, async (sizes, edits) => {
    const bytes = Buffer.from(whole);
    for (const [at, byte] of edits) bytes[from + (at % (bytes.length - from))] = byte;
    expect(await outcome(inChunks(bytes, sizes, from))).toEqual(await outcome(bytes));
  });
  return fc.assert(property, { examples: [[[1], []]] });
}

/** A cut may cost a launch what comes later in the file, such as its name or its counters, but never falsifies it. */
async function expectEveryCut(bytes) {
  const { launches: all } = await ask(bytes, contents);
  for (const length of new Set(fc.sample(fc.noBias(fc.nat(bytes.length - 1)), 300))) {
    const { code, summary, launches } = await outcome(bytes.subarray(0, length));
    if (!summary) {
      expect(['not-a-profile', 'malformed'], `cut at ${length}`).toContain(code);
      continue;
    }
    const isCutKnown = summary.warnings.some((warning) => warning.code === 'truncated');
    expect(launches.length, `cut at ${length}`).toBeLessThanOrEqual(all.length);
    // The warning says that the last value may have lost digits.
    for (const [index, part] of launches.slice(0, isCutKnown ? -1 : undefined).entries()) {
      for (const key of ['durationNs', 'grid', 'block', 'registersPerThread']) {
        if (part[key] !== null) expect(part[key], `${key}, cut at ${length}`).toEqual(all[index][key]);
      }
    }
  }
}

describe.each(Object.keys(FILES))('%s', (name) => {
  test('any chunking gives the same outcome, also with damage', async () => {
    const bytes = await padded(name);
    expect((await ask(bytes, contents)).kernels).toEqual((await ask(FILES[name], contents)).kernels);
    await expectAnyChunking(bytes, bytes.length > HEAD_BYTES ? HEAD_BYTES : 0);
  });

  test('a cut at any byte gives a prefix or a clear error', () => expectEveryCut(FILES[name]));
});

describe.each([
  ['gzip', (bytes) => gzipSync(bytes, { level: bytes.length > HEAD_BYTES ? 0 : 9 })],
  ['zstd', (bytes) => zstd([bytes.subarray(0, -900), bytes.subarray(-900)])],
  ['UTF-16', (bytes) => Buffer.from(`\ufeff${bytes}`, 'utf16le')],
])('%s', (_, wrap) => {
  test('any chunking gives the same outcome, also with damage', async () => {
    const bytes = wrap(await padded('pytorch.json'));
    return expectAnyChunking(bytes, bytes.length - 2000);
  });

  test('a cut at any byte gives a prefix or a clear error', () =>
    expectEveryCut(wrap(FILES['pytorch.json'])));
});

const kernels = fc.array(
  fc.record({
    name: fc.constantFrom('gemm', 'copy', 'scale'),
    ts: fc.integer({ min: 10, max: 9999 }),
    dur: fc.integer({ min: 1, max: 99 }),
    registers: fc.constantFrom(32, 96),
  }),
  { minLength: 1, maxLength: 6 },
);

test('ranks give the same totals in any order', () => {
  const totals = (files) =>
    ask(files, (profile) =>
      Object.fromEntries(profile.kernels().map((it) => [it.name, [it.launchCount, it.totalDurationNs]])),
    );
  return fc.assert(
    fc.asyncProperty(fc.array(kernels, { minLength: 2, maxLength: 4 }), async (ranks) => {
      const files = ranks.map((list, rank) => trace(list.map(launch), { distributedInfo: { rank } }));
      const inOrder = await totals(files);
      expect(Object.values(inOrder).reduce((sum, [count]) => sum + count, 0)).toBe(ranks.flat().length);
      expect(await totals(files.toReversed())).toEqual(inOrder);
    }),
  );
});

test('attaching the same profile again changes no launch', () =>
  fc.assert(
    fc.asyncProperty(kernels, (list) =>
      ask(trace(list.map((kernel) => launch({ ...kernel, grid: 90 }))), async (profile) => {
        await profile.attach(ncuReport([list[0].name], { ids: ['dram__bytes.sum'] }));
        const once = contents(profile).launches;
        expect(once[0].metrics).toHaveProperty(['dram__bytes.sum']);
        await profile.attach(ncuReport([list[0].name], { ids: ['dram__bytes.sum'] }));
        expect(contents(profile).launches).toEqual(once);
      }),
    ),
  ));

test("a registry's state reads back", () =>
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), fc.integer(), (title, quarters) => {
      const registry = SectionRegistry.builtin();
      registry.registerSection({ ...CUSTOM_SECTION, title, order: quarters / 4 });
      registry.registerWellKnownMetric(title, title);
      expect(SectionRegistry.restore(registry.state()).state()).toBe(registry.state());
    }),
  ));
