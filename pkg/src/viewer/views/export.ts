import type m from 'mithril';
import type { ReportFormat } from '../../model.js';
import { download } from '../files.js';
import { titleOf } from '../sources.js';
import type { Workspace } from '../workspace.js';
import { menuView } from './menu.js';

const FORMATS: [ReportFormat, label: string, extension: string][] = [
  ['html', 'HTML', 'html'],
  ['markdown', 'Markdown', 'md'],
  ['json', 'JSON', 'json'],
  ['csv', 'CSV', 'csv'],
  ['text', 'text', 'txt'],
];

export function exportMenu(workspace: Workspace): m.Children {
  const { session, settings, baseline } = workspace;
  const { terminology } = settings;
  const names: [string, string] = [baseline.name, titleOf(workspace.files) ?? 'the open profile'];
  // A part of a run would be no use as a baseline.
  const scope = workspace.isNarrowed || workspace.kernels.table.query.filter ? ' (whole run, no filter)' : '';
  const choices = (baseline.comparison ? ['Comparison', 'Report'] : ['Report']).flatMap((kind) =>
    FORMATS.map(([format, label, extension]) => ({
      label: `${kind} as ${label}${scope}`,
      file: `warplens-${kind.toLowerCase()}.${extension}`,
      write: () =>
        kind === 'Report'
          ? session.ask('report', { options: { format, terminology } })
          : session.ask('baselineReport', { options: { terminology, names }, format: { format } }),
    })),
  );
  const items = choices.map(({ label, file, write }) => ({
    label,
    run: () =>
      void workspace.attempt(async () => {
        const text = await write();
        if (text) download(file, text);
      }),
  }));
  return menuView('Export', items);
}
