import m from 'mithril';
import type { Caller, CallerFrame, CostlyLine, Details, Finding, Launch, SectionView } from '../../model.js';
import type { AnalysisProvider, AnalysisRequest } from '../analyses.js';
import type { Inspector } from '../inspector.js';
import { queryOf } from '../query.js';
import { isSame } from '../table-state.js';
import type { Workspace } from '../workspace.js';
import { comparisonView } from './comparison.js';
import { findingsView, toolAdviceView } from './findings.js';
import { memoryChartView } from './memory-chart.js';
import { occupancyView } from './occupancy.js';
import { briefName, nameParts, withCode } from './parts.js';
import { RooflineView } from './roofline.js';
import { sectionView } from './section.js';
import { sourceView } from './source.js';

const CALLERS_SHOWN = 5;

type Contributions = (section?: SectionView) => m.Children;

/** It takes the place of the other parts, over the whole width. */
export function isSourceShown({ place }: Workspace, { details }: Inspector): boolean {
  return place.showsSource === true && details?.hasSource === true;
}

export function detailsView(workspace: Workspace, inspector: Inspector): m.Children {
  const { details, launch } = inspector;
  if (!details) return undefined;
  if (isSourceShown(workspace, inspector) && details.launch !== null)
    return m(
      'section.pf-wl-details.pf-wl-details--wide',
      { 'aria-label': 'Details' },
      m(
        '.pf-wl-details__header',
        titleView(details),
        m(
          '.pf-wl-controls',
          m('button', { onclick: () => workspace.go({ showsSource: undefined }) }, 'Back to the summary'),
        ),
      ),
      sourceView(workspace, details.launch),
    );
  const { analysisProvider, extras } = workspace.host;
  const contributions: Contributions = (section) =>
    launch && [
      analysisProvider &&
        analysisView(workspace, analysisProvider, {
          launch,
          sections: section ? [section] : details.sections,
          findings: findingsOf(details, section),
        }),
      extras?.(launch, section),
    ];
  const parts = Object.entries({
    Summary: summaryView(workspace, details, launch, contributions),
    Occupancy: occupancyPart(workspace, details),
    Metrics: metricsView(workspace, details, contributions),
  }).filter(([, content]) => content);
  return m(
    'section.pf-wl-details',
    { 'aria-label': 'Details', class: inspector.isWide ? 'pf-wl-details--wide' : '' },
    headerView(
      workspace,
      inspector,
      details,
      parts.map(([title]) => title),
    ),
    // With another key, another row starts at the top.
    [
      m(
        '.pf-wl-details__body',
        { key: JSON.stringify(details.subject), tabindex: 0 },
        parts.map(([title, content]) =>
          m('.pf-wl-details__part', { 'data-part': title }, m('h3', title), content),
        ),
      ),
    ],
  );
}

function titleView({ name, shortName, subject }: Details): m.Children {
  return m(
    'h2',
    { title: name },
    shortName,
    subject.kind !== 'kernel' &&
      m('span.pf-wl-minor', subject.kind === 'launch' ? ` launch #${subject.id}` : ' one configuration'),
  );
}

/** It stays in sight, so that the figures below always have a name. */
function headerView(
  workspace: Workspace,
  inspector: Inspector,
  details: Details,
  parts: string[],
): m.Children {
  const { pinned } = workspace;
  const { subject, launch } = details;
  const jumpTo =
    (title: string) =>
    (event: Event): void => {
      const pane = (event.target as Element).closest('.pf-wl-details');
      pane?.querySelector(`[data-part=${title}]`)?.scrollIntoView({ block: 'start' });
    };
  return m(
    '.pf-wl-details__header',
    titleView(details),
    m(
      '.pf-wl-controls',
      m(
        'span.pf-wl-details__jumps',
        parts.map((title) => m('button.pf-wl-link', { onclick: jumpTo(title) }, title)),
      ),
      details.hasSource && m('button', { onclick: () => workspace.go({ showsSource: true }) }, 'Source'),
      launch !== null &&
        !isSame(subject, pinned?.subject) &&
        m(
          'button',
          {
            'aria-label': 'Pin as baseline',
            title: 'Compare the kernels that you pick next with this one',
            onclick: () => workspace.pin(details),
          },
          'Pin',
        ),
      m(
        'button',
        { onclick: () => void (inspector.isWide = !inspector.isWide) },
        inspector.isWide ? 'Show the table' : 'Widen',
      ),
    ),
    pinned &&
      m(
        '.pf-wl-baseline',
        m('span', `Pinned: ${pinned.name}`),
        m('button', { onclick: () => workspace.pin(undefined) }, 'Unpin'),
      ),
  );
}

function summaryView(
  workspace: Workspace,
  details: Details,
  launch: Launch | undefined,
  contributions: Contributions,
): m.Children {
  const onLine = (line: CostlyLine): void => workspace.showLine(line, details.launch ?? 0);
  return [
    m('p.pf-wl-sentence', details.sentence),
    comparisonView(workspace, details),
    findingsView(details.findings, { key: JSON.stringify(details.subject), openCount: 1, onLine }),
    hottestView(details, onLine),
    toolAdviceView(details.toolAdvice),
    contributions(),
    details.roofline && m(RooflineView, { roofline: details.roofline }),
    details.memoryChart && memoryChartView(details.memoryChart),
    [details.noRoofline, details.noMemoryChart].map(
      (reason) => reason && m('p.pf-wl-hint', withCode(reason)),
    ),
    m(
      'dl.pf-wl-facts',
      details.facts.map(({ label, text }) => [m('dt', label), m('dd', text)]),
      details.subject.kind === 'launch' &&
        launch?.step && [m('dt', 'Step'), m('dd', launch.step, launch.phase && `, ${launch.phase}`)],
    ),
    launch?.isFromGraph &&
      m(
        'p.pf-wl-hint',
        'A graph launched this kernel, so the profile has no operator or shapes for it. Its category comes from its name.',
      ),
    callersView(details),
    details.name !== details.shortName &&
      m('details.pf-wl-full-name', m('summary', 'Full name'), m('code', details.name)),
    details.notes.map((note) => m('p.pf-wl-note', withCode(note))),
  ];
}

function hottestView({ hottestLines }: Details, onLine: (line: CostlyLine) => void): m.Children {
  return (
    hottestLines.length > 0 && [
      m('h4', 'Hottest lines'),
      m(
        '.pf-wl-list',
        hottestLines.map((line) => [
          m(
            'button.pf-wl-link.pf-wl-name',
            { title: line.file, 'aria-label': line.place, onclick: () => onLine(line) },
            nameParts(line.place, `:${line.line}`),
          ),
          m('span.pf-wl-minor', line.text),
        ]),
      ),
    ]
  );
}

/** From the user's innermost function on, or else the last few. */
function innermost(frames: CallerFrame[]): CallerFrame[] {
  const at = frames.findLastIndex(({ kind }) => kind === 'function');
  return frames.slice(at < 0 ? -3 : at);
}

function callersView({ callers }: Details): m.Children {
  const named = callers.filter(({ frames }) => frames.length > 0);
  const callerView = ({ frames, text }: Caller): m.Children =>
    m(
      'details.pf-wl-caller',
      m('summary', m('code', innermost(frames).map(briefName).join(' › ')), m('span.pf-wl-minor', text)),
      m(
        'ol',
        frames.map(({ kind, name }) =>
          m('li', m('i.pf-wl-swatch', { 'data-colour': kind, title: kind }), m('code', name)),
        ),
      ),
    );
  return (
    named.length > 0 &&
    m(
      '.pf-wl-callers',
      m('h4', 'Launched from'),
      named.slice(0, CALLERS_SHOWN).map(callerView),
      named.length > CALLERS_SHOWN &&
        m('details', m('summary.pf-wl-minor', 'More call paths'), named.slice(CALLERS_SHOWN).map(callerView)),
    )
  );
}

function occupancyPart(
  { host: { calculatorLink } }: Workspace,
  { occupancy, product, shortName }: Details,
): m.Children {
  return (
    occupancy && [
      occupancyView(occupancy),
      calculatorLink &&
        m(
          'a',
          {
            href: calculatorLink(
              queryOf({ ...occupancy.config, device: product ?? undefined, kernel: shortName }),
            ),
          },
          'Open in the calculator',
        ),
    ]
  );
}

function metricsView(workspace: Workspace, details: Details, contributions: Contributions): m.Children {
  const { settings } = workspace;
  const onchange = (): void => {
    settings.humanize = !settings.humanize;
    workspace.refresh();
  };
  return (
    details.sections.length > 0 && [
      m(
        'label.pf-wl-minor',
        m('input[type=checkbox]', { checked: settings.humanize, onchange }),
        ' Scale units below, such as bytes to KiB',
      ),
      details.sections.map((section) =>
        sectionView(section, findingsOf(details, section), settings.isOpen, contributions(section)),
      ),
    ]
  );
}

function findingsOf({ findings }: Details, section?: SectionView): Finding[] {
  return findings.filter((finding) => !section || finding.section === section.id);
}

function analysisView(
  workspace: Workspace,
  provider: AnalysisProvider,
  subject: Omit<AnalysisRequest, 'prompt'>,
): m.Children {
  const prompts = new Map(workspace.outline.prompts);
  const prompt = subject.sections.flatMap(({ id }) => prompts.get(id) ?? []).join('\n\n');
  const request = { ...subject, prompt };
  const analysis = workspace.analyses.get(provider, request);
  return m(
    '.pf-wl-analysis',
    analysis?.state === 'running' && m('p.pf-wl-note', { role: 'status' }, `Asking ${provider.name}…`),
    analysis?.state === 'done' && m('p.pf-wl-answer', analysis.text),
    analysis?.state === 'failed' &&
      m('p.pf-wl-notice.pf-wl-notice--error', `${provider.name} failed: ${analysis.text}`),
    (!analysis || analysis.state === 'failed') &&
      m(
        'button',
        { onclick: () => void workspace.analyses.run(provider, request) },
        `Analyse with ${provider.name}`,
      ),
  );
}
