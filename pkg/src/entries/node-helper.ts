// A thread that reads parts of a large file.
import { workerData, type MessagePort } from 'node:worker_threads';
import { initializeNow } from '../engine/full-module.js';
import { LocalEngine } from '../engine/local.js';
import { serveParts } from '../engine/parts.js';

const { module, ports } = workerData as { module: WebAssembly.Module; ports: MessagePort[] };
initializeNow(module);
serveParts(ports, new LocalEngine());
