import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { scratch } from '../support/command.mjs';

/** A project with our published types installed, and no other package. */
function projectWithTypes() {
  const project = scratch();
  onTestFinished(project.remove);
  for (const path of ['package.json', 'pkg/dist/types']) {
    cpSync(join(ROOT, path), join(project.folder, 'node_modules/warplens', path), { recursive: true });
  }
  return project;
}

function expectToCompile(project, program) {
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', program];
  const tsc = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags], {
    cwd: project.folder,
  });
  expect([tsc.status, String(tsc.stdout)]).toEqual([0, '']);
}

test('the published types stand without our dependencies and hide the internals', () => {
  const project = projectWithTypes();
  const program = project.write(
    'program.mts',
    `import { openProfile } from 'warplens';
     import { occupancy } from 'warplens/calculator';
     import { mountCalculator } from 'warplens/tools';
     import { initialize } from 'warplens/slim';
     import { mountViewer } from 'warplens/viewer';
     import { installPlugin } from 'warplens/perfetto';
     const profile = await openProfile(new Uint8Array());
     mountViewer(document.body).select(profile.launch(0).index);
     // @ts-expect-error
     profile.ask('summary', {});
     export { initialize, installPlugin, mountCalculator, occupancy };`,
  );
  expectToCompile(project, program);
});

test('the page uses only what the published types offer', () => {
  const project = projectWithTypes();
  for (const path of ['www/src', 'node_modules/@types/mithril']) {
    cpSync(join(ROOT, path), join(project.folder, path), { recursive: true });
  }
  project.write('package.json', '{ "type": "module" }');
  expectToCompile(project, 'www/src/page.ts');
});
