import m from 'mithril';
import type { Comparison, Cost, GpuTime, Overview, Subject } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { findingsView } from './findings.js';

/** In less height, such as Perfetto's drawer, the overview starts as one line and leaves the table its room. */
const ROOMY_PX = 520;
const COSTS_SHOWN = 6;
const CHANGES_SHOWN = 100;

type Visit = (subject: Subject) => void;

export function overviewView(workspace: Workspace): m.Children {
  const { overview, settings, baseline } = workspace;
  if (!overview) return undefined;
  const visit: Visit = (subject) => workspace.select(subject, { reveal: true });
  const [first] = overview.findings;
  const isOpen = settings.isOverviewOpen;
  const onclick = (event: Event): void => {
    event.preventDefault();
    settings.isOverviewOpen = !isOpen;
  };
  const oncreate = ({ dom }: m.VnodeDOM): void => {
    const hasContent = overview.kernels.length + overview.findings.length > 0;
    if (hasContent) settings.isOverviewOpen ??= (dom.parentElement?.clientHeight ?? 0) >= ROOMY_PX;
    m.redraw();
  };
  return m(
    'details.pf-wl-overview',
    { open: isOpen, oncreate },
    m(
      'summary',
      { onclick },
      m('b', 'Overview'),
      m('span', { title: overview.sentence }, overview.sentence),
      !isOpen && first && m('span.pf-wl-stake', `Fix first: ${first.title}`),
    ),
    isOpen &&
      m(
        '.pf-wl-overview__columns',
        m(
          'section',
          overview.gpus.length > 0 && timeView(overview),
          costsView('Costliest kernels', overview.kernels, visit),
          costsView('Costliest operators', overview.operators, visit),
        ),
        baseline.comparison && changesView(baseline.comparison, visit),
        m(
          'section',
          m('h3', 'What to fix first'),
          findingsView(overview.findings, { key: 'run', visit }),
          m('p.pf-wl-note', overview.findingsNote),
        ),
      ),
  );
}

function timeView({ gpus }: Overview): m.Children {
  const bar = ({ parts }: GpuTime): m.Children =>
    m(
      '.pf-wl-timeline',
      { role: 'img', 'aria-label': parts.map(({ label, text }) => `${label} ${text}`).join(', ') },
      parts.map(({ label, text, fraction }) =>
        m('div', { 'data-part': label, title: `${label}: ${text}`, style: { width: `${100 * fraction}%` } }),
      ),
    );
  const [only] = gpus.length === 1 ? gpus : [];
  const labels = new Set(gpus.flatMap(({ parts }) => parts.map(({ label }) => label)));
  return m(
    '.pf-wl-time',
    only
      ? bar(only)
      : m(
          '.pf-wl-gpus',
          gpus.map((gpu) => [m('span', gpu.label, gpu.isLagging && m('span.pf-wl-stake', 'lags')), bar(gpu)]),
        ),
    m(
      '.pf-wl-legend',
      [...labels].map((label) =>
        m(
          'span',
          m('i', { 'data-part': label }),
          label,
          m('span.pf-wl-minor', only?.parts.find((part) => part.label === label)?.text),
        ),
      ),
    ),
  );
}

function nameView(name: string, subject: Subject | null, visit: Visit): m.Children {
  return subject
    ? m('button', { title: name, onclick: () => visit(subject) }, name)
    : m('span', { title: name }, name);
}

function costsView(title: string, costs: Cost[], visit: Visit): m.Children {
  const row = ({ name, subject, text }: Cost): m.Children => [
    nameView(name, subject, visit),
    m('span.pf-wl-minor', text),
  ];
  return (
    costs.length > 0 &&
    m('.pf-wl-costs', m('h3', title), m('.pf-wl-list', costs.slice(0, COSTS_SHOWN).map(row)))
  );
}

function changesView({ changes, noiseRule }: Comparison, visit: Visit): m.Children {
  const more = changes.length - CHANGES_SHOWN;
  return m(
    'section.pf-wl-changes',
    m('h3', 'What changed'),
    m(
      '.pf-wl-list',
      changes
        .slice(0, CHANGES_SHOWN)
        .map(({ label, newKernels: [id], status, statusText, deltaText, explanation }) => [
          nameView(label, id === undefined ? null : { kind: 'kernel', id }, visit),
          m('span', { 'data-status': status }, deltaText),
          m('p.pf-wl-note', explanation ? `${statusText}: ${explanation}` : statusText),
        ]),
    ),
    m(
      'p.pf-wl-note',
      changes.length === 0 && 'Nothing. ',
      more > 0 && `An export lists ${more} more. `,
      noiseRule,
    ),
  );
}
