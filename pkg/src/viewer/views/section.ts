import m from 'mithril';
import type { Finding, RowView, SectionView, TableView } from '../../model.js';
import { findingsView } from './findings.js';

export function sectionView(
  section: SectionView,
  findings: Finding[],
  opened: Map<string, boolean>,
  footer: m.Children,
): m.Children {
  const isOpen = opened.get(section.id) ?? !section.collapsedByDefault;
  const toggle = (event: Event): void => {
    event.preventDefault();
    opened.set(section.id, !isOpen);
  };
  return m(
    'details.pf-wl-section',
    { key: section.id, open: isOpen },
    m(
      'summary',
      { onclick: toggle },
      section.title,
      findings.length > 0 && m('span.pf-wl-count', { title: 'Findings' }, findings.length),
    ),
    isOpen && [findingsView(findings, { key: section.id }), section.tables.map(tableView), footer],
  );
}

function tableView({ description, rows }: TableView): m.Children {
  const isShown = (row: RowView): boolean => row.value !== null || row.baseline !== null;
  const missing = rows.filter((row) => !isShown(row)).map((row) => row.label);
  return [
    description && m('p.pf-wl-note', description),
    m('.pf-wl-metrics', rows.filter(isShown).map(rowView)),
    missing.length > 0 && m('p.pf-wl-note', `n/a: ${missing.join(', ')}`),
  ];
}

function rowView({
  id,
  label,
  value,
  text,
  unit,
  origin,
  computedText,
  note,
  baseline,
}: RowView): m.Children {
  const bar = (pct: unknown, kind: string): m.Children =>
    unit === '%' &&
    typeof pct === 'number' &&
    m(`.pf-wl-bar${kind}`, m('div', { style: { width: `${Math.min(pct, 100)}%` } }));
  const tag = origin === 'computed' || origin === 'assumed' ? origin : undefined;
  return m(
    '.pf-wl-metric',
    { 'data-metric': id },
    m('span.pf-wl-metric__label', { title: id }, label, tag && m('small', tag)),
    m('span.pf-wl-metric__value', text, value !== null && unit !== '' && m('small', unit)),
    bar(value, ''),
    baseline && !baseline.isSame && bar(baseline.value, '.pf-wl-bar--baseline'),
    baseline &&
      m('span.pf-wl-metric__difference', { class: baseline.isSame ? 'pf-wl-minor' : '' }, baseline.text),
    (computedText !== null || note !== null) &&
      m('span.pf-wl-note', computedText !== null && `We compute ${computedText}. `, note),
  );
}
