import m from 'mithril';
import type { Details, Finding, SectionView } from '../../model.js';
import type { AnalysisProvider, AnalysisRequest } from '../analyses.js';
import type { ViewerOptions } from '../options.js';
import { queryOf } from '../query.js';
import type { Workspace } from '../workspace.js';
import { comparisonView } from './comparison.js';
import { findingsView } from './findings.js';
import { occupancyView } from './occupancy.js';
import { rooflineView } from './roofline.js';
import { sectionView } from './section.js';

export function detailsView(
  workspace: Workspace,
  { analysisProvider, extras, calculatorLink }: ViewerOptions,
): m.Children {
  const { details, launch, settings } = workspace;
  const contributions = (section?: SectionView): m.Children =>
    details &&
    launch && [
      analysisProvider &&
        analysisView(workspace, analysisProvider, {
          launch,
          sections: section ? [section] : details.sections,
          findings: findingsOf(details, section),
        }),
      extras?.(launch, section),
    ];
  return m(
    'section.pf-wl-details',
    { 'aria-label': 'Details', tabindex: 0 },
    details && [
      m('h2', { title: details.name }, details.shortName),
      m('p.pf-wl-sentence', details.sentence),
      comparisonView(workspace, details),
      findingsView(details.findings, { key: JSON.stringify(details.subject) }),
      contributions(),
      details.roofline && rooflineView(details.roofline),
      details.occupancy && occupancyView(details.occupancy),
      details.occupancy &&
        calculatorLink &&
        m(
          'a',
          { href: calculatorLink(queryOf({ ...details.occupancy.config, kernel: details.shortName })) },
          'Open in the calculator',
        ),
      m(
        'dl.pf-wl-facts',
        details.facts.map(({ label, text }) => [m('dt', label), m('dd', text)]),
      ),
      details.name !== details.shortName &&
        m('details.pf-wl-full-name', m('summary', 'Full name'), m('code', details.name)),
      details.notes.map((note) => m('p.pf-wl-note', withCode(note))),
      baselineView(workspace, details),
      details.sections.map((section) =>
        sectionView(section, findingsOf(details, section), settings.isOpen, contributions(section)),
      ),
    ],
  );
}

function findingsOf({ findings }: Details, section?: SectionView): Finding[] {
  return findings.filter((finding) => !section || finding.section === section.id);
}

function withCode(text: string): m.Children {
  return text.split('`').map((part, index) => (index % 2 ? m('code', part) : part));
}

function baselineView(workspace: Workspace, details: Details): m.Children {
  const { pinned: baseline } = workspace;
  if (details.launch === null) return undefined;
  return m(
    '.pf-wl-baseline',
    m(
      'span',
      baseline
        ? `Baseline: launch #${baseline.launch} of ${baseline.name}`
        : 'Pin this kernel to compare others with it.',
    ),
    details.launch !== null &&
      details.launch !== baseline?.launch &&
      m('button', { onclick: () => workspace.pin(details) }, 'Pin as baseline'),
    baseline && m('button', { onclick: () => workspace.pin(undefined) }, 'Unpin'),
  );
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
