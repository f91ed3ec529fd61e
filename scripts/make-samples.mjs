// Writes the page's made-up samples. They have the layout of real profiles; no GPU produced their numbers.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT } from './process.mjs';
import { sourceReport } from './make-source-sample.mjs';
import { trainingTrace } from './make-training-sample.mjs';

const LAYERS = 24;
const elementwise = (functor) =>
  `void made_up::vectorized_elementwise_kernel<4, made_up::${functor}<bf16> >(int, char**)`;

// Operator, kernel, microseconds, blocks, threads, registers, bytes of shared memory.
const LAYER = [
  [
    'aten::layer_norm',
    'void made_up::layer_norm_kernel<bf16, float>(int, bf16 const*)',
    21,
    4096,
    128,
    40,
    24,
  ],
  ['aten::addmm', 'made_up_gemm_bf16_128x128x64_tn', 118, 1536, 256, 168, 65536],
  [
    'aten::scaled_dot_product_attention',
    'void made_up::attention_fwd<64, true>(Params)',
    96,
    1024,
    128,
    136,
    49152,
  ],
  ['aten::add', elementwise('AddFunctor'), 9, 8192, 128, 22, 0],
  ['aten::addmm', 'made_up_gemm_bf16_128x128x64_tn', 152, 2048, 256, 168, 65536],
  ['aten::gelu', elementwise('GeluFunctor'), 31, 32768, 128, 32, 0],
  ['aten::mm', 'made_up_gemm_bf16_64x64x64_nn', 74, 2048, 256, 88, 32768],
  ['aten::sum', 'void made_up::reduce_kernel<512, made_up::SumFunctor<float> >(Args)', 27, 8, 512, 32, 2048],
];

const GPUS = {
  h100: {
    device: { name: 'NVIDIA H100 80GB HBM3', computeMajor: 9, computeMinor: 0, numSms: 132, warpSize: 32 },
    call: { cat: 'cuda_runtime', name: 'cudaLaunchKernel' },
    args: (sizes, registers, bytes) => [
      {},
      { ...sizes, 'registers per thread': registers, 'shared memory': bytes },
    ],
  },
  mi300x: {
    device: { name: 'AMD Instinct MI300X', computeMajor: 9, computeMinor: 4, numSms: 304, warpSize: 64 },
    call: { cat: 'cuda_runtime', name: 'hipLaunchKernel' },
    args: (sizes, _, bytes) => [{ ...sizes, 'shared memory': bytes }, sizes],
  },
};

/** The same layer after a change that cost its layer norm registers, and so time. */
const SLOWER_LAYER = LAYER.with(0, LAYER[0].with(2, 54).with(5, 168));

function trace({ device, call, args }, layer = LAYER) {
  let ts = 0;
  const steps = Array.from({ length: LAYERS }, () => layer).flat();
  const traceEvents = steps.flatMap(([operator, name, us, blocks, threads, registers, bytes], index) => {
    const ids = { 'External id': index + 1, correlation: index + 1001 };
    const [callArgs, kernelArgs] = args({ grid: [blocks, 1, 1], block: [threads, 1, 1] }, registers, bytes);
    const dur = Number((us * (1 + 0.03 * Math.sin(index * 7))).toFixed(3));
    const start = ts;
    ts += Math.ceil(dur) + 2;
    return [
      {
        ph: 'X',
        cat: 'cpu_op',
        name: operator,
        pid: 9,
        tid: 9,
        ts: start,
        dur: 8,
        args: { 'External id': index + 1 },
      },
      { ph: 'X', ...call, pid: 9, tid: 9, ts: start + 2, dur: 4, args: { ...ids, ...callArgs } },
      {
        ph: 'X',
        cat: 'kernel',
        name,
        pid: 0,
        tid: 7,
        ts: start + 10,
        dur,
        args: { ...ids, device: 0, stream: 7, ...kernelArgs },
      },
    ];
  });
  return { schemaVersion: 1, traceName: 'made up', deviceProperties: [{ id: 0, ...device }], traceEvents };
}

const TRACES = {
  h100: trace(GPUS.h100),
  'h100-slower': trace(GPUS.h100, SLOWER_LAYER),
  mi300x: trace(GPUS.mi300x),
  'training-rank0': trainingTrace(GPUS.h100.device, 0),
  'training-rank1': trainingTrace(GPUS.h100.device, 1),
};
for (const [name, content] of Object.entries(TRACES)) {
  const path = join(ROOT, `www/public/samples/made-up-${name}.pt.trace.json.gz`);
  writeFileSync(path, gzipSync(JSON.stringify(content)));
}

/** PyTorch records no launch sizes on Intel, so that sample is a summary of unitrace. */
function unitraceSummary() {
  const rows = LAYER.map(([, name, us, blocks, threads, registers, bytes]) => {
    const [kernel, ns] = [`"${name}[SIMD32 {${blocks}; 1; 1} {${threads}; 1; 1}]"`, us * 1000];
    const share = (100 * us) / LAYER.reduce((sum, step) => sum + step[2], 0);
    return {
      timing: [kernel, LAYERS, LAYERS * ns, share.toFixed(2), ns, ns - 500, ns + 500],
      properties: [kernel, 'JIT', 32, 4, bytes, 0, 0, registers > 128 ? 256 : 128],
    };
  });
  const table = (header, key) => [header, ...rows.map((row) => row[key].join(', '))].join('\n');
  const properties = 'Compiled, SIMD, Number of Arguments, SLM Per Work Group, Private Memory Per Thread';
  return [
    '=== Device Timing Summary ===',
    '== L0 Backend ==',
    table('Kernel, Calls, Time (ns), Time (%), Average (ns), Min (ns), Max (ns)', 'timing'),
    '=== Kernel Properties ===',
    table(`Kernel, ${properties}, Spill Memory Per Thread, Register File Size Per Thread`, 'properties'),
  ].join('\n\n');
}

writeFileSync(join(ROOT, 'www/public/samples/made-up-max1100.unitrace.txt'), `${unitraceSummary()}\n`);
writeFileSync(join(ROOT, 'www/public/samples/made-up-transpose.ncu-rep'), sourceReport());
