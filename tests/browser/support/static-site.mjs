import { preview } from 'vite';

/** Serves a folder's files, and nothing else, under a sub-path. `requests` lists the paths that were asked for. */
export async function serveStatic(folder, { base = '/some/sub-path/', headers } = {}) {
  const requests = [];
  const server = await preview({
    configFile: false,
    logLevel: 'silent',
    appType: 'mpa',
    base,
    build: { outDir: folder },
    preview: { host: '127.0.0.1', port: 0, headers },
  });
  server.httpServer.prependListener('request', (request) => requests.push(request.url));
  const [url] = server.resolvedUrls.local;
  return { url, origin: new URL(url).origin, requests, close: () => server.close() };
}
