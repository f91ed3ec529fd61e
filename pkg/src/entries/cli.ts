#!/usr/bin/env node
import './node.js';
import { isMainThread } from 'node:worker_threads';
import { main } from '../cli/main.js';
import { serveRanks } from '../cli/ranks.js';

// A reader that has left, as in `warplens compare … | head`, must not change the exit code.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exit(2);
});
if (isMainThread) process.exitCode = await main(process.argv.slice(2));
else serveRanks();
