import { once } from 'node:events';
import { createServer } from 'node:http';

/** Starts a loopback proxy that forwards nothing. `refused` collects each URL, or `host:port` for a tunnel. */
export async function startRefusingProxy() {
  const refused = [];
  const server = createServer((request, response) => {
    refused.push(request.url);
    response.writeHead(403, { connection: 'close' }).end();
  });
  server.on('connect', (request, socket) => {
    refused.push(request.url);
    // The browser may hang up first.
    socket.on('error', () => socket.destroy());
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    refused,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
