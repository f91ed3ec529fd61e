// Measures the figures of docs/performance.md. Usage: run.mjs [PART...] [--trace FILE] [--rank-trace FILE] [--library FILE] [--vectors FILE]
import { parseArgs } from 'node:util';
import { runAsCommand } from '../scripts/process.mjs';
import { scratch } from '../tests/support/command.mjs';

const PARTS = [
  'size',
  'trace',
  'page',
  'huge',
  'counters',
  'python',
  'database',
  'library',
  'scaling',
  'ranks',
  'table',
  'occupancy',
  'plugin',
];

await runAsCommand(async () => {
  const options = {
    trace: { type: 'string' },
    'rank-trace': { type: 'string' },
    library: { type: 'string' },
    vectors: { type: 'string' },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((part) => !PARTS.includes(part));
  if (unknown) throw new Error(`${unknown} is not a part: expected ${PARTS.join(', ')}.`);

  for (const part of positionals.length ? positionals : PARTS) {
    const { title, measure } = await import(`./${part}.mjs`);
    console.log(`\n${title}`);
    const files = scratch();
    try {
      console.table(await measure({ ...values, files }));
    } finally {
      files.remove();
    }
  }
});
