import { sideload } from '../perfetto/sideload.js';
import { workerConnection } from '../engine/worker-connection.js';

const { src } = document.currentScript as HTMLScriptElement;
void sideload(new URL('warplens.wasm', src), () =>
  workerConnection(new Worker(new URL('worker.js', src), { type: 'module' })),
);
