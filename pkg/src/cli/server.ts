import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** All that is served. */
export interface Site {
  /** By URL prefix; the first that fits is used. */
  folders: Record<string, string>;
  /** By URL path. */
  files?: Record<string, string>;
  /** Stands in for the root's `index.html`. */
  index?: string;
}

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** Listens on loopback and returns the origin. */
export async function startServer(site: Site, port: number): Promise<string> {
  const server = createServer((request, response) => {
    respond(site, request, response).catch(() => {
      if (response.headersSent) response.destroy();
      else response.writeHead(404).end('Not found');
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function respond(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  // Another site could point its own name at this address and read the profile. Any port will do, for SSH tunnels.
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(request.headers.host ?? '')) {
    response.writeHead(403).end('Only 127.0.0.1 and localhost are served');
    return;
  }
  const path = decodeURIComponent(new URL(request.url ?? '/', 'http://localhost').pathname).replace(
    /\/$/,
    '/index.html',
  );
  const type = TYPES[extname(path)] ?? 'application/octet-stream';
  const headers = { 'content-type': type, 'cache-control': 'no-cache', 'x-content-type-options': 'nosniff' };
  if (path === '/index.html' && site.index !== undefined) {
    response.writeHead(200, headers).end(site.index);
    return;
  }
  const file = site.files?.[path] ?? (await fileInFolders(site.folders, path));
  const entry = await stat(file);
  if (!entry.isFile()) throw new Error('Not a file');
  await pipeline(
    createReadStream(file),
    response.writeHead(200, { ...headers, 'content-length': entry.size }),
  );
}

async function fileInFolders(folders: Site['folders'], path: string): Promise<string> {
  const [prefix, folder] = Object.entries(folders).find(([prefix]) => path.startsWith(prefix)) ?? [];
  if (prefix === undefined || folder === undefined) throw new Error('In no folder');
  const root = await realpath(folder);
  const file = await realpath(join(root, path.slice(prefix.length)));
  if (!file.startsWith(root + sep)) throw new Error('Outside the folder');
  return file;
}
