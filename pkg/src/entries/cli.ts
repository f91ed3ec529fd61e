#!/usr/bin/env node
import './node.js';
import { main } from '../cli/main.js';

// As in `warplens report … | head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 2));
process.exitCode = await main(process.argv.slice(2));
