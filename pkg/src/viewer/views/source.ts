// The Source view of a launch: what to measure, the code, and the instructions of the chosen line.
import m from 'mithril';
import type { InstructionList, SourcePage } from '../../model.js';
import { droppedFiles, pickFiles, type NamedBlob } from '../files.js';
import type { Workspace } from '../workspace.js';
import { valueOf } from './input.js';
import { barView, linkButton, withCode } from './parts.js';
import { SourceCode } from './source-code.js';

export function sourceView(workspace: Workspace, launch: number): m.Children {
  const { source: state, answers } = workspace;
  state.showLaunch(launch);
  const page = answers.get('sourcePage', { launch, choice: state.choice });
  if (!page) return m('.pf-wl-source');
  const line = state.line === null ? undefined : (state.line ?? page.costliestHere ?? undefined);
  const instructions = answers.get('instructions', { launch, choice: state.choice, line });
  const supply = (files: Promise<NamedBlob[]>): void =>
    void workspace.attempt(async () => supplySources(workspace, launch, await files));
  const request = page.requestForText;
  // Any other drop is left to the host, which opens it as a profile.
  const ondrop = (event: DragEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    if (event.dataTransfer) supply(droppedFiles(event.dataTransfer));
  };
  return m(
    '.pf-wl-source',
    request ? { ondragover: (event: DragEvent) => event.preventDefault(), ondrop } : {},
    controlsView(workspace, page),
    request &&
      m(
        '.pf-wl-notice.pf-wl-notice--info',
        m('span', request),
        m('button', { onclick: () => supply(pickFiles()) }, 'Choose the file…'),
      ),
    page.file === null && notesView(page),
    m(
      '.pf-wl-source__panes',
      page.file !== null && m(SourceCode, { page, state, chosen: line }),
      // It keeps its room while the instructions are on their way, or the code would scroll to the wrong place.
      m('.pf-wl-source__instructions', instructions && instructionsView(instructions)),
    ),
    page.file !== null && notesView(page),
  );
}

/** Of a folder, only the files that the launch names are read. */
async function supplySources(workspace: Workspace, launch: number, offered: NamedBlob[]): Promise<void> {
  if (offered.length === 0) return;
  const wanted = await workspace.session.ask('wantedSources', {
    launch,
    paths: offered.map(({ name }) => name),
  });
  if (wanted.length === 0)
    throw new Error(
      'None of these is a source file that this kernel lacks. If several files have the same name, drop the folder that tells them apart. To open another profile, leave the Source view first.',
    );
  const read = offered
    .filter((_, index) => wanted.includes(index))
    .map(async ({ name, data }) => ({ path: name, text: await data.text() }));
  await workspace.session.ask('addSources', { files: await Promise.all(read) });
  workspace.error = undefined;
  workspace.source.mustScroll = true;
  workspace.refresh();
}

function controlsView({ source: state }: Workspace, page: SourcePage): m.Children {
  return [
    m(
      '.pf-wl-controls',
      m(
        '.pf-wl-segments',
        { role: 'group', 'aria-label': 'Measure' },
        page.measures.map(([measure, label]) =>
          m(
            'button',
            {
              'aria-pressed': String(measure === page.measure),
              onclick: () => state.choose({ measure, file: undefined }),
            },
            label,
          ),
        ),
      ),
      page.files.length > 1 &&
        m(
          'select',
          { 'aria-label': 'Source file', onchange: (event: Event) => state.choose({ file: valueOf(event) }) },
          page.files.map(([path, label]) =>
            m('option', { value: path, selected: path === page.file }, label),
          ),
        ),
      page.hasToolkitCode &&
        m(
          'label',
          m('input[type=checkbox]', {
            checked: !state.choice.isInnermost,
            onchange: () => state.choose({ isInnermost: !state.choice.isInnermost, file: undefined }),
          }),
          'Count the toolkit’s code at its callers',
        ),
    ),
    page.costliest.length > 0 &&
      m(
        '.pf-wl-controls.pf-wl-source__jumps',
        m('span.pf-wl-minor', 'Hottest lines'),
        page.costliest.map((line, index) =>
          m(
            'span',
            linkButton(line.place, () => state.jumpTo(line)),
            m('span.pf-wl-minor', index === 0 ? line.text : line.shareText),
          ),
        ),
        page.hasUnplaced && linkButton('Code without a line', () => (state.line = null)),
      ),
  ];
}

function instructionsView({
  title,
  stalls,
  table: { columns, rows, bars, notes },
}: InstructionList): m.Children {
  const classOf = (column: number): string => (columns[column]?.isText ? 'pf-wl-code__words' : '');
  const showHottest = ({ dom }: m.VnodeDOM): void => {
    const row = dom.querySelectorAll<HTMLElement>('tbody tr')[bars.indexOf(1)];
    if (row) dom.scrollTop = row.offsetTop - dom.clientHeight / 2;
  };
  return [
    m(
      '.pf-wl-controls',
      m('h3', title),
      stalls.map(({ label, text }) => m('span', m('b', label), m('span.pf-wl-minor', ` ${text}`))),
      notes.map((note) => m('span.pf-wl-minor', note)),
    ),
    // With another key, another line's instructions start at their own hottest.
    [
      m(
        '.pf-wl-code',
        { key: title, tabindex: 0, role: 'group', 'aria-label': 'Instructions', oncreate: showHottest },
        m(
          'table',
          m(
            'thead',
            m(
              'tr',
              m('td'),
              columns.map(({ label }, column) => m('th', { class: classOf(column) }, label)),
              m('td.pf-wl-code__text'),
            ),
          ),
          m(
            'tbody',
            rows.map((cells, row) =>
              m(
                'tr',
                m('td.pf-wl-code__heat', barView(bars[row] ?? 0)),
                cells.map(({ text }, column) =>
                  m('td', { class: classOf(column), 'data-column': columns[column]?.key }, text),
                ),
                m('td'),
              ),
            ),
          ),
        ),
      ),
    ],
  ];
}

function notesView({ table, opcodes }: SourcePage): m.Children {
  return m('p.pf-wl-note', withCode([...table.notes, opcodes].join(' ')));
}
