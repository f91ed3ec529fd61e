import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { scratch } from '../support/command.mjs';

test('the published types stand without our dependencies and hide the internals', () => {
  const project = scratch();
  onTestFinished(project.remove);
  for (const path of ['package.json', 'pkg/dist/types']) {
    cpSync(join(ROOT, path), join(project.folder, 'node_modules/warplens', path), { recursive: true });
  }
  const program = project.write(
    'program.mts',
    `import { openProfile } from 'warplens';
     import { initialize } from 'warplens/slim';
     import { mountViewer } from 'warplens/viewer';
     import { installPlugin } from 'warplens/perfetto';
     const profile = await openProfile(new Uint8Array());
     mountViewer(document.body).select(profile.launch(0).index);
     // @ts-expect-error
     profile.table({});
     export { initialize, installPlugin };`,
  );
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', program];
  const tsc = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags], {
    cwd: project.folder,
  });
  expect([tsc.status, String(tsc.stdout)]).toEqual([0, '']);
});
