import { messageOf } from '../api/errors.js';
import { workerConnection } from '../viewer/connection.js';

addEventListener(
  'message',
  ({ ports: [port, errors] }) => {
    if (!port) return;
    const worker = new Worker('worker.js', { type: 'module' });
    workerConnection(worker).failure.catch((error) => errors?.postMessage(messageOf(error)));
    worker.postMessage(port, [port]);
  },
  { once: true },
);
