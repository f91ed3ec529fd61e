import { openProfile } from 'warplens';
import { A100, launch } from '../tests/support/pytorch.mjs';
import { race, rounded, seededRandom } from './support/measure.mjs';

export const title = 'One million launches: ms until the Worker has its answer';

const LAUNCHES = 1_000_000;
const PAGE_ROWS = 100;
const STEP_US = 100;

async function* traceWith(kernelCount) {
  const random = seededRandom();
  yield Buffer.from(`{"deviceProperties":${JSON.stringify([A100])},"traceEvents":[{}`);
  for (let index = 0; index < LAUNCHES; index++) {
    const name = `void made_up::kernel_${random(kernelCount)}<float>(float*)`;
    const events = launch({ name, ts: 10 + index * STEP_US, dur: (1000 + random(90_000)) / 1000 });
    yield Buffer.from(`,${JSON.stringify(events).slice(1, -1)}`);
  }
  yield Buffer.from(']}');
}

/** Every kernel is expanded, so that the table has a row for each launch. No query repeats the one before. */
async function actionsOn(kernelCount) {
  const profile = await openProfile(traceWith(kernelCount));
  const expanded = profile.kernels().map(({ id }) => ({ kind: 'kernel', id }));
  const table = (rows, more) =>
    profile.ask('table', { query: { rows: { limit: PAGE_ROWS, ...rows }, expanded, ...more } });
  const details = (subject) => profile.ask('details', { subject, options: {} });
  const last = { kind: 'launch', id: LAUNCHES - 1 };
  let ranges = 0;
  const actions = {
    'sort by time': () => table({ sortBy: 'total' }),
    scroll: () => table({ sortBy: 'total', offset: LAUNCHES / 2 }),
    'select a launch': () => (table({ sortBy: 'total' }, { locate: last }), details(last)),
    'select a kernel': () => details(expanded[0]),
    'sort by name': () => table({ sortBy: 'name' }),
    filter: () => table({ filter: 'made_up kernel' }),
    'select half the time': () => table({ rangeNs: [0, LAUNCHES * STEP_US * 500 + ranges++] }),
  };
  const times = await race(Object.values(actions), 7);
  profile.free();
  return Object.fromEntries(Object.keys(actions).map((name, index) => [name, rounded(times[index])]));
}

export async function measure() {
  return { 'one kernel': await actionsOn(1), '500 kernels': await actionsOn(500) };
}
