import { A100, launch } from './pytorch.mjs';

export const LONG_TRACE_LAUNCHES = 4000;

/** Large enough to be read in parts, with few events. With `damaged`, every thousandth kernel has lost its first bytes. */
export function longTrace({ damaged = false } = {}) {
  const padding = { ph: 'M', name: 'note', args: { text: 'x'.repeat(20_000) } };
  const events = Array.from({ length: LONG_TRACE_LAUNCHES }, (_, at) => {
    const text = JSON.stringify([
      padding,
      ...launch({ name: `k${at % 7}`, ts: 1000 + 50 * at, dur: 1 + (at % 13) }),
    ]);
    return (damaged && at % 1000 === 500 ? text.replace('{"ph":"X","cat":"kernel"', '') : text).slice(1, -1);
  });
  return Buffer.from(`{"deviceProperties":[${JSON.stringify(A100)}],"traceEvents":[${events.join(',')}]}`);
}
