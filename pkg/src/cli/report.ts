import type { Column } from '../model.js';
import { parse, wholeNumber, type Command } from './command.js';
import { CATALOGUE_FLAG, CATALOGUE_HELP, loadCatalogues, openPaths, sourcesAt } from './files.js';

const DEFAULT_ROWS = 25;

export const report: Command = {
  summary: 'Show which kernels cost the time, and what limits each',
  help: `Usage: warplens report FILE... [options]

Reads a profile, or the files or folder of one run. "-" is standard input.

  --device NAME       The GPU, if the profile names none: "H100 PCIe", MI300X, sm_90
  --attach FILE       A counter profile or compiler log that supplies what the profile lacks; may be repeated
  --catalogue FILE    ${CATALOGUE_HELP}
  --filter WORDS      Only kernels with all these words in their name or operator
  --sort COLUMN       total (default), count, mean, spread, occupancy, registers, name, ...
  --top N             How many kernels to list; 0 is all. Default: ${DEFAULT_ROWS}, and all with --json
  --terminology ID    cuda, hip, opencl or sycl. Default: that of the GPU's vendor
  --json              Print JSON`,

  async run(args) {
    const { values, positionals } = parse(args, {
      ...CATALOGUE_FLAG,
      attach: { type: 'string', multiple: true },
      device: { type: 'string' },
      filter: { type: 'string' },
      sort: { type: 'string' },
      top: { type: 'string' },
      terminology: { type: 'string' },
      json: { type: 'boolean' },
    });
    if (positionals.length === 0) throw new Error('give a file: warplens report FILE...');
    const limit = (wholeNumber('top', values.top) ?? (values.json ? 0 : DEFAULT_ROWS)) || undefined;
    const kernels = { filter: values.filter, sortBy: values.sort as Column | undefined, limit };
    loadCatalogues(values.catalogue);
    const profile = await openPaths(positionals, values.device);
    for (const path of values.attach ?? [])
      console.error(`${path}: ${(await profile.attach(sourcesAt([path]))).message}`);
    const format = values.json ? 'json' : 'text';
    process.stdout.write(profile.report({ format, kernels, terminology: values.terminology }));
    return 0;
  },
};
