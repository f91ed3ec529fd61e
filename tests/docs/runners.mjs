// What running a fenced block means, by its language.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { loadCatalogue, SectionRegistry } from 'warplens';
import { ROOT } from '../../scripts/process.mjs';
import { programIn } from '../../scripts/python-environment.mjs';
import { launchChromium } from '../browser/support/chromium.mjs';
import { serveStatic } from '../browser/support/static-site.mjs';
import { CLI, scratch } from '../support/command.mjs';
import { CUSTOM_SECTION } from '../support/compute-trace.mjs';
import { PERFETTO_HEAD } from './reader-folder.mjs';

/** These need a GPU or change the machine. */
const OTHER_PROGRAMS =
  /^(apt-get|cargo|hipcc|ncu|npm install|nsys|nvcc|nvprof|pip|proton|python|runTracer.sh|rcprof|rocprof|rocprof-compute|rocprofv3|unitrace) /;
const SCRIPT_TAG = '<script src="/warplens/warplens-perfetto.js"></script>';
/** A statement on one line, and a literal as its comment. */
const STATED_RESULT = /^(?!const |let )(\S.*); \/\/ (['[].*['\]]|-?[\d._]+|true|false|null)$/gm;

function expectExit(status, program, args, { folder }) {
  const result = spawnSync(program, args, { cwd: folder, encoding: 'utf8' });
  expect(result.status, `${args.at(-1)}\n${result.stderr}`).toBe(status);
}

async function expectToServe(command, { folder }) {
  const server = spawn('sh', ['-c', `exec ${command} --port 0`], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  const [url] = String((await once(server.stdout, 'data'))[0]).match(/http:\S+/);
  expect((await fetch(url)).status).toBe(200);
}

async function runCommand(line, folder) {
  const [command, comment = ''] = line.split(/ +# /);
  const ours = command.replace(/^(npx )?warplens /, `"${process.execPath}" "${CLI}" `);
  const [, npmScript] = command.match(/^npm (?:run )?(?!install)(\S+)/) ?? [];
  const [, nodeScript] = command.match(/^node (\S+)/) ?? [];
  if (/^(npx )?warplens serve\b/.test(command)) await expectToServe(ours, folder);
  else if (ours !== command) expectExit(/\bexits? 1\b/.test(comment) ? 1 : 0, 'sh', ['-c', ours], folder);
  else if (npmScript)
    expect(JSON.parse(readFileSync(join(ROOT, 'package.json'))).scripts).toHaveProperty(npmScript);
  else if (nodeScript) expect(existsSync(join(ROOT, nodeScript)), nodeScript).toBe(true);
  else expect(command).toMatch(OTHER_PROGRAMS);
}

/** Runs `script` once `head` has loaded the plugin. */
async function runInPerfetto(head, script) {
  const host = scratch();
  onTestFinished(host.remove);
  host.write('index.html', PERFETTO_HEAD + head);
  symlinkSync(join(ROOT, 'pkg/dist/script-tag'), join(host.folder, 'warplens'), 'junction');
  const site = await serveStatic(host.folder, { base: '/' });
  onTestFinished(site.close);
  const browser = await launchChromium({ origins: [site.origin] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);
  expect(await page.evaluate(async () => typeof (await window.warplens))).toBe('object');
  const given = { section: CUSTOM_SECTION, terminology: new SectionRegistry().getTerminologies().get('hip') };
  await page.evaluate((names) => void Object.assign(window, names), given);
  await page.evaluate(`(async () => { ${script}\n })()`);
}

export const RUNNERS = {
  async sh(text, folder) {
    const lines = text.replaceAll('\\\n', '').split('\n');
    for (const line of lines.filter((line) => /^[^#]/.test(line))) await runCommand(line, folder);
  },
  async js(text, folder) {
    if (text.includes('window.warplens')) return runInPerfetto(SCRIPT_TAG, text);
    const script = folder.write('example.mjs', text.replace(STATED_RESULT, 'assert.deepEqual($1, $2);'));
    expectExit(0, process.execPath, ['--import', new URL('given.mjs', import.meta.url).href, script], folder);
  },
  html: (text) => runInPerfetto(text, ''),
  json(text) {
    const value = JSON.parse(text);
    if ('tables' in value) new SectionRegistry().registerSection(value);
  },
  yaml(text, folder) {
    // Any other is a CI workflow, whose steps are commands.
    if (/^schemaVersion:/m.test(text)) return void loadCatalogue(text);
    const steps = [...text.matchAll(/\brun: (.+)/g)].map(([, command]) => command);
    expect(steps).not.toEqual([]);
    return RUNNERS.sh(steps.join('\n'), folder);
  },
  python(text, folder, fileName) {
    // Recording needs a GPU, so of a block without a name only the syntax is checked.
    const args = fileName ? [fileName] : ['-m', 'ast', folder.write('unnamed.py', text)];
    expectExit(0, programIn('python'), args, folder);
  },
};
