// Made-up PyTorch traces of any size, in chunks.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { A100, launch } from '../../tests/support/pytorch.mjs';
import { seededRandom } from './measure.mjs';

const STEPS_PER_CHUNK = 2000;
const OPERATORS = ['empty', 'as_strided', 'result_type', 'convolution', 'add_', 'cudnn_batch_norm', 'view'];
const THREAD = '"pid":2910249,"tid":2910249';
const STREAM = '"pid":0,"tid":7';

/** Per kernel five operators, three calls and five flow events, at the lengths and in the order of a training run. */
function* trainingChunks() {
  const random = seededRandom();
  let [ns, id] = [4_458_676_967_609_929, 0];
  const times = () => `"ts":${(ns += random(9000)) / 1000},"dur":${(1000 + random(random(90_000))) / 1000}`;
  const event = (category, name, track, args) =>
    `,\n{"ph":"X","cat":"${category}","name":"${name}",${track},${times()},"args":{"External id":${id},${args}}}`;
  const flow = (phase, track, correlation) =>
    `,\n{"ph":"${phase}","id":${correlation},${track},"ts":${ns / 1000},"cat":"ac2g","name":"ac2g","bp":"e"}`;
  const operator = () =>
    event(
      'cpu_op',
      `aten::${OPERATORS[random(OPERATORS.length)]}`,
      THREAD,
      `"Record function id":${++id},"Ev Idx":${id}`,
    );
  const call = (name, correlation) =>
    event('cuda_runtime', name, THREAD, `"cbid":211,"correlation":${correlation}`) +
    flow('s', THREAD, correlation);
  const kernel = (kind, correlation) => {
    const functor = `at::native::MadeUpFunctor${kind}<float>, at::detail::Array<char*, 3> `;
    const args =
      `"queued":0,"device":0,"context":1,"stream":7,"correlation":${correlation},"registers per thread":${16 + kind},` +
      `"shared memory":${kind * 512},"blocks per SM":9.481482,"warps per SM":75.851852,` +
      `"grid":[${64 << random(4)},1,1],"block":[128,1,1],"est. achieved occupancy %":100`;
    const name = `void at::native::vectorized_elementwise_kernel<4, ${functor}>(int, ${functor})`;
    return event('kernel', name, STREAM, args) + flow('f', STREAM, correlation);
  };
  const step = () => {
    const operators = Array.from({ length: 5 }, operator).join('');
    const queries = [1, 2].map((offset) => call('cudaStreamIsCapturing', 8 * id + offset)).join('');
    return [
      operators,
      queries + flow('f', THREAD, 8 * id + 1) + kernel(random(80), 8 * id) + call('cudaLaunchKernel', 8 * id),
    ];
  };
  for (;;) {
    const steps = Array.from({ length: STEPS_PER_CHUNK }, step);
    yield [0, 1].flatMap((side) => steps.map((each) => each[side])).join('');
  }
}

/** Short events, with twice the kernels to the megabyte, and operators, calls and kernels in turn. */
function* denseChunks() {
  let index = 0;
  const step = () => {
    const name = `void made_up::kernel_${index % 50}<float>(float*)`;
    const [operator, call, kernel] = launch({ name, ts: 4e12 + index * 50.125, dur: 9.5 });
    const flow = { ph: 'f', id: index++, pid: 0, tid: 7, ts: kernel.ts, cat: 'ac2g', name: 'ac2g', bp: 'e' };
    return [...Array(5).fill(operator), call, kernel, ...Array(4).fill(flow)];
  };
  for (;;) yield `,${JSON.stringify(Array.from({ length: STEPS_PER_CHUNK }, step).flat()).slice(1, -1)}`;
}

function* traceOf(chunks, megabytes) {
  const metadata = { ph: 'M', name: 'process_name', pid: 0, tid: 0, args: { name: 'python' } };
  yield Buffer.from(JSON.stringify({ deviceProperties: [A100], traceEvents: [metadata] }).slice(0, -2));
  let size = 0;
  for (const chunk of chunks) {
    yield Buffer.from(chunk);
    if ((size += chunk.length) >= megabytes * 1e6) break;
  }
  yield Buffer.from(']}');
}

export const trainingTrace = (megabytes) => traceOf(trainingChunks(), megabytes);
export const denseTrace = (megabytes) => traceOf(denseChunks(), megabytes);

/** Pipes `stages` into a file of the scratch folder, and returns its path. */
export async function writeChunks(files, name, ...stages) {
  const path = join(files.folder, name);
  await pipeline(...stages, createWriteStream(path));
  return path;
}
