import { messageOf } from '../engine/errors.js';
import { failureOf } from '../engine/worker-connection.js';

addEventListener(
  'message',
  ({ ports: [port, errors] }) => {
    if (!port) return;
    const worker = new Worker('worker.js', { type: 'module' });
    failureOf(worker).catch((error) => errors?.postMessage(messageOf(error)));
    worker.postMessage(port, [port]);
  },
  { once: true },
);
