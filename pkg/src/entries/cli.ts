#!/usr/bin/env node
import './node.js';
import { isMainThread } from 'node:worker_threads';
import { main } from '../cli/main.js';
import { serveRanks } from '../cli/ranks.js';

// As in `warplens report … | head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 2));
if (isMainThread) process.exitCode = await main(process.argv.slice(2));
else serveRanks();
