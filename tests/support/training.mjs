// A made-up program with a host and a GPU, which writes the trace that PyTorch's profiler would. Times are in µs.
import { A100, trace } from './pytorch.mjs';

const LAUNCH_CALL = 5;
const START_DELAY = 1;

export const GEMM = 'ampere_fp16_s16816gemm_fp16_128x128_ldg8_f2f_nn';
export const ELEMENTWISE = 'void at::native::vectorized_elementwise_kernel<4, MadeUpFunctor>(int)';

export class Program {
  events = [];
  /** When the host and the GPU are free. */
  host = 1000;
  gpu = 0;
  thread = 1;
  #ids = 0;
  #steps = 0;
  #allocated = 0;

  /** Runs `body` inside a span. */
  span(cat, name, body = () => {}, args = {}) {
    const event = { ph: 'X', cat, name, pid: 9, tid: this.thread, ts: this.host++, args };
    this.events.push(event);
    body();
    event.dur = ++this.host - event.ts;
  }

  steps(count, body) {
    for (let index = 0; index < count; index++)
      this.annotation(`ProfilerStep#${this.#steps++}`, () => body(index));
    return this;
  }

  annotation = (name, body) => this.span('user_annotation', name, body);
  python = (frame, body) => this.span('python_function', frame, body);
  module = (name, body) => this.python(`nn.Module: ${name}_0`, body);
  work = (us) => (this.host += us);

  operator(name, body, { shapes, type = 'c10::Half', ...args } = {}) {
    const inputs = shapes && { 'Input Dims': shapes, 'Input type': shapes.map(() => type) };
    this.span('cpu_op', name, body, { 'External id': ++this.#ids, ...inputs, ...args });
  }

  /** A call of the runtime that takes this long. */
  call = (name, us) => this.span('cuda_runtime', name, () => this.work(us));

  synchronize(name = 'cudaStreamSynchronize') {
    this.call(name, Math.max(0, this.gpu - this.host) + 2);
  }

  /** Launches kernels, each given as its name, its time and any more arguments. */
  launch(kernels, { api = 'cudaLaunchKernel', delay = START_DELAY } = {}) {
    const correlation = 1e6 + ++this.#ids;
    this.span('cuda_runtime', api, () => this.work(LAUNCH_CALL), { correlation });
    for (const [name, dur, more] of kernels) {
      const ts = Math.max(this.gpu, this.host + delay);
      const args = { correlation, device: 0, stream: 7, grid: [4320, 1, 1], block: [256, 1, 1], ...more };
      this.events.push({ ph: 'X', cat: 'kernel', name, pid: 0, tid: 7, ts, dur, args });
      this.gpu = ts + dur;
    }
  }

  /** An operator with one kernel. */
  run(operator, kernel, us, inputs) {
    this.operator(operator, () => this.launch([[kernel, us]]), inputs);
  }

  matmul = (us = 1000, inputs = {}) => this.run('aten::mm', GEMM, us, inputs);

  allReduce(us) {
    const args = { 'Collective name': 'allreduce', 'In msg nelems': 1e6, 'Out msg nelems': 1e6 };
    const group = { dtype: 'Float', 'Group size': 2, 'Process Group Name': '0' };
    this.operator('record_param_comms', () =>
      this.launch([['ncclDevKernel_Generic', us, { ...args, ...group }]]),
    );
  }

  /** A negative size frees. */
  allocate(address, bytes) {
    this.#allocated += bytes;
    const args = {
      Addr: address,
      Bytes: bytes,
      'Total Allocated': this.#allocated,
      'Device Type': 1,
      'Device Id': 0,
    };
    this.events.push({
      ph: 'i',
      cat: 'cpu_instant_event',
      name: '[memory]',
      pid: 9,
      tid: this.thread,
      ts: this.host++,
      args,
    });
  }

  trace(header = {}) {
    return trace(this.events, { deviceProperties: [A100], ...header });
  }
}

/** The trace of a program that runs `step` so many times. */
export function stepsOf(step, { count = 4, header } = {}) {
  const program = new Program();
  return program.steps(count, (index) => step(program, index)).trace(header);
}

export const times = (count, body) => Array.from({ length: count }, body);
