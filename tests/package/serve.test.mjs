import { mkdirSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { Server } from 'node:net';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../pkg/src/cli/server.ts';
import { scratch, serve } from '../support/command.mjs';

const files = scratch();
afterAll(files.remove);

function statuses({ origin }, requests) {
  const status = (options) =>
    new Promise((resolve, reject) =>
      get(origin, options, (response) => resolve(response.resume().statusCode)).on('error', reject),
    );
  return Promise.all(requests.map(status));
}

test('the socket is bound to loopback alone', async () => {
  const listen = vi.spyOn(Server.prototype, 'listen');
  await startServer({ folders: {} }, 0);
  const [server] = listen.mock.contexts;
  onTestFinished(() => void server.close());
  expect(server.address().address).toBe('127.0.0.1');
});

test('a name that only resembles this machine is refused', async () => {
  const server = await serve();
  onTestFinished(server.close);
  const hosts = ['localhost:9', 'localhost.example', '127.0.0.1.example:80', 'example@localhost'];
  expect(
    await statuses(
      server,
      hosts.map((host) => ({ headers: { host } })),
    ),
  ).toEqual([200, 403, 403, 403]);
});

test("neither a profile's neighbours nor links out of a folder are served", async () => {
  mkdirSync(join(files.folder, 'ui'));
  files.write('ui/index.html', '<head>');
  symlinkSync(files.write('ui-notes.txt', 'private'), join(files.folder, 'ui/link.txt'));
  const server = await serve('--perfetto', join(files.folder, 'ui'), files.write('trace.json', '[]'));
  onTestFinished(server.close);
  const paths = ['/profile/ui-notes.txt', '/link.txt', '/..%2fui-notes.txt', '/warplens/..%2fcli.js', '/%00'];
  expect(
    await statuses(
      server,
      paths.map((path) => ({ path })),
    ),
  ).toEqual(paths.map(() => 404));
  expect(await statuses(server, [{ path: '/profile/trace.json' }])).toEqual([200]);
});
