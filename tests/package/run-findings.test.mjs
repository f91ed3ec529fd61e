// Each rule about a whole run, with a program that has the problem and a similar one that has not.
import { describe, expect, test } from 'vitest';
import { openProfile } from 'warplens';
import { delaysOf, jobOf } from '../support/job.mjs';
import { A100 } from '../support/pytorch.mjs';
import { ELEMENTWISE, GEMM, stepsOf, times } from '../support/training.mjs';

async function findingsOf(source) {
  const profile = await openProfile(source);
  return Object.fromEntries(profile.findings().map((finding) => [finding.rule, finding]));
}

const LOADER = 'enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__';
const inMain = (step) => (p) => p.python('train.py(10): main', () => step(p));
const loading = (us) => (p) => (p.annotation(LOADER, () => p.work(us)), p.matmul(2000));
const reading = (p) => p.operator('aten::item', () => p.synchronize());
const allocating = (us) => (p) => (p.operator('aten::empty', () => p.call('cudaMalloc', us)), p.matmul(2000));
const elementwise = (p) => p.run('aten::mul', ELEMENTWISE, 200);
const attention = (middle) => (p) => {
  p.run('aten::bmm', GEMM, 500);
  p.run(middle, 'void softmax_warp_forward<float>(float*)', 500);
  p.run('aten::bmm', GEMM, 500);
};
const converting = (us) => (p) => (
  p.run('aten::cudnn_convolution', 'void cudnn::nchwToNhwcKernel<half>()', us),
  p.matmul()
);
const optimizing = (functors) => (p) => {
  p.matmul();
  p.annotation('Optimizer.step#AdamW.step', () => {
    for (const name of functors)
      p.run('aten::_foreach', `void at::native::multi_tensor_apply_kernel<${name}>()`, 200);
  });
};
const multiplying = (size) => (p) =>
  p.matmul(3000, {
    shapes: [
      [1024, 768],
      [768, size],
    ],
  });

describe.each([
  ['data-loader', loading(5000), loading(500), /num_workers=8, pin_memory=True/],
  [
    'synchronize',
    (p) => (p.matmul(), reading(p), p.work(300)),
    (p) => (p.matmul(9000), reading(p)),
    /loss\.detach/,
  ],
  ['allocation', allocating(5000), allocating(500), /expandable_segments/],
  ['idle', (p) => (p.work(5000), p.matmul()), (p) => (p.work(5000), p.matmul(6000)), null],
  [
    'launch-gaps',
    (p) => times(30, () => (p.work(20), p.matmul(8))),
    (p) =>
      p.launch(
        times(30, () => [GEMM, 8]),
        { api: 'cudaGraphLaunch', delay: 30 },
      ),
    /reduce-overhead/,
  ],
  [
    'elementwise-chains',
    (p) => (p.matmul(), times(4, () => elementwise(p))),
    (p) => times(4, () => (p.matmul(), elementwise(p))),
    /torch\.compile/,
  ],
  [
    'unfused-attention',
    attention('aten::_softmax'),
    attention('aten::_log_softmax'),
    /scaled_dot_product_attention/,
  ],
  ['channels-last', converting(100), converting(10), /channels_last/],
  [
    'single-precision',
    (p) => p.run('aten::mm', 'ampere_sgemm_128x64_nn', 900),
    (p) => p.run('aten::mm', 'cutlass_80_tensorop_s1688gemm_128x128_32x3_nn', 900),
    /allow_tf32/,
  ],
  ['alignment', multiplying(50257), multiplying(50304), null],
  [
    'unfused-optimizer',
    optimizing(['Mul', 'Add', 'Sqrt']),
    optimizing(['Step', 'FusedAdamMathFunctor']),
    /AdamW.*fused=True/,
  ],
])('%s', (rule, faulty, sound, code) => {
  test('names the place, the change and what it is worth in a step', async () => {
    const finding = (await findingsOf(stepsOf(inMain(faulty))))[rule];
    expect(finding).toMatchObject({ code: code && expect.stringMatching(code), tab: 'code' });
    expect(finding.place).toBe('train.py(10): main');
    expect(finding.timeAtStakePerStepNs).toBeGreaterThan(0);
    expect(finding.stake).toMatch(/ per step$/);
  });

  test('is silent where the change would not help', async () => {
    expect(await findingsOf(stepsOf(inMain(sound)))).not.toHaveProperty(rule);
  });
});

test('the stake of a step is that of the usual steps, without warm-up', async () => {
  const step = (p, index) => converting(index === 0 ? 9000 : 100)(p);
  expect((await findingsOf(stepsOf(step)))['channels-last']).toMatchObject({
    timeAtStakeNs: 300e3,
    timeAtStakePerStepNs: 100e3,
  });
});

test('the host is not blamed for work that it had launched', async () => {
  const findings = await findingsOf(
    stepsOf((p) => (p.launch([[GEMM, 1000]], { delay: 5000 }), p.synchronize())),
  );
  expect(Object.keys(findings)).toEqual(['blocked']);
  expect(findings.blocked.timeAtStakeNs).toBeNull();
  expect(findings.blocked.rangeNs[1] - findings.blocked.rangeNs[0]).toBeGreaterThan(5e6);
});

test('the alignment says what to pad to', async () => {
  expect((await findingsOf(stepsOf(multiplying(50257)))).alignment.nextStep).toMatch(/to 50,304/);
});

test.each([
  ['a GPU without TF32', { name: 'Tesla T4', computeMajor: 7, computeMinor: 5, numSms: 40 }, /autocast/],
  [
    'a GPU without tensor cores',
    { name: 'Made-up Pascal', computeMajor: 6, computeMinor: 1, numSms: 20 },
    undefined,
  ],
])('FP32 on %s', async (_, gpu, code) => {
  const header = { deviceProperties: [{ ...A100, ...gpu }] };
  const findings = await findingsOf(
    stepsOf((p) => p.run('aten::mm', 'made_up_sgemm_128x64_nn', 900), { header }),
  );
  expect(findings['single-precision']?.code).toEqual(code && expect.stringMatching(code));
});

describe('chains are cured by compiling', () => {
  const chain = (p) => times(4, () => elementwise(p));
  const model = (p, kernel = GEMM) => p.module('Linear', () => p.run('aten::mm', kernel, 1000));
  test.each([
    ['the model, if a module has them', (p) => (model(p), p.module('Norm', () => chain(p))), 'model'],
    ['the model, if no modules are recorded', (p) => (p.matmul(), chain(p)), 'model'],
    ['the function, if it runs outside the model', (p) => (model(p), chain(p)), 'function'],
    [
      'the function, if the model is compiled',
      (p) => (model(p, 'triton_poi_fused_0'), p.module('Norm', () => chain(p))),
      'function',
    ],
  ])('%s', async (_, step, what) => {
    const findings = await findingsOf(stepsOf(inMain(step)));
    expect(findings['elementwise-chains'].code).toBe(`${what} = torch.compile(${what})`);
  });
});

describe('with several ranks', () => {
  const rank = (rank, compute, collective) =>
    stepsOf((p) => (p.matmul(compute), p.allReduce(collective)), {
      header: { distributedInfo: { rank, world_size: 2 } },
    });

  test('waiting is not called a cost of sending', async () => {
    const findings = await findingsOf([rank(0, 1000, 3100), rank(1, 4000, 100)]);
    expect(Object.keys(findings)).toEqual(['lagging-rank']);
    expect(findings['lagging-rank']).toMatchObject({ title: 'Rank 1, GPU 0 lags', tab: 'communication' });
    expect(findings['lagging-rank'].evidence).toMatch(/computes or copies 6\.00 ms longer/);
  });

  test('ranks that take turns to be late are not blamed', async () => {
    const profile = await openProfile(jobOf((at) => delaysOf(4, { [at % 4]: 3000 }), { steps: 10 }));
    expect(profile.findings().find(({ rule }) => rule === 'lagging-rank')).toMatchObject({
      title: 'The ranks take turns to be last',
      evidence: expect.stringMatching(/no single rank is the cause\.$/),
    });
    expect(profile.overview().gpus.map((gpu) => gpu.isLagging)).not.toContain(true);
  });

  test('one long stall does not hide a rank that is always late', async () => {
    const findings = await findingsOf(jobOf((at) => [0, at === 4 ? 60_000 : 0, 3000], { steps: 8 }));
    expect(findings['lagging-rank'].evidence).toMatch(
      /Rank 1, .* 1 of 7 .* Rank 2, GPU 0 is last more often/,
    );
  });

  test('lost kernels of a damaged trace are not given as the cause', async () => {
    const damaged = Buffer.from(String(rank(1, 4000, 100)).replace(/(.*)"dur":4000/s, '$1"dur":\0'));
    const findings = await findingsOf([rank(0, 1000, 3100), damaged]);
    expect(findings['lagging-rank'].evidence).toMatch(/wait in all\.$/);
  });

  test('ranks that arrive together have no straggler', async () => {
    const findings = await findingsOf([rank(0, 1000, 3000), rank(1, 1000, 3001)]);
    expect(Object.keys(findings)).toEqual(['exposed-communication']);
    expect(findings['exposed-communication'].nextStep).toMatch(/^To save the transfer, send less/);
  });

  test('one rank alone cannot tell the two apart', async () => {
    expect((await findingsOf(rank(0, 1000, 3100)))['exposed-communication'].nextStep).toMatch(
      /^Open the traces of all ranks/,
    );
  });
});

test('the gap before the first step, which no trace shows, does not lower the stake of a step', async () => {
  const step = (p) => (loading(5000)(p), p.synchronize());
  expect((await findingsOf(stepsOf(step)))['data-loader'].timeAtStakePerStepNs).toBe(5002e3);
});

test('naming a library moves the place of a finding, but not its stake', async () => {
  const chain = (name) => (p) =>
    p.python(`transformers/a.py(1): ${name}`, () => times(3, () => elementwise(p)));
  const trace = stepsOf(inMain((p) => (chain('norm')(p), chain('rotate')(p))));
  const [plain] = (await openProfile(trace)).findings();
  const [named] = (await openProfile(trace, { libraries: ['transformers'] })).findings();
  expect(named).toMatchObject({ place: 'train.py(10): main', timeAtStakeNs: plain.timeAtStakeNs });
});
