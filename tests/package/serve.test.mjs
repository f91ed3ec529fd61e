import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { CLI, scratch, serve } from '../support/command.mjs';

const files = scratch();
afterAll(files.remove);

function statuses({ origin }, requests) {
  const status = (options) =>
    new Promise((resolve, reject) =>
      get(origin, options, (response) => resolve(response.resume().statusCode)).on('error', reject),
    );
  return Promise.all(requests.map(status));
}

test('the socket is bound to loopback alone', () => {
  const spy = `import { Server } from 'node:net';
    const { listen } = Server.prototype;
    Server.prototype.listen = function (...args) {
      return listen.apply(this, args).once('listening', () => (console.log(this.address().address), process.exit()));
    };`;
  const args = ['--import', pathToFileURL(files.write('spy.mjs', spy)).href, CLI, 'serve', '--port', '0'];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toBe('127.0.0.1\n');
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
