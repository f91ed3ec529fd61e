import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { occupancy, occupancyBatch } from 'warplens';
import { ROOT, run } from '../scripts/process.mjs';
import { cargo } from '../scripts/toolchain.mjs';
import { rounded, seededRandom, timed } from './support/measure.mjs';

export const title =
  "Occupancy on NVIDIA. The header's row needs a C++ compiler and CUDA_PATH/include/cuda_occupancy.h.";

/** In the order that the native programs read. */
const DEFAULTS = {
  blockSize: 1,
  registersPerThread: 0,
  sharedMemoryBytes: 0,
  dynamicSharedMemoryBytes: 0,
  carveoutPct: -1,
  barriers: 1,
};
const { architectures } = JSON.parse(readFileSync(join(ROOT, 'src/device/data/architectures.json'), 'utf8'));
const NVIDIA = new Map(
  architectures
    .filter(({ vendor }) => vendor === 'nvidia')
    .flatMap((row) => row.names.map((name) => [name, row])),
);

function madeUpLaunches() {
  const [random, names] = [seededRandom(), [...NVIDIA.keys()]];
  return Array.from({ length: 20_000 }, () => ({
    arch: names[random(names.length)],
    blockSize: 1 + random(1024),
    registersPerThread: random(1 + random(256)),
    sharedMemoryBytes: random(2) * random(49_152),
    dynamicSharedMemoryBytes: random(2) * random(1 + random(200_000)),
    carveoutPct: random(3) ? -1 : random(101),
    barriers: random(3) ? 1 : random(17),
  }));
}

/** Gzipped lines of `{ "in": config }`. */
const launchesIn = (path) =>
  String(gunzipSync(readFileSync(path)))
    .trim()
    .split('\n')
    .map((line) => ({ ...DEFAULTS, ...JSON.parse(line).in }));

function lineOf(launch) {
  const sm = NVIDIA.get(launch.arch);
  const device = [
    sm.maxWarps * 32,
    sm.registersPerBlock,
    sm.sharedMemoryKib << 10,
    sm.maxBlockSharedMemoryKib << 10,
    sm.reservedSharedMemoryBytes,
  ];
  return [launch.arch, ...Object.keys(DEFAULTS).map((input) => launch[input]), ...device].join(' ');
}

function natively(launches, files) {
  const options = { input: launches.map(lineOf).join('\n'), stdio: ['pipe', 'pipe', 'inherit'] };
  const outputs = {
    'native, batch': cargo(['run', '--quiet', '--release', '--package', 'warplens-bench'], options),
  };
  const include = join(process.env.CUDA_PATH ?? '/usr/local/cuda', 'include');
  if (existsSync(join(include, 'cuda_occupancy.h'))) {
    const program = join(files.folder, 'header');
    run('c++', ['-O2', '-I', include, join(ROOT, 'bench/native/header.cpp'), '-o', program]);
    outputs["NVIDIA's header"] = run(program, [], options);
  }
  return Object.entries(outputs).map(([name, output]) => [name, output.split(' ').map(Number)]);
}

async function inWasm(launches) {
  const batches = [...NVIDIA.keys()].map((arch) => {
    const own = launches.filter((launch) => launch.arch === arch);
    const column = (input) => [input, Float64Array.from(own, (launch) => launch[input])];
    return [{ arch }, Object.fromEntries(Object.keys(DEFAULTS).map(column))];
  });
  const batched = () => batches.map((batch) => occupancyBatch(...batch).activeBlocks);
  const single = () => launches.map((launch) => occupancy(launch).activeBlocks);
  const row = async (job, runs) => {
    let ms = Infinity;
    for (let run = 0; run < runs; run++) ms = Math.min(ms, await timed(job));
    return [
      (ms * 1e6) / launches.length,
      job()
        .flatMap((blocks) => (blocks.length === undefined ? blocks : [...blocks]))
        .reduce((a, b) => a + b),
    ];
  };
  return [
    ['wasm, batch', await row(batched, 601)],
    ['wasm, one at a time', await row(single, 3)],
  ];
}

export async function measure({ files, vectors }) {
  const launches = (vectors ? launchesIn(vectors) : madeUpLaunches()).sort((a, b) =>
    a.arch.localeCompare(b.arch),
  );
  const rows = [...natively(launches, files), ...(await inWasm(launches))];
  return Object.fromEntries(
    rows.map(([name, [ns, blocks]]) => [name, { 'ns a launch': rounded(ns), 'sum of blocks': blocks }]),
  );
}
