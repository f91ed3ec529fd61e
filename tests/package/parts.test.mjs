// A large plain trace is read on several threads, and a stream of it on one.
import { createReadStream, renameSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { openProfile } from 'warplens';
import { scratch } from '../support/command.mjs';
import { LONG_TRACE_LAUNCHES, longTrace } from '../support/long-trace.mjs';

const files = scratch();
afterAll(files.remove);

let helpers, exits;
function watch(worker) {
  helpers.push(worker);
  exits.push(new Promise((resolve) => worker.on('exit', resolve)));
}
beforeEach(() => {
  [helpers, exits] = [[], []];
  process.on('worker', watch);
});
afterEach(() => process.off('worker', watch));

/** Reads slowly until a helper is sent a part, which gives its thread many seconds to start. */
async function openWithHelpers(source, insteadOfSending) {
  const { postMessage } = MessagePort.prototype;
  let [time, hasSent] = [0, false];
  // With this clock, progress is reported after every slice of the file.
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (time += 1000));
  const sending = vi
    .spyOn(MessagePort.prototype, 'postMessage')
    .mockImplementation(function (message, transfer) {
      const isPart = Boolean(message?.end);
      hasSent ||= isPart;
      if (isPart && insteadOfSending) insteadOfSending();
      else postMessage.call(this, message, transfer);
    });
  const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  try {
    const profile = await openProfile(source, { onProgress: () => hasSent || pause() });
    expect(hasSent).toBe(true);
    return profile;
  } finally {
    [clock, sending].forEach((spy) => spy.mockRestore());
  }
}

describe.runIf(availableParallelism() > 1)('with a core to spare', () => {
  test.each([false, true])('the report is the same as on one thread (damaged: %s)', async (damaged) => {
    const bytes = longTrace({ damaged });
    const alone = await openProfile(Readable.from([bytes]));
    expect(alone.summary().launchCount).toBe(LONG_TRACE_LAUNCHES - (damaged ? 4 : 0));
    expect(exits).toEqual([]);
    for (const source of [bytes, createReadStream(files.write('long.json', bytes))]) {
      const encoding = vi.spyOn(JSON, 'stringify');
      const profile = await openWithHelpers(source);
      expect(encoding.mock.calls.some(([request]) => request?.reading?.joinPart)).toBe(true);
      encoding.mockRestore();
      expect(profile.report({ format: 'json' })).toBe(alone.report({ format: 'json' }));
      expect((await Promise.all(exits.splice(0))).length).toBeGreaterThan(0);
    }
  });

  test('a helper that dies leaves its parts to the reading thread', async () => {
    const profile = await openWithHelpers(longTrace(), () => helpers.forEach((helper) => helper.terminate()));
    await Promise.all(exits);
    expect([profile.summary().launchCount, helpers[0].threadId]).toEqual([LONG_TRACE_LAUNCHES, -1]);
  });

  test('a file that is replaced meanwhile is read as it was', async () => {
    const path = files.write('replaced.json', longTrace());
    process.once('worker', () => renameSync(files.write('other.json', '{}'), path));
    expect((await openProfile(createReadStream(path))).summary().launchCount).toBe(LONG_TRACE_LAUNCHES);
  });

  test('an abort ends the helpers', async () => {
    const aborting = new AbortController();
    process.once('worker', () => aborting.abort());
    await expect(openProfile(longTrace(), { signal: aborting.signal })).rejects.toThrow(/abort/);
    expect((await Promise.all(exits)).length).toBeGreaterThan(0);
  });
});
