import { parseArgs, type ParseArgsConfig } from 'node:util';

export interface Command {
  summary: string;
  help: string;
  /** Returns the exit code. */
  run(args: string[]): number | Promise<number>;
}

type Flags = NonNullable<ParseArgsConfig['options']>;

export function parse<T extends Flags>(args: string[], options: T) {
  return parseArgs({ args, options, allowPositionals: true });
}

export function wholeNumber(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^-?\d+$/.test(text)) throw new Error(`--${flag}: found "${text}", expected a whole number`);
  return Number(text);
}
