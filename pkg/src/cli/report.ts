import type { Column, TableId } from '../model.js';
import { parse, type Command } from './command.js';
import { filesAt } from './disk.js';
import { CATALOGUE_FLAG, CATALOGUE_HELP, loadCatalogues, openPaths } from './files.js';
import { FORMAT_FLAGS, FORMAT_HELP, outputOf } from './output.js';

export const report: Command = {
  summary: 'Show what costs the time, why, where in your code, and what to fix first',
  help: `Usage: warplens report FILE... [options]

Reads a profile, or the files or folder of one run. "-" is standard input.

  --device NAME       The GPU, if the profile names none: "H100 PCIe", MI300X, sm_90
  --attach FILE       A counter profile or compiler log that supplies what the profile lacks; may be repeated
  --catalogue FILE    ${CATALOGUE_HELP}
  --filter WORDS      Only kernels with all these words in their name or operator
  --sort COLUMN       total (default), count, mean, spread, occupancy, registers, name, ...
  --library PACKAGE   A Python package that is not your own code, such as transformers; may be repeated
  --table NAME        Only one table, with all its rows: steps, idle, phases, categories, annotations, modules,
                      functions, operators, shapes, collectives, ranks or memory
  --terminology ID    cuda, hip, opencl or sycl. Default: that of the GPU's vendor
${FORMAT_HELP}

A report saved with --json opens like a profile, and works as the BASE of warplens compare.`,

  async run(args) {
    const { values, positionals } = parse(args, {
      ...CATALOGUE_FLAG,
      ...FORMAT_FLAGS,
      attach: { type: 'string', multiple: true },
      device: { type: 'string' },
      filter: { type: 'string' },
      library: { type: 'string', multiple: true },
      sort: { type: 'string' },
      table: { type: 'string' },
      terminology: { type: 'string' },
    });
    if (positionals.length === 0) throw new Error('give a file: warplens report FILE...');
    const { format, limit } = outputOf(values);
    const kernels = { filter: values.filter, sortBy: values.sort as Column | undefined, limit };
    loadCatalogues(values.catalogue);
    const profile = await openPaths(positionals, values.device);
    profile.setLibraries(values.library ?? []);
    for (const path of values.attach ?? [])
      console.error(`${path}: ${(await profile.attach(filesAt(path))).message}`);
    const table = values.table as TableId | undefined;
    process.stdout.write(profile.report({ format, kernels, table, terminology: values.terminology }));
    return 0;
  },
};
