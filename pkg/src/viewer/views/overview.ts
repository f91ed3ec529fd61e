// The Overview tab: the answer, and what to fix first.
import m from 'mithril';
import type { Overview } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { findingsView } from './findings.js';
import { gpusCard } from './gpus.js';
import { idleCard } from './idle.js';
import { card, hintsView, kernelList, legendView, slicesOf, stackedBar, WIDE } from './parts.js';
import { stripCard } from './strip.js';
import { tableOf } from './text-table.js';

const COSTS_SHOWN = 8;

export function overviewView(workspace: Workspace): m.Children {
  const { overview } = workspace;
  if (!overview) return undefined;
  const hasManyGpus = overview.gpus.length > 1;
  const hints = hintsView(workspace);
  return [
    m('p.pf-wl-lede', workspace.isNarrowed && 'Over the whole run: ', overview.sentence),
    m(
      '.pf-wl-columns',
      card(
        workspace.isNarrowed ? 'What to fix first, over the whole run' : 'What to fix first',
        {},
        findingsView(overview.findings, { key: 'run', openCount: 1, workspace }),
        m('p.pf-wl-note', overview.findingsNote),
      ),
      m(
        'div',
        stepCard(workspace, overview),
        !hasManyGpus && gpusCard(workspace),
        idleCard(workspace, { isDetailed: false }),
      ),
    ),
    stripCard(workspace),
    kernelsCard(workspace),
    operatorsCard(workspace, overview),
    hasManyGpus && gpusCard(workspace),
    hints.length > 0 && card('What would tell you more', WIDE, hints),
  ];
}

function stepCard({ answers, part }: Workspace, overview: Overview): m.Children {
  if (!overview.steps.steady) return undefined;
  const { steps, steady, sentence } =
    answers.get('steps', { scope: { device: part.device } }) ?? overview.steps;
  const chosen = steps.find(({ name }) => name === part.step);
  const step = chosen ?? steady;
  if (!step) return undefined;
  const bars = [step.parts, ...(step.phases.length > 1 ? [step.phases] : [])].map(slicesOf);
  return card(
    chosen?.name ?? (overview.steps.areAnnotations ? 'In place of a step' : 'The steady step'),
    {},
    !chosen && m('p', sentence),
    bars.map((slices) => m('div', stackedBar(slices), legendView(slices))),
  );
}

function kernelsCard(workspace: Workspace): m.Children {
  const page = workspace.answers.get('table', { query: { rows: { ...workspace.part, limit: COSTS_SHOWN } } });
  const kernels = (page?.rows ?? []).flatMap(
    ({ subject, nameTail: tail, cells: { name = '', total, share } }) =>
      total && share ? [{ subject, name, tail, text: `${total} · ${share}` }] : [],
  );
  return kernels.length > 0 && card('Costliest kernels', {}, kernelList(workspace, kernels));
}

function operatorsCard(workspace: Workspace, { operators }: Overview): m.Children {
  const table = operators.length > 0 ? tableOf(workspace, 'operators') : undefined;
  const show = (name: string) => (): void => {
    workspace.code.grouping = 'operator';
    workspace.code.choose(name);
    workspace.go({ tab: 'code' });
  };
  const rowView = ([name, ...figures]: { text: string }[]): m.Children => [
    m('button.pf-wl-link', { title: name?.text, onclick: show(name?.text ?? '') }, name?.text),
    m(
      'span.pf-wl-minor',
      figures
        .slice(0, -1)
        .flatMap(({ text }) => text || [])
        .reverse()
        .join(' · '),
    ),
  ];
  return (
    table &&
    table.rows.length > 0 &&
    card('Costliest operators', {}, m('.pf-wl-list', table.rows.slice(0, COSTS_SHOWN).map(rowView)))
  );
}
