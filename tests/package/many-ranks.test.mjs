import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { comparisonReport, openProfile } from 'warplens';
import { scratch, warplens } from '../support/command.mjs';
import { FIXTURES } from '../support/fixtures.mjs';
import { delaysOf, jobOf } from '../support/job.mjs';
import { stepsOf } from '../support/training.mjs';

const reportOf = async (source) => Buffer.from((await openProfile(source)).report({ format: 'json' }));
const reportsOf = (traces) => Promise.all(traces.map(reportOf));

/** A merged report numbers its GPUs in its own way, so they are known by their rank here. */
function answersOf(profile) {
  const answers = {
    ranks: profile.ranks(),
    collectives: profile.collectives(),
    shapes: profile
      .shapes()
      .map(({ operator, calls, totalDurationNs }) => [operator, calls, totalDurationNs]),
    functions: profile.breakdown('function'),
    idle: profile.idle().map(({ cause, totalNs, gapCount }) => [cause, totalNs, gapCount]),
    findings: profile.findings().map(({ title, place, stake }) => [title, place, stake]),
  };
  return JSON.parse(
    JSON.stringify(answers, (key, value) => (/^(stragglerD|d)evice$/.test(key) ? undefined : value)),
  );
}

describe('the reports of a job’s ranks', () => {
  // Few different delays, so that ranks often tie.
  const jobs = fc.array(fc.constantFrom(0, 500, 3000), { minLength: 3, maxLength: 6 }).chain((delays) =>
    fc.record({
      delays: fc.constant(delays),
      order: fc.shuffledSubarray([...delays.keys()], { minLength: delays.length }),
      cut: fc.integer({ min: 1, max: delays.length - 1 }),
    }),
  );

  test('merge in any order, at once or in stages, to the answers of their traces', async () => {
    const property = fc.asyncProperty(jobs, async ({ delays, order, cut }) => {
      const traces = jobOf(delays);
      const reports = await reportsOf(traces);
      const shuffled = order.map((rank) => reports[rank]);
      expect(String(await reportOf(shuffled))).toBe(String(await reportOf(reports)));

      const inStages = await reportsOf([shuffled.slice(0, cut), shuffled.slice(cut)]);
      const whole = answersOf(await openProfile(traces));
      expect(answersOf(await openProfile(shuffled))).toEqual(whole);
      expect(answersOf(await openProfile(inStages))).toEqual(whole);
      expect(delays[whole.ranks.straggler] ?? delays[0]).toBe(Math.max(...delays));
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('tell what the straggler was doing, and what that is worth where compute overlaps', async () => {
    const traces = [0, 1].map((rank) => FIXTURES[`made-up-training-rank${rank}.pt.trace.json.gz`]);
    const merged = answersOf(await openProfile(await reportsOf(traces)));
    expect(merged).toEqual(answersOf(await openProfile(traces)));
    expect(merged.ranks.sentence).toMatch(/arrives last.*From the first of them to the last/);
  });

  test('warn of a file from another job, of a missing rank, and of a report that lacks detail', async () => {
    const named = (files) => files.map((data, rank) => ({ name: `r${rank}`, data }));
    const warningsOf = async (files) =>
      (await openProfile(named(files)))
        .summary()
        .warnings.map(({ message }) => message)
        .join(' ');
    const [traces, other] = [jobOf([0, 0, 0, 0]), jobOf([0, 0])];
    const reports = await reportsOf(traces);
    expect(await warningsOf(reports)).toBe('');
    expect(await warningsOf(reports.with(1, await reportOf(other[1])))).toContain(
      '2 ranks in r1; 4 ranks in r0, r2 and r3',
    );
    expect(await warningsOf(reports.slice(0, 3))).toBe('Rank 3 is missing.');
    const top = (await openProfile(traces[2])).report({ format: 'json', kernels: { limit: 1 } });
    expect(await warningsOf(reports.with(2, Buffer.from(top)))).toMatch(
      /r2: A report that was saved with a filter.*all ranks/,
    );
  });

  test('do not take a rank that is cut off for the straggler', async () => {
    const rankOf = (rank) => {
      const step = (program) => {
        [900, 100].forEach((us) => program.allReduce(us));
        program.synchronize();
      };
      return JSON.parse(stepsOf(step, { count: 4, header: { distributedInfo: { rank, world_size: 2 } } }));
    };
    const [whole, { traceEvents, ...header }] = [rankOf(0), rankOf(1)];
    // A cut takes kernels from anywhere in a step.
    const lost = traceEvents.findLast(({ cat, dur }) => cat === 'kernel' && dur === 900);
    const cut = JSON.stringify({ ...header, traceEvents: traceEvents.filter((it) => it !== lost) }).slice(
      0,
      -1,
    );
    const traces = [JSON.stringify(whole), cut].map((text) => Buffer.from(text));
    for (const files of [traces, await reportsOf(traces)]) {
      const profile = await openProfile(files);
      expect(profile.ranks()).toMatchObject({ straggler: null, matchedCollectives: 5 });
      expect(
        profile
          .findings()
          .map(({ title }) => title)
          .join(),
      ).not.toContain('lags');
    }
  });

  test('name the rank that two of them hold', async () => {
    const [zero, one] = await reportsOf(jobOf([0, 0]));
    const files = Object.entries({ a: zero, b: one, c: one }).map(([name, data]) => ({ name, data }));
    await expect(openProfile(files)).rejects.toThrow('b and c both hold rank 1');
  });

  test('are refused as damaged if an arrival points nowhere', async () => {
    const edited = String(await reportOf(jobOf([0, 0])[0])).replace(
      '"arrivals":[{"gpu":0',
      '"arrivals":[{"gpu":9',
    );
    await expect(openProfile(Buffer.from(edited))).rejects.toThrow(/This report is damaged/);
  });
});

describe('a job of many ranks', () => {
  function folderOf(traces) {
    const files = scratch();
    onTestFinished(files.remove);
    traces.forEach((trace, rank) => files.write(`rank-${rank}.json`, trace));
    return files;
  }
  const FORTY = jobOf(delaysOf(40, { 3: 1000, 21: 3000, 10: 2000 }));

  test('is summarised by the command, with the spread and the outliers in numeric order', () => {
    const { folder } = folderOf(FORTY);
    const { summary, answers } = JSON.parse(warplens('report', folder, '--json').stdout);
    expect(summary).toMatchObject({
      format: 'kineto',
      sourceFormat: 'kineto',
      launchCount: 40 * 8,
      warnings: [],
    });
    expect(summary.devices.map(({ rank }) => rank)).toEqual([...FORTY.keys()]);
    expect(answers.ranks.straggler).toBe(21);
    expect(answers.ranks.spread.find(({ figure }) => figure === 'communication')).toMatchObject({
      lowestNs: 200_000,
      medianNs: 3_200_000,
      outliers: [{ rank: 3, ns: 2_200_000 }, { rank: 10 }, { rank: 21 }],
    });
    expect(answers.ranks.spread.at(-1)).toMatchObject({
      figure: 'idle',
      medianNs: 20_000,
      highestNs: 3_020_000,
    });
    const text = warplens('report', folder).stdout;
    expect(text).toMatch(/Communication +rank 3 \(2.20 ms\), rank 10 \(1.20 ms\) and rank 21 \(200 µs\)\n/);
    expect(text.match(/^ +Rank .*: compute/gm)).toEqual([expect.stringMatching(/Rank 21, GPU 0 \(lags\)/)]);
    expect(text.split('Who waits for whom')[1]).toMatch(/Rank 21, GPU 0\n/);
  });

  test('is read whole for a launch that is named by its index', () => {
    const { folder } = folderOf(FORTY);
    expect(warplens('report', folder, '--launch', '300').stdout).toMatch(/^Launch #300: /);
    expect(warplens('compare', folder, '--kernel', '0', '--kernel', '300').stdout).toContain('(launch 300)');
  });

  test('names a rank that cannot be read', () => {
    const { stdout } = warplens('report', folderOf(FORTY.with(17, 'Killed')).folder);
    expect(stdout).toMatch(/Skipped 1 file.*rank-17\.json/s);
    expect(stdout).toMatch(/Rank\s+17\s+is\s+missing/);
  });

  test('is read whole if a rank has two traces', () => {
    const { stdout } = warplens('report', folderOf([...FORTY, FORTY[0]]).folder, '--json');
    expect(JSON.parse(stdout).summary).toMatchObject({ format: 'kineto', launchCount: 40 * 8 });
  });

  test('has its GPUs in numeric order, however the files were named', async () => {
    const profile = await openProfile(jobOf(delaysOf(12, {})).reverse());
    expect(profile.overview().gpus.map(({ label }) => label)).toEqual(
      Array.from({ length: 12 }, (_, rank) => `Rank ${rank}, GPU 0`),
    );
  });

  test('of 1,024 has Markdown that GitHub takes, also if every trace is cut off', async () => {
    const traces = jobOf(delaysOf(1024, { 700: 3000 }), { steps: 3 });
    const files = traces.map((trace, rank) => ({
      name: `rank-${rank}.json`,
      data: trace.slice(0, -3 - (rank % 50)),
    }));
    const profile = await openProfile(files);
    expect(profile.summary().warnings[0].message).toMatch(/^rank-0.json, .* rank-63.json and [\d,]+ more: /);
    const markdown = profile.report({ format: 'markdown' });
    expect(markdown).toContain('Rank 700, GPU 0 lags');
    expect(markdown.length).toBeLessThan(65_536);
  });

  test('has a short comparison in Markdown, also if each rank has a warning of its own', async () => {
    const withoutKernels = (count) =>
      JSON.stringify({ traceEvents: Array(count).fill({ ph: 'i', name: 'a', ts: 1 }) });
    const profile = await openProfile(
      [FORTY[0], ...FORTY.map((_, index) => withoutKernels(index + 1))].map((data, rank) => ({
        name: `rank-${rank}.json`,
        data: Buffer.from(data),
      })),
    );
    const count = (format) => comparisonReport(profile, profile, { format }).match(/Warning:/g).length;
    expect(count('text')).toBeGreaterThanOrEqual(40);
    expect(count('markdown')).toBe(20);
    expect(comparisonReport(profile, profile, { format: 'markdown' })).toMatch(/and \d+ more warnings/);
  });
});
