import { expect, test } from 'vitest';
import { isTableVisible, openProfile, SectionRegistry } from 'warplens';
import { THREE_KERNELS, trace } from '../support/pytorch.mjs';

const section = (id, rest) => ({ id, title: id, launchMetrics: [], counterMetrics: [], tables: [], ...rest });
const rowsOf = (sections) =>
  Object.fromEntries(
    sections
      .flatMap((s) => s.tables)
      .flatMap((t) => t.rows)
      .map((r) => [r.id, r]),
  );

test('sections sort by order, and the first with an id stays', () => {
  const registry = new SectionRegistry();
  const orders = [['none'], ['one', 1], ['zero', 0], ['half', -0.5], ['tie', 0], ['last'], ['one', -9]];
  for (const [id, order] of orders) registry.registerSection(section(id, { order }));
  expect(registry.getSections().map(({ id }) => id)).toEqual(['half', 'zero', 'tie', 'one', 'none', 'last']);
});

test('metrics, aggregations, prompts and roles', () => {
  const registry = new SectionRegistry();
  const tables = (aggregation) => [
    {
      rows: [
        { id: 'c', label: 'C', aggregation },
        { id: 'd', label: 'D' },
      ],
    },
  ];
  registry.registerSection(
    section('a', { order: 2, launchMetrics: ['y', 'x'], counterMetrics: ['c'], tables: tables('sum') }),
  );
  registry.registerSection(
    section('b', { order: 1, launchMetrics: ['x', 'z'], tables: tables('avg'), analysisPrompt: 'p' }),
  );
  registry.registerWellKnownMetric('duration', 'u');
  registry.registerWellKnownMetric('duration', ['v', 'u']);
  expect([registry.getAllLaunchMetrics(), registry.getAllCounterMetrics()]).toEqual([['y', 'x', 'z'], ['c']]);
  expect(registry.getCounterAggregations()).toEqual(new Map([['c', 'avg']]));
  expect(['a', 'b', 'c'].map((title) => registry.getSectionSystemPrompt(title))).toEqual([
    undefined,
    'p',
    undefined,
  ]);
  expect([registry.getWellKnownMetricIds('duration'), registry.getWellKnownMetricIds('x')]).toEqual([
    ['u', 'v'],
    [],
  ]);
  expect([['v'], []].map((ids) => registry.getWellKnownMetricId('duration', new Set(ids)))).toEqual([
    'v',
    undefined,
  ]);
});

test('a table needs only its required rows', () => {
  const table = {
    rows: [
      { id: 'a', label: () => '', importance: 'required' },
      { id: 'b', label: () => '' },
    ],
  };
  expect([['a'], ['b']].map((ids) => isTableVisible(table, new Set(ids)))).toEqual([true, false]);
});

test('functions of the terminology follow one that is registered later', async () => {
  const registry = new SectionRegistry();
  const row = { id: 'grid_size', label: (t) => t.block.plural.toUpperCase(), unit: (t) => t.block.name };
  const mine = section('mine', { tables: [{ description: (t) => t.gpu.name, rows: [row] }] });
  registry.registerSection(mine);
  const profile = await openProfile(trace(THREE_KERNELS), { registry });
  const block = {
    name: 'threadgroup',
    plural: 'threadgroups',
    title: 'Threadgroup',
    pluralTitle: 'Threadgroups',
  };
  registry.registerTerminology('metal', { ...registry.getTerminologies().get('cuda'), block });
  const label = (terminology) => rowsOf(profile.sections(0, { terminology })).grid_size.label;
  expect([undefined, 'hip', 'metal'].map(label)).toEqual(['BLOCKS', 'WORK-GROUPS', 'THREADGROUPS']);
  expect(registry.getSections()[0]).toBe(mine);
});

test('no CUDA word is left in another terminology', async () => {
  const profile = await openProfile(trace(THREE_KERNELS));
  const tables = profile.sections(0, { terminology: 'opencl' }).flatMap(({ tables }) => tables);
  const words = tables.flatMap(({ description, rows }) => [
    description,
    ...rows.flatMap((r) => [r.label, r.unit, r.note]),
  ]);
  expect(words.join(' ')).not.toMatch(/\b(warps?|blocks?|threads?|grid|SMs?|shared memory)\b|[{}]/i);
});

test('units scale with a switch, and a baseline shows differences', async () => {
  const profile = await openProfile(trace(THREE_KERNELS));
  expect(rowsOf(profile.sections(0)).shared_mem_per_block).toMatchObject({ text: '64', unit: 'KiB/block' });
  expect(rowsOf(profile.sections(0, { humanize: false })).shared_mem_per_block).toMatchObject({
    value: 65536,
    unit: 'byte/block',
  });
  const rows = rowsOf(profile.sections(0, { baseline: 1 }));
  expect(rows.registers_per_thread.baseline).toMatchObject({ value: 32, delta: 32, text: '+32 (+100%)' });
  expect(rows.shared_mem_per_block.baseline.text).toBe('+64 (from 0)');
  expect(rows.framework_occupancy_estimate_pct.note).toMatch(/^A false 0/);
});
