import { readFileSync } from 'node:fs';
import { isMainThread, Worker } from 'node:worker_threads';
import { initializeNow } from '../engine/full-module.js';
import { zlibInflater } from '../engine/inflating-zlib.js';
import { partReader } from '../engine/parts.js';
import { useInflater, usePartReader } from '../engine/reading.js';

const module = new WebAssembly.Module(readFileSync(new URL('./warplens.wasm', import.meta.url)));
initializeNow(module);
useInflater(zlibInflater);

// A program that runs us in threads has divided the cores already, and one with `--permission` may not start any.
if (isMainThread && (process.permission?.has('worker') ?? true)) {
  const script = new URL('./node-helper.js', import.meta.url);
  // The program's own flags and NODE_OPTIONS, such as --eval or --import, are not meant for a helper.
  usePartReader(
    partReader(
      (ports) =>
        new Worker(script, { workerData: { module, ports }, transferList: ports, execArgv: [], env: {} }),
    ),
  );
}

export * from '../api/index.js';
