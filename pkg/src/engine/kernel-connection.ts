import type { EngineRequest, EngineResponse } from '../model.js';
import type { Connection } from './connection.js';
import { errorOf, type ErrorData } from './errors.js';
import { encode, requestOf, resultOf, type Caller } from './protocol.js';
import { readFiles } from './reading.js';

type Reply = { id: string } & ({ result: EngineResponse } | { error: ErrorData });

/** The part of a notebook's widget that carries messages. python/warplens/_widget.py is at the other end. */
export interface Channel {
  send(message: unknown, callbacks: undefined, buffers: Uint8Array[]): void;
  on(event: 'msg:custom', listener: (reply: Reply) => void): void;
  off(event: 'msg:custom', listener: (reply: Reply) => void): void;
}

/** A line to the engine in a notebook's kernel. Closing it frees nothing there, as the profile is Python's. */
export function kernelConnection(channel: Channel): Connection {
  // Every view of a widget gets all its replies, also those of another window.
  const sender = Math.random().toString(36);
  const waiting = new Map<string, (reply: Reply) => void>();
  let count = 0;
  const receive = (reply: Reply): void => waiting.get(reply.id)?.(reply);
  channel.on('msg:custom', receive);

  const send = (request: EngineRequest): Promise<EngineResponse> =>
    new Promise((resolve, reject) => {
      const [id, { json, buffers }] = [`${sender} ${++count}`, encode(request)];
      waiting.set(id, (reply) => {
        waiting.delete(id);
        if ('error' in reply) reject(errorOf(reply.error));
        else resolve(reply.result);
      });
      // Jupyter would send the whole buffer that lies behind a part.
      const copies = buffers.map((bytes) => bytes.slice());
      channel.send({ id, request: json }, undefined, copies);
    });
  const kernel: Caller = {
    call: async (topic, name, args) => resultOf(await send(requestOf(topic, name, args)), topic, name),
  };
  return {
    send,
    readFiles: (source, options) => readFiles(kernel, source, options),
    close: () => channel.off('msg:custom', receive),
  };
}
