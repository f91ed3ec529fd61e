import { readFileSync } from 'node:fs';
import { messageOf } from '../engine/errors.js';
import type { Command } from './command.js';
import { compare } from './compare.js';
import { devices } from './devices.js';
import { occupancy } from './occupancy.js';
import { report } from './report.js';
import { serve } from './serve.js';

const BAD_INPUT = 2;
const COMMANDS = new Map<string, Command>(Object.entries({ report, compare, occupancy, devices, serve }));

const USAGE = `Usage: warplens COMMAND [options]

${[...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(11)}${summary}`).join('\n')}

warplens COMMAND --help lists a command's options.`;

export async function main([name = '', ...args]: string[]): Promise<number> {
  const command = COMMANDS.get(name);
  if ([name, ...args].some((arg) => arg === '--help' || arg === '-h') || name === 'help') {
    console.log(command?.help ?? USAGE);
    return 0;
  }
  if (name === '--version') {
    const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8');
    console.log((JSON.parse(manifest) as { version: string }).version);
    return 0;
  }
  try {
    if (!command) throw new Error(`${name ? `there is no command "${name}"` : 'give a command'}\n\n${USAGE}`);
    return await command.run(args);
  } catch (error) {
    // A message may quote a file, which must not drive the terminal.
    console.error(`warplens: ${messageOf(error).replace(/(?!\n)\p{Cc}/gu, '\ufffd')}`);
    return BAD_INPUT;
  }
}
