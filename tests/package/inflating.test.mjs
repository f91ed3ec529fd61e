// A large gzip file is inflated by Node's zlib on another thread, and a stream of it by the thread that reads it.
import { once } from 'node:events';
import { createReadStream, renameSync } from 'node:fs';
import { Readable } from 'node:stream';
import { Gunzip, gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openProfile } from 'warplens';
import { scratch } from '../support/command.mjs';
import { gzipOf, LARGE_GZIP_PIECES as PIECES } from '../support/large-gzip.mjs';

const WHOLE = gzipOf();
/** With the empty one at the end. */
const stepsOf = (bytes) => Math.ceil(bytes.length / (256 << 10)) + 1;

const files = scratch();
afterAll(files.remove);

const { write } = Gunzip.prototype;
let encoding, writing;
beforeEach(() => {
  [encoding, writing] = [vi.spyOn(JSON, 'stringify'), vi.spyOn(Gunzip.prototype, 'write')];
});
afterEach(() => vi.restoreAllMocks());

const requests = (name) => encoding.mock.calls.filter(([request]) => request?.reading?.[name]).length;
const helpers = () => [...new Set(writing.mock.contexts)];

/** The report or the error. */
function read(source, options) {
  [encoding, writing].forEach((spy) => spy.mockClear());
  return openProfile(source, options).then(
    (profile) => profile.report({ format: 'json' }),
    ({ code, message }) => `${code}: ${message}`,
  );
}

async function readAlone(bytes) {
  const result = await read(Readable.from([bytes]));
  expect(helpers()).toEqual([]);
  return result;
}

/** Calls `act` with the step's number and the helper, before the helper is given each step. */
function beforeEachStep(act) {
  let step = 0;
  writing.mockImplementation(function (...given) {
    act(step++, this);
    return write.apply(this, given);
  });
}

const withByteChanged = (at) => WHOLE.with(at, WHOLE.at(at) ^ 0xff);

/** Two steps of the trace, then this many MiB of events at a ratio of a thousand, and then the rest. */
function withDenseEvents(mib) {
  const dense = Array(mib / 10).fill(gzipSync(`{"ph":"M","name":"${'x'.repeat(10 << 20)}"},`));
  return Buffer.concat([gzipOf(PIECES.slice(0, 101)), ...dense, gzipOf(PIECES.slice(101))]);
}

test('bytes, a Blob and a file are inflated by a helper, which then ends', async () => {
  const alone = await readAlone(WHOLE);
  expect(alone).toContain('"k6"');
  for (const source of [WHOLE, new Blob([WHOLE]), createReadStream(files.write('a.json.gz', WHOLE))]) {
    expect(await read(source)).toBe(alone);
    expect(requests('joinInflated')).toBeGreaterThanOrEqual(stepsOf(WHOLE));
    expect(requests('feed')).toBeLessThanOrEqual(4);
    expect(helpers().map(({ destroyed }) => destroyed)).toEqual([true]);
  }
});

test.each([
  ['has many members', Buffer.concat(PIECES.map((piece) => gzipOf([piece]))), '"k6"', true],
  ['is cut off', WHOLE.subarray(0, 9 << 20), 'is cut off', true],
  ['lacks its checksum', WHOLE.subarray(0, -8), 'fails its checksum', true],
  ['fails its checksum', withByteChanged(-6), 'fails its checksum', false],
  ['is damaged in the middle', withByteChanged(5 << 20), 'gzip data is damaged', false],
  ['has zeros after it', Buffer.concat([WHOLE, Buffer.alloc(9)]), 'fails its checksum', false],
  ['has text after it', Buffer.concat([WHOLE, Buffer.from('text')]), 'fails its checksum', false],
  ['has zeros between members', Buffer.concat([WHOLE, Buffer.alloc(9), WHOLE]), 'fails its checksum', false],
])('a file that %s gives the same as on one thread', async (_, bytes, sign, isHelpedToTheEnd) => {
  const alone = await readAlone(bytes);
  expect(alone).toMatch(sign);
  expect(await read(bytes)).toBe(alone);
  expect(requests('joinInflated')).toBeGreaterThan(15);
  expect(requests('feed') === 1).toBe(isHelpedToTheEnd);
});

// The first would be refused if the helper's steps earned no credit, and the second read if they earned it twice.
test.each([
  [430, '"k6"'],
  [690, /^too-large: .*unpacked/],
])('the limit on unpacking holds as on one thread, with %i MiB of dense events', async (mib, sign) => {
  const bytes = withDenseEvents(mib);
  const alone = await readAlone(bytes);
  expect(alone).toMatch(sign);
  expect(await read(bytes)).toBe(alone);
  // The helper refuses to hold a dense step.
  expect(requests('joinInflated')).toBe(2);
});

test('the helper is only ever a few steps ahead', async () => {
  const leads = [];
  beforeEachStep((step) => leads.push(step + 1 - requests('joinInflated')));
  await read(WHOLE);
  expect([leads.length, Math.max(...leads)]).toEqual([stepsOf(WHOLE), 4]);
});

test.each([
  ['cannot start', 0, () => expect.unreachable()],
  ['is ended halfway', 20, (helper) => helper.destroy()],
  ['fails halfway', 20, (helper) => helper.destroy(new Error('Made-up failure'))],
])('a helper that %s leaves the rest to the reading thread', async (_, lastStep, fail) => {
  const [alone, loaded] = [await readAlone(WHOLE), []];
  beforeEachStep((step, helper) => step === lastStep && fail(helper));
  // With this clock, progress is reported after every step.
  let time = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (time += 1000));
  expect(await read(WHOLE, { onProgress: ({ loadedBytes }) => loaded.push(loadedBytes) })).toBe(alone);
  expect(requests('joinInflated')).toBeGreaterThanOrEqual(lastStep - 4);
  expect(requests('feed')).toBe(stepsOf(WHOLE) - 1);
  expect([loaded, loaded.at(-1)]).toEqual([loaded.toSorted((a, b) => a - b), WHOLE.length]);
});

test('an abort ends the helper', async () => {
  const aborting = new AbortController();
  beforeEachStep((step) => step === 10 && aborting.abort());
  await expect(openProfile(WHOLE, { signal: aborting.signal })).rejects.toThrow(/abort/);
  await expect.poll(() => helpers()[0].destroyed).toBe(true);
  expect(writing.mock.calls.length).toBeLessThan(15);
});

test('a small file gets no helper', async () => {
  const profile = await openProfile(gzipOf(PIECES.slice(0, 151)));
  expect([profile.summary().launchCount, helpers()]).toEqual([150, []]);
});

test('a stream is read to its end, although another file has taken its path', async () => {
  const stream = createReadStream(files.write('replaced.json.gz', WHOLE));
  await once(stream, 'ready');
  renameSync(files.write('other.json.gz', WHOLE.subarray(0, -100_000)), stream.path);
  expect(await read(stream)).toBe(await readAlone(WHOLE));
});
