// Every fixture, through its importer and into every report. A difference here is a change that users would see:
// read it, and if it is meant, accept it with `npx vitest run tests/package/snapshots --update`.
import { describe, expect, test } from 'vitest';
import { compare, comparisonReport, openProfile } from 'warplens';
import { FIXTURES } from '../support/fixtures.mjs';

const LAUNCHES_SHOWN = 12;

const open = (name) => openProfile({ name, data: FIXTURES[name] });
const isEmpty = (value) => value === null || (typeof value === 'object' && Object.keys(value).length === 0);

/** One `key: value` line for each field that is known. */
const fields = (object) =>
  Object.entries(object)
    .filter(([, value]) => !isEmpty(value))
    .map(([key, value]) => `  ${key}: ${JSON.stringify(value, (_, part) => part ?? undefined)}\n`)
    .join('');

const sectionRows = (sections) =>
  sections
    .flatMap(({ title, tables }) => [title, ...tables.flatMap((table) => table.rows.map(sectionRow))])
    .join('\n');
const sectionRow = ({ label, text, unit, note }) =>
  `  ${[label, text, unit, note].filter(Boolean).join(' | ')}`;

const document = (parts) => parts.map(([title, text]) => `## ${title}\n${text.trimEnd()}\n`).join('\n');
const withoutStyle = (html) => html.replace(/<style>.*<\/style>\n/s, '');

describe.each(Object.keys(FIXTURES))('%s', (name) => {
  test('is read as before', async () => {
    const profile = await open(name);
    const summary = profile.summary();
    const shown = Array.from({ length: Math.min(summary.recordCount, LAUNCHES_SHOWN) }, (_, index) => index);
    const dump = document([
      ['Summary', fields(summary)],
      ...profile
        .kernels()
        .map(({ configurations, ...kernel }) => [
          `Kernel ${kernel.id}`,
          [kernel, ...configurations].map(fields).join('  --\n'),
        ]),
      ...shown.map((index) => [`Launch ${index}`, fields(profile.launch(index))]),
      ...shown
        .slice(0, 1)
        .map((index) => [`Sections of launch ${index}`, sectionRows(profile.sections(index))]),
    ]);
    await expect(dump).toMatchFileSnapshot(`snapshots/${name}.profile.txt`);
  });

  test('gives the same reports as before', async () => {
    const profile = await open(name);
    const report = (format) => [format, withoutStyle(profile.report({ format }))];
    const reports = document(['text', 'markdown', 'csv', 'html', 'json'].map(report));
    await expect(reports).toMatchFileSnapshot(`snapshots/${name}.reports.txt`);
  });
});

test.each([
  ['made-up-h100.pt.trace.json.gz', 'made-up-h100-slower.pt.trace.json.gz'],
  ['made-up-h100.pt.trace.json.gz', 'made-up-mi300x.pt.trace.json.gz'],
  ['ncu-details.csv', 'ncu-details.txt'],
  ['ptxas.txt', 'remarks.txt'],
  ['trueno-report.json', 'trueno-report.json'],
])('%s against %s compares as before', async (base, next) => {
  const comparison = [await open(base), await open(next)];
  const report = (format) => [format, withoutStyle(comparisonReport(...comparison, { format }))];
  const { sentence } = compare(...comparison);
  const reports = document([['sentence', sentence], ...['text', 'markdown', 'csv', 'json'].map(report)]);
  await expect(reports).toMatchFileSnapshot(`snapshots/${base}-against-${next}.txt`);
});
