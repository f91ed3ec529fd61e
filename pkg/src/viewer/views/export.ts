import m from 'mithril';
import type { ReportFormat } from '../../model.js';
import type { Workspace } from '../workspace.js';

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
  const choices = (baseline.comparison ? ['Comparison', 'Report'] : ['Report']).flatMap((kind) =>
    FORMATS.map(([format, label, extension]) => ({
      label: `${kind} as ${label}`,
      file: `warplens-${kind.toLowerCase()}.${extension}`,
      write: () =>
        kind === 'Report'
          ? session.ask('report', { format, terminology })
          : session.ask('baselineReport', terminology, { format }),
    })),
  );
  const onchange = ({ target }: { target: HTMLSelectElement }): void => {
    const choice = choices[target.selectedIndex - 1];
    target.selectedIndex = 0;
    if (choice) void workspace.attempt(async () => download(choice.file, await choice.write()));
  };
  return m(
    'select.pf-wl-export',
    { 'aria-label': 'Export', onchange },
    m('option', 'Export'),
    choices.map(({ label }) => m('option', label)),
  );
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
