import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openProfile } from 'warplens';
import { runCapped } from '../support/capped.mjs';
import { HOSTILE } from '../support/hostile-inputs.mjs';
import { launch } from '../support/pytorch.mjs';

test.each(Object.entries(HOSTILE))('%s ends within the caps', async (name, { expected, memoryMib = 384 }) => {
  expect(await runCapped('hostile-inputs.mjs', [name], memoryMib)).toMatch(expected);
});

test('a large trace is no bomb, even if it repeats itself far more than real ones', async () => {
  const [operator, , kernel] = launch({ name: 'gemm', ts: 10, dur: 5 });
  const filler = `${JSON.stringify({ ...operator, cat: 'python_function' })},\n`;
  const member = gzipSync(`${filler.repeat(10_000)}${JSON.stringify(kernel)},`);
  const profile = await openProfile(Buffer.concat([gzipSync('['), ...Array(300).fill(member)]));
  expect(300 * 10_000 * filler.length).toBeGreaterThan(256 << 20);
  expect(profile.summary().launchCount).toBe(300);
  profile.free();
});
