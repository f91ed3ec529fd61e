import type { ReportFormat } from '../model.js';
import { wholeNumber } from './command.js';

const DEFAULT_ROWS = 25;
const FORMATS = ['json', 'markdown', 'csv', 'html'] as const;

export const FORMAT_FLAGS = {
  top: { type: 'string' },
  json: { type: 'boolean' },
  markdown: { type: 'boolean' },
  csv: { type: 'boolean' },
  html: { type: 'boolean' },
} as const;

export const FORMAT_HELP = `  --top N             How many kernels to list; 0 is all. Default: ${DEFAULT_ROWS} in text and Markdown, otherwise all
  --json              Print JSON
  --markdown          Print Markdown, as for a pull request
  --csv               Print CSV
  --html              Print one self-contained HTML file`;

type Values = { top?: string } & { [format in (typeof FORMATS)[number]]?: boolean };

export function outputOf(values: Values): { format: ReportFormat; limit: number | undefined } {
  const [format = 'text', other] = FORMATS.filter((flag) => values[flag]);
  if (other) throw new Error(`give one of --${format} and --${other}`);
  const defaultRows = format === 'text' || format === 'markdown' ? DEFAULT_ROWS : 0;
  return { format, limit: (wholeNumber('top', values.top) ?? defaultRows) || undefined };
}
