// `node scripts/python.mjs install` must have built the wheel.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TEST_WHEELS } from '../../scripts/python-environment.mjs';
import { expectPythonToWorkAfter } from './python-project.mjs';

test('the wheel needs neither Node nor Rust, and is one for every Python from 3.10', async () => {
  const [wheel] = readdirSync(TEST_WHEELS);
  expect(wheel).toContain('-cp310-abi3-');
  await expectPythonToWorkAfter(['--no-index', join(TEST_WHEELS, wheel)]);
});
