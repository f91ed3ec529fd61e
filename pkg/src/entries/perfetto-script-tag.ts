import { sideload } from '../perfetto/sideload.js';
import { workerConnection } from '../viewer/connection.js';

const { src } = document.currentScript as HTMLScriptElement;
void sideload(new URL('warplens.wasm', src), () =>
  workerConnection(new Worker(new URL('worker.js', src), { type: 'module' })),
);
