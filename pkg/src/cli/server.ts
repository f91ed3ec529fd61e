import { on, once } from 'node:events';
import { open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import type { HostCall, Visit } from '../model.js';

type Response = Extract<HostCall, { respond: unknown }>['respond'];

/** Hands requests to the command one at a time, and sends what it answers. */
export class Server {
  #requests: AsyncIterator<unknown[]> | undefined;
  #waiting: ServerResponse | undefined;

  /** Returns the port, or `null` if it is taken. */
  async listen(address: string, port: number): Promise<number | null> {
    const server = createServer();
    try {
      await once(server.listen(port, address), 'listening');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return null;
      throw error;
    }
    this.#requests = on(server, 'request');
    return (server.address() as AddressInfo).port;
  }

  async nextVisit(): Promise<Visit> {
    const [request, response] = (await this.#requests?.next())?.value as [IncomingMessage, ServerResponse];
    this.#waiting = response;
    return { host: request.headers.host ?? '', target: request.url ?? '/' };
  }

  respond(response: Response): void {
    const to = this.#waiting;
    if (to)
      send(response, to).catch(() => (to.headersSent ? to.destroy() : to.writeHead(404).end('Not found')));
  }
}

async function send({ status, headers, body }: Response, to: ServerResponse): Promise<void> {
  const known = Object.fromEntries(headers);
  if ('text' in body) return void to.writeHead(status, known).end(body.text);
  const file = await open(body.file);
  const { size } = await file.stat();
  await pipeline(file.createReadStream(), to.writeHead(status, { ...known, 'content-length': size }));
}
