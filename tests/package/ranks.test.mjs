import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProfile } from 'warplens';
import { ROOT } from '../../scripts/process.mjs';
import { A100, launch, trace } from '../support/pytorch.mjs';
import { profileOf, repeated } from '../support/rows.mjs';

const rank = (rank) =>
  trace(
    [
      launch({ name: 'gemm', ts: 100, dur: 200 + 100 * rank }),
      launch({ name: 'copy', operator: 'aten::copy_', ts: 600, dur: 50 }),
    ],
    { deviceProperties: [A100], distributedInfo: { rank } },
  );
const ranks = (count) => openProfile(repeated(count, rank));
const json = (profile) => Buffer.from(profile.report({ format: 'json' }));
const rows = (profile, query) =>
  profile.kernels(query)[0].configurations.map((it) => [it.device, it.deviceCount, it.totalDurationNs]);
const perGpu = (profile) => profile.summary().devices.map((it) => [it.rank, it.totalDurationNs]);

describe('ranks on one model of GPU', () => {
  test('share their configurations, and keep their own figures', async () => {
    const profile = await ranks(2);
    expect(rows(profile, { poolGpus: true })).toEqual([[0, 2, 500_000]]);
    expect(rows(profile)).toEqual([
      [1, 1, 300_000],
      [0, 1, 200_000],
    ]);
    expect([0, 1, 2, 3].map((index) => profile.launch(index).device)).toEqual([0, 0, 1, 1]);
    expect(perGpu(profile)).toEqual([
      [0, 250_000],
      [1, 350_000],
    ]);
  });

  test('keep them in a report of either version', async () => {
    const profile = await ranks(2);
    const stored = readFileSync(join(ROOT, 'tests/fixtures/stored/version-1-two-ranks.json'));
    for (const again of [await openProfile(json(profile)), await openProfile(stored)]) {
      expect([rows(again), perGpu(again)]).toEqual([rows(profile), perGpu(profile)]);
      expect(again.kernels().map((kernel) => kernel.operators)).toEqual([['aten::mm'], ['aten::copy_']]);
    }
  });

  test('are pooled in the report of a large job, which still has the total of each', async () => {
    const profile = await ranks(40);
    const again = await openProfile(json(profile));
    expect(again.summary()).toMatchObject({ recordCount: 2, launchCount: 80 });
    expect([rows(again), perGpu(again)]).toEqual([rows(profile, { poolGpus: true }), perGpu(profile)]);
  });

  test('have reports that merge, in any order, to the figures of their traces', async () => {
    const [whole, reports] = [await ranks(3), []];
    for (const number of [2, 0, 1]) reports.push(json(await openProfile(rank(number))));
    const merged = await openProfile(reports);
    const timings = (each) => each.kernels().map((it) => ({ ...it, configurations: null }));
    expect(timings(merged)).toEqual(timings(whole));
    expect(perGpu(merged).sort()).toEqual(perGpu(whole));
    expect(merged.overview().operators).toEqual(whole.overview().operators);
    await expect(openProfile([reports[0], reports[0]])).rejects.toMatchObject({ code: 'mixed-runs' });
  });
});

describe('a saved report', () => {
  test('shows the mean throughput of all launches, and not that of the median one', async () => {
    const metric = 'sm__throughput.avg.pct_of_peak_sustained_elapsed';
    const measured = ([durationNs, pct]) => ({ durationNs, metrics: { [metric]: pct, other: 7 } });
    const profile = profileOf(
      [
        [1000, 1],
        [2000, 1],
        [7000, 91],
      ].map(measured),
    );
    const again = await openProfile(json(profile));
    expect(profile.report()).toContain(' 64% ');
    expect(again.report()).toBe(profile.report());
    expect(again.launch(0).metrics).toEqual(profile.launch(1).metrics);
  });

  test('is refused if it could not be opened again', () => {
    const profile = profileOf([0, 1, 2, 3, 4].map((id) => ({ name: `k${id}${'{'.repeat(250_000)}` })));
    expect(() => json(profile)).toThrow(
      expect.objectContaining({ code: 'too-large', message: expect.stringMatching(/opened again/) }),
    );
  });

  test.each([
    ['"kernel":0', '"kernel":9'],
    ['"gpus":[0,0]', '"gpus":[0]'],
    ['"digests":[{"launch":0', '"digests":[{"launch":9'],
  ])('in which %s was edited to %s is refused as damaged', async (from, to) => {
    const edited = String(json(await ranks(1))).replace(from, to);
    await expect(openProfile(Buffer.from(edited))).rejects.toThrow(/This report is damaged/);
  });
});
