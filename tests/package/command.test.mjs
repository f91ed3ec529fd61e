import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { scratch, serve, warplens } from '../support/command.mjs';
import { THREE_KERNELS, trace } from '../support/pytorch.mjs';

const files = scratch();
const TRACE = files.write('trace.json', trace(THREE_KERNELS));
afterAll(files.remove);

test('report prints a table, with escape codes made harmless', () => {
  const { status, stdout, stderr } = warplens('report', TRACE);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/60% +600 µs +2 +300 µs +±47% +4320 +256 +64 +64 KiB +25% +shared memory +gemm\n/);
  expect(stdout).not.toContain('\x1b');
});

test('--detail kernels leaves out what the host did', () => {
  const sample = join(ROOT, 'www/public/samples/made-up-training-rank0.pt.trace.json.gz');
  const hasOperators = (...flags) =>
    warplens('report', sample, ...flags).stdout.includes('Costliest operators');
  expect([hasOperators(), hasOperators('--detail', 'kernels')]).toEqual([true, false]);
});

test('--json has a schema version', () => {
  const report = JSON.parse(warplens('report', TRACE, '--json').stdout);
  expect(report).toMatchObject({
    schemaVersion: 2,
    summary: { launchCount: 4 },
    kernels: [{ launchCount: 2 }, {}, {}],
  });
  const result = JSON.parse(
    warplens('occupancy', '--arch=sm_80', '--block-size=256', '--registers=64', '--json').stdout,
  );
  expect(result).toMatchObject({ schemaVersion: 1, occupancyPct: 50, advice: { bestBlockSize: 1024 } });
});

test.each([
  [['report', 'missing.json'], /missing.json: there is no such file/],
  [['report', TRACE, '--sort', 'size'], /sortBy.*total/],
  [['occupancy', '--arch', 'sm_80'], /--block-size: /],
  [['occupancy', '--arch', 'sm_80', '--block-size', 'many'], /--block-size: .*whole number/],
  [['frobnicate'], /no command/],
])('%j exits with 2', (args, message) => {
  expect(warplens(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('serve gives out only what it was given, and only to this machine', async () => {
  const server = await serve(TRACE);
  onTestFinished(server.close);
  const status = (path, headers) =>
    new Promise((resolve) =>
      get(server.origin, { path, headers }, (response) => resolve(response.resume().statusCode)),
    );
  const paths = ['/', '/profile/trace.json', '/..%2fcli.js', '/profile/..%2f..%2fcli.js', '/%'];
  expect(await Promise.all(paths.map((path) => status(path)))).toEqual([200, 200, 404, 404, 404]);
  expect(await status('/profile/trace.json', { host: 'made-up.example' })).toBe(403);
});
