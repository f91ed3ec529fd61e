import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import * as vite from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { ROOT } from '../../scripts/process.mjs';
import { launchChromium } from '../browser/support/chromium.mjs';
import { serveStatic } from '../browser/support/static-site.mjs';
import { expectText } from '../browser/support/views.mjs';
import { scratch } from '../support/command.mjs';
import { createProject, expectNodeAndCommandToWork, PROFILES } from './project.mjs';
import { copySources } from './sources.mjs';

const project = createProject();
const inProject = (...parts) => join(project.folder, ...parts);
const tool = (name) => join(ROOT, 'node_modules/.bin', name);
let tarball;

beforeAll(async () => {
  // npm runs `prepare` even with --ignore-scripts, which would rebuild pkg/dist under the other tests.
  const copy = scratch();
  copySources(copy.folder);
  cpSync(join(ROOT, 'pkg/dist'), join(copy.folder, 'pkg/dist'), { recursive: true });
  await project.run('npm', ['pkg', 'delete', 'scripts.prepare', '--prefix', copy.folder]);
  tarball = inProject((await project.run('npm', ['pack', '--silent', copy.folder])).trim());
  copy.remove();
  await project.install(tarball);
});
afterAll(project.remove);

async function expectAppToWork(site) {
  onTestFinished(() => site.close());
  const browser = await launchChromium({ origins: [new URL(site.url).origin] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  await page.goto(site.url);
  await expect
    .poll(async () => (faults.length ? faults : page.locator('input').first().isEnabled()))
    .toBe(true);
  for (const { name, kernel } of PROFILES) {
    await page.locator('body > input').setInputFiles(inProject(name));
    await expectText(page.locator('body > output'), kernel);
    // The overview names the kernel, and so do the details, on which a profile of one kernel opens.
    await expectText(page.locator('body > div'), kernel);
  }
  expect(faults).toEqual([]);
}

test('from Node and npx', () => expectNodeAndCommandToWork(project));

test('from require', async () => {
  const script = `const small = require('warplens/calculator'), { openProfile } = require('warplens');
    const { activeBlocks } = small.occupancy({ arch: 'sm_90', blockSize: 1024 });
    openProfile(require('node:fs').readFileSync('trace.json')).then((it) => console.log(activeBlocks + it.kernels()[0].name));`;
  expect(await project.run('node', [project.write('old.cjs', script)])).toMatch(/^2.*gemm/);
});

test('from a plain module script', async () => expectAppToWork(await serveStatic(project.folder)));

const VITE = { root: project.folder, configFile: false, logLevel: 'error' };

test('from an app that Vite has built', async () => {
  await vite.build({ ...VITE, base: './', build: { outDir: 'vite' } });
  await expectAppToWork(await serveStatic(inProject('vite')));
});

test("from Vite's development server", async () => {
  const server = await vite.createServer({ ...VITE, server: { host: '127.0.0.1', port: 0, watch: null } });
  await server.listen();
  await expectAppToWork({ url: server.resolvedUrls.local[0], close: () => server.close() });
});

test('from an app that webpack has built', async () => {
  const output = { path: inProject('webpack'), filename: 'main.js' };
  const stats = await new Promise((resolve, reject) =>
    webpack(
      { mode: 'production', context: project.folder, entry: './main.js', output, performance: false },
      (error, stats) => (error ? reject(error) : resolve(stats)),
    ),
  );
  expect(stats.toString('errors-warnings')).toMatch(/^webpack.* compiled successfully$/);
  cpSync(inProject('index.html'), inProject('webpack/index.html'));
  await expectAppToWork(await serveStatic(output.path));
});

test('publint finds nothing', async () => {
  expect(await project.run(tool('publint'), ['--strict', tarball])).toMatch(/All good/);
});

test('the types resolve wherever ES modules do', async () => {
  // The layout is otherwise chosen by the width of the terminal.
  const flags = ['--config-path', join(ROOT, '.attw.json'), '--format', 'table', '--no-color'];
  const report = await project.run(tool('attw'), [tarball, ...flags]);
  expect(report).toMatch(/bundler.*🟢/);
});

test('no published type is `any`', () => {
  const folder = inProject('node_modules/warplens/pkg/dist/types');
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.d.ts'));
  const hasAny = (node) => node.kind === ts.SyntaxKind.AnyKeyword || ts.forEachChild(node, hasAny);
  const parse = (name) =>
    ts.createSourceFile(name, readFileSync(join(folder, name), 'utf8'), ts.ScriptTarget.Latest);
  expect(names).toContain('model.d.ts');
  expect(names.filter((name) => hasAny(parse(name)))).toEqual([]);
});
