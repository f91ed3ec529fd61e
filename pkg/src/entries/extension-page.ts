import type { Connection } from '../engine/connection.js';
import { requestsTo } from '../engine/worker-connection.js';
import { sideload } from '../perfetto/sideload.js';

const base = new Promise<string>((resolve) => {
  const look = (): void => {
    const { warplensBase } = document.documentElement.dataset;
    if (warplensBase) resolve(warplensBase);
    else setTimeout(look, 10);
  };
  look();
});

/** The page may not start a Worker of the extension, but a frame of the extension may. Removing the frame ends it. */
function connect(): Connection {
  const { port1, port2 } = new MessageChannel();
  const frame = Object.assign(document.createElement('iframe'), { hidden: true });
  const failure = new Promise<never>((_, reject) => {
    const errors = new MessageChannel();
    errors.port1.onmessage = ({ data }) => reject(new Error(String(data)));
    void base.then((url) => {
      frame.onload = () =>
        frame.contentWindow?.postMessage(null, url.replace(/\/$/, ''), [port2, errors.port2]);
      frame.src = `${url}frame.html`;
    });
  });
  // The host empties <body>.
  document.documentElement.append(frame);
  return { ...requestsTo(port1), failure, close: () => frame.remove() };
}

void sideload(
  base.then((url) => new URL('warplens.wasm', url)),
  connect,
);
