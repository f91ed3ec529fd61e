// One rank of a made-up training run, as PyTorch would record it with stacks, shapes and memory. Times are microseconds.
// It has problems on purpose: a slow data loader, an .item() in each step, unfused elementwise work, and a rank that lags.

const [STEPS, LAYERS, BATCH, HEADS, LENGTH, WIDTH] = [4, 4, 8, 16, 2048, 2048];
const TOKENS = BATCH * LENGTH;
const BF16 = 'c10::BFloat16';
const [MAIN, AUTOGRAD] = [1, 2];
const [COMPUTE_STREAM, NCCL_STREAM] = [7, 20];
const WEIGHT_BYTES = 2.4e9;

const elementsOf = (dims) => dims.reduce((product, size) => product * size, 1);
const bytesOf = (dims) => 2 * elementsOf(dims);
const inputs = (dims, values = []) => ({
  'Input Dims': [...dims, ...values.map(() => [])],
  'Input type': [...dims.map(() => BF16), ...values.map(() => 'Scalar')],
  'Concrete Inputs': [...dims.map(() => ''), ...values],
});

// Each of these describes one operator: its inputs, its one kernel, and the bytes of the result that it keeps.

function matmul(rows, inner, columns) {
  const kernel = { name: 'made_up_gemm_bf16_128x128x64_tn', threads: 256, registers: 168, shared: 65536 };
  const tflops = columns > WIDTH ? 690 : 610;
  return {
    name: 'aten::mm',
    args: inputs([
      [rows, inner],
      [inner, columns],
    ]),
    kernel: {
      ...kernel,
      blocks: (rows * columns) / 128 ** 2,
      us: (2 * rows * inner * columns) / (tflops * 1e6),
    },
    bytes: bytesOf([rows, columns]),
    backward: () => [matmul(rows, columns, inner), matmul(inner, rows, columns)],
  };
}

function streaming(name, kernelName, dims, inputCount = 1) {
  const us = 2 + ((inputCount + 1) * bytesOf(dims)) / 2.5e6;
  return {
    name,
    args: inputs(Array(inputCount).fill(dims)),
    kernel: { name: kernelName, blocks: elementsOf(dims) / 1024, threads: 128, registers: 32, shared: 0, us },
    bytes: bytesOf(dims),
    backward: () => [streaming(name, kernelName, dims, inputCount)],
  };
}

function elementwise(name, dims, inputCount) {
  const kernel = `void at::native::vectorized_elementwise_kernel<4, made_up_${name}<bf16> >(int, char**)`;
  return streaming(`aten::${name}`, kernel, dims, inputCount);
}

function attention() {
  const dims = [BATCH, HEADS, LENGTH, WIDTH / HEADS];
  const kernel = { blocks: 2048, threads: 128, registers: 168, shared: 65536 };
  const name = 'aten::_scaled_dot_product_flash_attention';
  return {
    name,
    args: inputs([dims, dims, dims], ['0.', 'True']),
    kernel: { ...kernel, name: 'void made_up::attention_fwd<128, true>(Params)', us: 410 },
    bytes: bytesOf(dims),
    backward: () => [
      {
        name: `${name}_backward`,
        args: inputs(Array(8).fill(dims), [`${LENGTH}`, `${LENGTH}`, '0.', 'True']),
        kernel: { ...kernel, name: 'void made_up::attention_bwd<128, true>(Params)', us: 1180 },
      },
    ],
  };
}

/** Plays the host and the GPU: the host's calls take little time, and each stream runs its kernels in order. */
class Recorder {
  events = [];
  now = 0;
  thread = MAIN;
  streamEnds = { [COMPUTE_STREAM]: 0, [NCCL_STREAM]: 0 };
  #ids = 0;
  #allocated = WEIGHT_BYTES;
  #reserved = 0;

  constructor(rank) {
    this.rank = rank;
  }

  #add(event) {
    const rounded = (us) => us && Number(us.toFixed(3));
    this.events.push({
      pid: 900 + this.rank,
      tid: this.thread,
      ...event,
      ts: rounded(event.ts),
      dur: rounded(event.dur),
    });
  }

  span(cat, name, inside, args) {
    const ts = this.now++;
    inside();
    this.#add({ ph: 'X', cat, name, ts, dur: ++this.now - ts, args });
    this.now++;
  }

  python(name, inside) {
    this.span('python_function', name, inside);
  }

  module(name, source, inside) {
    this.python(`nn.Module: ${name}`, () => this.python(`${source}: forward`, inside));
  }

  /** Returns the block of memory that it allocated, if `bytes` are given. */
  operator({ name, args, kernel, bytes }, sequence) {
    const id = { 'External id': ++this.#ids };
    const block = bytes && { bytes, address: 4096 * this.#ids };
    const inside = () => {
      if (block) this.changeMemory(block, 1);
      this.#launch(kernel, id);
    };
    this.span('cpu_op', name, inside, { ...id, ...args, 'Sequence number': sequence });
    return block;
  }

  #launch({ name, us, blocks, threads, registers, shared, stream = COMPUTE_STREAM, args, endsAt }, id) {
    const ids = { ...id, correlation: 100_000 + this.#ids };
    this.span('cuda_runtime', 'cudaLaunchKernel', () => (this.now += 4), ids);
    const ts = Math.max(this.now + 3, this.streamEnds[stream] + 1, this.streamEnds[COMPUTE_STREAM] + 1);
    const dur = endsAt ? endsAt(ts) - ts : us * (1 + 0.02 * Math.sin(7 * this.#ids));
    this.streamEnds[stream] = ts + dur;
    const shape = {
      grid: [blocks, 1, 1],
      block: [threads, 1, 1],
      'registers per thread': registers,
      'shared memory': shared,
    };
    this.#add({
      ph: 'X',
      cat: 'kernel',
      name,
      pid: this.rank,
      tid: stream,
      ts,
      dur,
      args: { ...ids, device: this.rank, stream, ...shape, ...args },
    });
  }

  changeMemory({ bytes, address }, sign) {
    this.#allocated += sign * bytes;
    this.#reserved = Math.max(this.#reserved, Math.ceil(this.#allocated / 2 ** 30) * 2 ** 30);
    const totals = { 'Total Allocated': this.#allocated, 'Total Reserved': this.#reserved };
    const args = { ...totals, Bytes: sign * bytes, Addr: address, 'Device Type': 1, 'Device Id': this.rank };
    this.#add({ ph: 'i', cat: 'cpu_instant_event', s: 't', name: '[memory]', ts: this.now++, args });
  }

  /** The next kernel waits for the collectives. */
  joinStreams() {
    this.streamEnds[COMPUTE_STREAM] = Math.max(...Object.values(this.streamEnds));
  }

  waitForGpu() {
    const wait = () => (this.now = Math.max(this.now, ...Object.values(this.streamEnds)) + 5);
    this.span('cuda_runtime', 'cudaStreamSynchronize', wait, { correlation: 100_000 + ++this.#ids });
  }
}

/** Returns what each layer leaves for the backward pass. */
function forward(recorder, step) {
  const [narrow, wide] = [
    [TOKENS, WIDTH],
    [TOKENS, 4 * WIDTH],
  ];
  return Array.from({ length: LAYERS }, (_, layer) => {
    const tape = [];
    const run = (operator) => {
      const sequence = 1000 * step + 100 * layer + tape.length;
      recorder.now += 60;
      tape.push({ operator, sequence, block: recorder.operator(operator, sequence) });
    };
    const linear = (from, to) =>
      recorder.module('Linear_0', 'torch/nn/modules/linear.py(124)', () => run(matmul(TOKENS, from, to)));
    const norm = () =>
      recorder.module('LayerNorm_0', 'torch/nn/modules/normalization.py(216)', () =>
        run(
          streaming(
            'aten::native_layer_norm',
            'void made_up::layer_norm_kernel<bf16, float>(int, bf16 const*)',
            narrow,
          ),
        ),
      );
    recorder.module(`Block_${layer}`, 'model.py(71)', () => {
      norm();
      recorder.module(`Attention_${layer}`, 'model.py(28)', () => {
        linear(WIDTH, 3 * WIDTH);
        run(attention());
        linear(WIDTH, WIDTH);
      });
      norm();
      recorder.module(`MLP_${layer}`, 'model.py(54)', () => {
        linear(WIDTH, 4 * WIDTH);
        recorder.python('model.py(9): gelu', () => {
          for (const [name, inputCount] of [
            ['pow', 1],
            ['add', 2],
            ['tanh', 1],
            ['mul', 2],
          ])
            run(elementwise(name, wide, inputCount));
        });
        linear(4 * WIDTH, WIDTH);
      });
      run(elementwise('add', narrow, 2));
    });
    return tape;
  });
}

function collective(recorder, kind, elements, endsAt) {
  const sizes = { 'In msg nelems': elements, 'Out msg nelems': elements, dtype: 'BFloat16' };
  const args = { 'Collective name': kind, ...sizes, 'Group size': 2, 'Process Group Name': '0' };
  const shape = { blocks: 24, threads: 512, registers: 96, shared: 0, stream: NCCL_STREAM };
  const transferUs = 15 + bytesOf([elements]) / 0.09e6;
  const kernel = {
    name: `ncclDevKernel_made_up_${kind}`,
    ...shape,
    args,
    endsAt: (start) => endsAt(start + transferUs),
  };
  recorder.span('cpu_op', `c10d::${kind}_`, () =>
    recorder.operator({ name: 'record_param_comms', args, kernel }),
  );
}

function backward(recorder, tapes, endsAt) {
  recorder.thread = AUTOGRAD;
  for (const tape of tapes.toReversed()) {
    for (const { operator, sequence, block } of tape.toReversed()) {
      const node = `autograd::engine::evaluate_function: ${operator.name.replace(/aten::_?/, '')}Backward0`;
      const inside = () => {
        recorder.now += 80;
        for (const gradient of operator.backward()) recorder.operator({ ...gradient, bytes: undefined });
        recorder.changeMemory(block, -1);
      };
      recorder.span('cpu_op', node, inside, { 'Sequence number': sequence, 'Fwd thread id': 1 });
    }
    recorder.span('cpu_op', 'autograd::engine::evaluate_function: torch::autograd::AccumulateGrad', () =>
      collective(recorder, 'allreduce', 12 * WIDTH * WIDTH, endsAt),
    );
  }
  recorder.thread = MAIN;
}

/** `endsAt` gives the end of each collective from when it would end without waiting. */
function record(rank, endsAt) {
  const recorder = new Recorder(rank);
  const pause = (us) => () => (recorder.now += us);
  const trainStep = (step) => {
    let tapes;
    const loader = 'enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__';
    recorder.python('data.py(33): next_batch', () =>
      recorder.span('user_annotation', loader, pause(16_000 + 5000 * rank)),
    );
    recorder.span('user_annotation', 'DistributedDataParallel.forward', () => {
      collective(recorder, 'broadcast', 32 * WIDTH, endsAt);
      recorder.joinStreams();
    });
    recorder.module('Transformer_0', 'model.py(96)', () => (tapes = forward(recorder, step)));
    recorder.python('train.py(27): log_loss', () => {
      recorder.span('cpu_op', 'aten::item', () =>
        recorder.span('cpu_op', 'aten::_local_scalar_dense', () => recorder.waitForGpu()),
      );
      recorder.now += 3800 + 20 * rank;
    });
    recorder.python('torch/_tensor.py(570): backward', () => {
      recorder.operator({ ...elementwise('fill_', [1024]), bytes: undefined });
      backward(recorder, tapes, endsAt);
    });
    recorder.span('user_annotation', 'Optimizer.step#AdamW.step', () => {
      recorder.joinStreams();
      const kernel = {
        name: 'void made_up::multi_tensor_apply_kernel<made_up::FusedAdam>(Tensors)',
        blocks: 3200,
        threads: 512,
        registers: 64,
        shared: 0,
        us: 1500,
      };
      recorder.operator({ name: 'aten::_fused_adamw_', kernel });
    });
    recorder.python('train.py(34): log_grad_norm', () =>
      recorder.span('cpu_op', 'aten::item', () => recorder.waitForGpu()),
    );
  };
  for (let step = 1; step <= STEPS; step++)
    recorder.span('user_annotation', `ProfilerStep#${step}`, () =>
      recorder.python('train.py(41): train_step', () => trainStep(step)),
    );
  return recorder.events;
}

export function trainingTrace(device, rank) {
  // Rank 1 is never the first to arrive, so rank 0 ends each collective when rank 1 does.
  const ends = [];
  const slower = record(1, (end) => ends[ends.push(end) - 1]);
  return {
    schemaVersion: 1,
    traceName: 'made up',
    deviceProperties: [{ id: rank, ...device }],
    distributedInfo: { backend: 'nccl', rank, world_size: 2 },
    traceEvents: rank === 1 ? slower : record(0, (end) => Math.max(ends.shift(), end)),
  };
}
