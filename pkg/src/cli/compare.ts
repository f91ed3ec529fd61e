import { gatedReport, kernelComparisonReport } from '../api/compare.js';
import type { Only } from '../model.js';
import { parse, type Command } from './command.js';
import { CATALOGUE_FLAG, CATALOGUE_HELP, loadCatalogues, openPaths } from './files.js';
import { FORMAT_FLAGS, FORMAT_HELP, outputOf } from './output.js';

const REGRESSION = 1;

export const compare: Command = {
  summary: 'Show what changed between two runs or two kernels, and gate CI on it',
  help: `Usage: warplens compare BASE NEW [options]
       warplens compare BASE [NEW] --kernel A [--kernel B] [options]

BASE and NEW are each a profile, the folder of one run, or a report saved with --json.

  --fail-above PERCENT         Exit 1 if total kernel time rises by more than this, and beyond noise
  --fail-kernel-above PERCENT  The same for the time of any one kernel
  --fail-step-above PERCENT    The same for the time of a step, which includes idle time
  --only compute      Leave out collectives, whose time is mostly waiting for other ranks
  --pair A=B          Match the base's kernel A with the new run's B; may be repeated
  --kernel A          Compare two kernels alone, each by a part of its name or a launch's index
  --device NAME       The GPU, if the profiles name none
  --catalogue FILE    ${CATALOGUE_HELP}
  --terminology ID    cuda, hip, opencl or sycl. Default: that of the GPU's vendor
${FORMAT_HELP}

Exit codes: 0 passed, 1 a regression past a threshold, 2 bad input.`,

  async run(args) {
    const { values, positionals } = parse(args, {
      ...CATALOGUE_FLAG,
      ...FORMAT_FLAGS,
      'fail-above': { type: 'string' },
      'fail-kernel-above': { type: 'string' },
      'fail-step-above': { type: 'string' },
      only: { type: 'string' },
      pair: { type: 'string', multiple: true },
      kernel: { type: 'string', multiple: true },
      device: { type: 'string' },
      terminology: { type: 'string' },
    });
    const { device, terminology, kernel: kernels = [] } = values;
    const [basePath, newPath, extra] = positionals;
    if (basePath === undefined || extra !== undefined || (newPath === undefined && kernels.length !== 2))
      throw new Error('give two profiles, or one and two kernels; the files of one run go in a folder');
    const options = {
      failAbovePct: percentage('fail-above', values['fail-above']),
      failKernelAbovePct: percentage('fail-kernel-above', values['fail-kernel-above']),
      failStepAbovePct: percentage('fail-step-above', values['fail-step-above']),
      only: values.only as Only | undefined,
      pairs: values.pair?.map(pairOf),
    };
    if (kernels.length > 2) throw new Error('give --kernel once or twice');
    if (kernels.length > 0 && Object.values(options).some((value) => value !== undefined))
      throw new Error('--pair, --only and the thresholds are for whole runs, and do not go with --kernel');
    const output = outputOf(values);
    loadCatalogues(values.catalogue);
    const base = await openPaths([basePath], device);
    const next = newPath === undefined ? base : await openPaths([newPath], device);

    if (kernels.length > 0) {
      const [first, second] = kernels.map((text) => (/^\d+$/.test(text) ? Number(text) : text));
      const choice = { base: first, new: second, terminology, format: output.format };
      process.stdout.write(kernelComparisonReport(base, next, choice));
      return 0;
    }
    const { text, gate } = gatedReport(base, next, { ...options, ...output, terminology });
    process.stdout.write(text);
    // A job's log should say why it failed, or that it checked only a part, even when the report goes to a file.
    if ((gate?.hasFailed || gate?.isPartial) && !process.stdout.isTTY)
      console.error(`warplens: ${gate.message}`);
    return gate?.hasFailed ? REGRESSION : 0;
  },
};

function percentage(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d*\.?\d+%?$/.test(text))
    throw new Error(`--${flag}: found "${text}", expected a percentage such as 5 or 2.5`);
  return parseFloat(text);
}

function pairOf(text: string): [string, string] {
  const [base, next, extra] = text.split('=');
  if (!base || !next || extra !== undefined)
    throw new Error(`--pair: found "${text}", expected two names with one "=" between them`);
  return [base, next];
}
