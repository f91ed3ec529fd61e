// Writes the fixtures into a folder, and beside them answers.json: what the JavaScript API has, and what it answers.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as warplens from 'warplens';
import { CUSTOM_SECTION } from '../support/compute-trace.mjs';
import { FIXTURES } from '../support/fixtures.mjs';
import { delaysOf, jobOf } from '../support/job.mjs';
import { longTrace } from '../support/long-trace.mjs';

const folder = process.argv[2];
/** Marked `@internal`, or no answer of ours. */
const NOT_PUBLIC = [
  'constructor',
  'length',
  'name',
  'prototype',
  'ask',
  'heldBy',
  'restore',
  'state',
  'onChange',
];

// A call is its name, its arguments and its options, which Python takes as keywords.
const OF_A_PROFILE = [
  ['summary'],
  ['kernels'],
  ['kernels', [], { sortBy: 'count', limit: 2, poolGpus: true }],
  ['launch', [0]],
  ['launch', [1e6]],
  ['sections', [0], { humanize: false }],
  ['overview', [], { terminology: 'hip' }],
  ['findings'],
  ['steps'],
  ...['step', 'phase', 'module', 'function', 'operator', 'category', 'colour'].map((by) => [
    'breakdown',
    [by],
  ]),
  ['breakdown', ['operator'], { rangeNs: [0, 1e6] }],
  ['kernelsOfRow', ['category', 'gemm']],
  ['callTree', [{}], { device: 0 }],
  ['kernelsOfNode', [0]],
  ['callers', [0]],
  ['idle'],
  ['idle', [], { rank: 0 }],
  ['shapes'],
  ['collectives'],
  ['ranks'],
  ['memory'],
  ['roofline', [0]],
  ['memoryChart', [0]],
  ['toolAdvice', [0]],
  ['addSources', [[{ path: 'transpose.cu', text: 'madeUp();\n'.repeat(40) }]]],
  ['source', [0]],
  ['occupancyThreads'],
  ['occupancyRecord', [12, 0]],
  ['report', [], { format: 'markdown', kernels: { sortBy: 'name' } }],
  ['setLibraries', [['model']]],
  ['breakdown', ['function']],
  ['setDevice', ['MI300X']],
  ['attach', [{ bytes: 'report.ncu-rep' }]],
  ['summary'],
  ['free'],
  ['summary'],
];
const KERNEL = { device: 'H100 PCIe', blockSize: 256, registersPerThread: 88 };
const RUNS = ['made-up-h100', 'made-up-h100-slower'].map((name) => ({ profile: `${name}.pt.trace.json.gz` }));
const OF_THE_PACKAGE = [
  ...['occupancy', 'occupancyAdvice', 'occupancyOnDevices', 'occupancyChart'].map((name) => [
    name,
    [],
    KERNEL,
  ]),
  ['occupancy', [], { ...KERNEL, blockSize: -1 }],
  ['occupancy', [], { ...KERNEL, device: 'H1000' }],
  ['describeDevice', ['MI300X']],
  ['searchDevices', ['a100']],
  ['findInstructions', ['gfx942', 'mfma']],
  ['compare', RUNS, { failKernelAbovePct: 5 }],
  ['comparisonReport', RUNS, { format: 'markdown', limit: 3 }],
  ['compareKernels', RUNS, { base: 0, new: 0 }],
  ['kernelComparisonReport', RUNS, { base: 0, new: 0, format: 'csv' }],
  ['isTableVisible', [{ rows: [{ id: 'a', label: 'A', importance: 'required' }] }, ['b']]],
  ['loadCatalogue', [readFileSync(new URL('../../examples/devices.yaml', import.meta.url), 'utf8')]],
];
const OF_THE_CLASSES = {
  SectionRegistry: [
    // For a section of your own, JavaScript gives back the very object that it was given.
    ['getSections'],
    ['registerSection', [CUSTOM_SECTION]],
    ['registerWellKnownMetric', ['myRole', ['myId', 'my_id']]],
    ['registerTerminology', ['myWords', new warplens.SectionRegistry().getTerminologies().get('hip')]],
    ...['getAllLaunchMetrics', 'getAllCounterMetrics', 'getCounterAggregations', 'getTerminologies'].map(
      (name) => [name],
    ),
    ['getSectionSystemPrompt', ['Occupancy']],
    ['getWellKnownMetricIds', ['myRole']],
    ['getWellKnownMetricId', ['myRole', ['my_id']]],
  ],
  IntelCatalogue: [['toYaml'], ['devices'], ['lookup', ['dg2']]],
  ArchitectureCatalogue: [
    ['addCapability', ['gfx942', 'HasMFMA', 2]],
    ['addInstruction', ['gfx942', { name: 'v_madeUp' }]],
    ['targets'],
    ['toYaml'],
    ...['capabilities', 'instructions', 'scaleBlockSizes', 'scaleTypes'].map((name) => [name, ['gfx950']]),
    ...['hasCapability', 'getCapability'].map((name) => [name, ['gfx942', 'HasMFMA']]),
    ...['hasInstruction', 'getInstruction'].map((name) => [name, ['gfx942', 'v_madeUp']]),
    ['isInlineConstant', ['gfx942', { f32: 0.5 }]],
  ],
};

const open = (name) => warplens.openProfile(FIXTURES[name]);
const valueOf = (arg) => (arg?.profile ? open(arg.profile) : arg?.bytes ? FIXTURES[arg.bytes] : arg);

async function answersOf(target, calls) {
  const answers = [];
  for (const [name, args = [], options] of calls) {
    try {
      const result = await target[name](
        ...(await Promise.all(args.map(valueOf))),
        ...(options ? [options] : []),
      );
      answers.push({
        name,
        args,
        options,
        result: result instanceof Map ? { map: [...result] } : (result ?? null),
      });
    } catch ({ code, field }) {
      answers.push({ name, args, options, error: { code, field: field ?? null } });
    }
  }
  return answers;
}

const membersOf = (type) =>
  [type, type.prototype].flatMap(Object.getOwnPropertyNames).filter((name) => !NOT_PUBLIC.includes(name));
const answers = { profiles: {}, classes: {} };
answers.members = {
  '': Object.keys(warplens),
  Profile: membersOf((await open('pytorch.json')).constructor),
  ...Object.fromEntries(
    Object.entries(warplens).flatMap(([name, value]) =>
      /^[A-Z]/.test(name) ? [[name, membersOf(value)]] : [],
    ),
  ),
};
for (const [name, bytes] of Object.entries(FIXTURES)) {
  writeFileSync(join(folder, name), bytes);
  answers.profiles[name] = await answersOf(await warplens.openProfile({ name, data: bytes }), OF_A_PROFILE);
}
for (const [name, calls] of Object.entries(OF_THE_CLASSES))
  answers.classes[name] = await answersOf(warplens[name].builtin(), calls);
answers.package = await answersOf(warplens, OF_THE_PACKAGE);

writeFileSync(join(folder, 'nsys.sqlite.gz'), gzipSync(FIXTURES['nsys.sqlite']));
mkdirSync(join(folder, 'job'));
jobOf(delaysOf(40, { 21: 3000 })).forEach((trace, rank) =>
  writeFileSync(join(folder, `job/rank-${rank}.json`), trace),
);
writeFileSync(join(folder, 'answers.json'), JSON.stringify(answers));

mkdirSync(join(folder, 'long'));
writeFileSync(join(folder, 'long/damaged.json'), longTrace({ damaged: true }));
