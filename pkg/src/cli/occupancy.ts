import { engine } from '../api/shared-engine.js';
import type { WarplensError } from '../engine/errors.js';
import type { OccupancyConfig } from '../model.js';
import { CATALOGUE_FLAG, CATALOGUE_HELP, loadCatalogues, openPaths } from './files.js';
import { parse, wholeNumber, type Command } from './command.js';

const NUMBER_FLAGS: [flag: string, key: keyof OccupancyConfig, help: string][] = [
  ['block-size', 'blockSize', 'Threads per block (required)'],
  ['registers', 'registersPerThread', 'Registers per thread; VGPRs on AMD; the GRF count on Intel'],
  ['shared-memory', 'sharedMemoryBytes', 'Static shared memory per block, in bytes'],
  ['dynamic-shared-memory', 'dynamicSharedMemoryBytes', 'Dynamic shared memory per block, in bytes'],
  ['barriers', 'barriers', 'Barriers per block. Default: 1 on NVIDIA, 0 on Intel'],
  ['warp-size', 'warpSize', 'The wave size on AMD; the sub-group size on Intel'],
  ['accum-registers', 'accumRegisters', 'AMD: AGPRs'],
  ['scalar-registers', 'scalarRegisters', 'AMD: SGPRs'],
  ['carveout', 'carveoutPct', 'NVIDIA: the preferred shared-memory carve-out, in percent'],
  [
    'configured-shared-memory',
    'configuredSharedMemoryBytes',
    'NVIDIA: the pool that the driver chose, in bytes',
  ],
  ['grid-size', 'gridSize', 'Blocks in the grid, to see waves'],
  ['units', 'units', 'SMs, CUs or Xe-cores, unless --device gives them'],
];

export const occupancy: Command = {
  summary: 'Calculate the occupancy of a kernel',
  help: `Usage: warplens occupancy (--arch NAME | --device NAME) --block-size N [options]
       warplens occupancy FILE... [--launch N] [options]

With a profile, the inputs are those of one launch, and options change them.

  --launch N                    The index of that launch. Default: 0
  --arch NAME                   sm_90, gfx942, xe-hpc, ...
  --device NAME                 "H100 PCIe", MI300X, "Arc B580", ...
${NUMBER_FLAGS.map(([flag, , help]) => `  ${`--${flag} N`.padEnd(30)}${help}`).join('\n')}
  --cu-mode                     AMD RDNA: work-groups are placed on a CU, not a WGP
  --terminology ID              cuda, hip, opencl or sycl. Default: that of the GPU's vendor
  --catalogue FILE              ${CATALOGUE_HELP}
  --html                        Print the chart as one self-contained HTML file
  --json                        Print JSON, with the what-if curves`,

  async run(args) {
    const { values, positionals } = parse(args, {
      ...Object.fromEntries(NUMBER_FLAGS.map(([flag]) => [flag, { type: 'string' } as const])),
      ...CATALOGUE_FLAG,
      launch: { type: 'string' },
      html: { type: 'boolean' },
      arch: { type: 'string' },
      device: { type: 'string' },
      'cu-mode': { type: 'boolean' },
      terminology: { type: 'string' },
      json: { type: 'boolean' },
    });
    loadCatalogues(values.catalogue);
    const launch = positionals.length > 0 ? await launchIn(positionals, values) : undefined;
    const texts = values as unknown as Record<string, string | undefined>;
    const numbers = Object.fromEntries(
      NUMBER_FLAGS.map(([flag, key]) => [key, wholeNumber(flag, texts[flag])]),
    );
    const given = Object.entries({
      ...numbers,
      ...(!launch && { arch: values.arch, device: values.device }),
      cuMode: values['cu-mode'],
    });
    const config = {
      ...launch?.config,
      ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    };
    const request = { config, words: { terminology: values.terminology } };
    try {
      process.stdout.write(
        values.html
          ? engine().call('reports', 'chart', { ...request, title: launch?.name })
          : engine().call('reports', 'occupancy', { ...request, asJson: values.json ?? false }),
      );
    } catch (cause) {
      const { field, reason } = cause as WarplensError;
      throw field ? new Error(`${flagOf(field)}: ${reason}`, { cause }) : cause;
    }
    return 0;
  },
};

async function launchIn(
  paths: string[],
  flags: { launch?: string; device?: string; arch?: string },
): Promise<{ name: string; config: OccupancyConfig }> {
  const profile = await openPaths(paths, flags.device ?? flags.arch);
  if (profile.summary().launchCount === 0)
    throw new Error('there are no launches. For the kernels of a compiler’s log, use warplens report');
  const { index, shortName, block, occupancyConfig } = profile.launch(
    wholeNumber('launch', flags.launch) ?? 0,
  );
  if (!occupancyConfig)
    throw new Error(
      `launch ${index} has ${block ? 'an unknown GPU; name it with --device' : 'no recorded size'}`,
    );
  return { name: shortName, config: occupancyConfig };
}

function flagOf(field: string): string {
  return `--${NUMBER_FLAGS.find(([, key]) => key === field)?.[0] ?? field.replace('cuMode', 'cu-mode')}`;
}
