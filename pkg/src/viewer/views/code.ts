// The Code tab: steps, idle time, the call paths, and the operators' shapes.
import m from 'mithril';
import type { Breakdown, NodeKind, TableId, TreeOptions } from '../../model.js';
import type { Workspace } from '../workspace.js';
import { flameView, treeView } from './call-tree.js';
import { idleCard } from './idle.js';
import { valueOf } from './input.js';
import { card, hintsView, kernelList, linkButton, WIDE } from './parts.js';
import { operatorRooflineView } from './roofline.js';
import { stripCard } from './strip.js';
import { tableCard, tableOf, tableView } from './text-table.js';

const KINDS: [NodeKind, string][] = [
  ['annotation', 'Annotations'],
  ['module', 'Modules'],
  ['function', 'Functions'],
  ['operator', 'Operators'],
];
const GROUPINGS: [Breakdown | 'tree', string, TableId?][] = [
  ['tree', 'Call tree'],
  ['module', 'By module', 'modules'],
  ['function', 'By function', 'functions'],
  ['annotation', 'By annotation', 'annotations'],
  ['operator', 'By operator', 'operators'],
  ['phase', 'By phase', 'phases'],
  ['category', 'By category', 'categories'],
];
const KERNELS_SHOWN = 15;

export function codeView(workspace: Workspace): m.Children {
  return [
    stripCard(workspace),
    pathsCard(workspace),
    stepsCard(workspace),
    idleCard(workspace, { isDetailed: true }),
    shapesCards(workspace),
  ];
}

function stepsCard(workspace: Workspace): m.Children {
  // All steps stay listed, so that the user can go from one to another.
  const table = workspace.answers.get(
    'textTable',
    { table: 'steps', scope: { device: workspace.part.device } },
    'steps',
  );
  const chosen = workspace.part.step;
  const onPick = (_: number, name: string): void =>
    workspace.go({ step: name === chosen ? undefined : name, rangeNs: undefined });
  return [
    tableCard(table, WIDE, workspace.canBeNarrowed ? { onPick, chosen } : {}),
    hintsView(workspace, 'host', 'steps'),
  ];
}

function pathsCard(workspace: Workspace): m.Children {
  const { code, answers, part: scope } = workspace;
  const options: TreeOptions = { kinds: code.kinds, leastSharePct: 0.02 };
  const nodes = answers.get('callTree', { options, scope }) ?? [];
  const tableId = GROUPINGS.find(([id]) => id === code.grouping)?.[2];
  const table = tableId && tableOf(workspace, tableId);
  const chosen = typeof code.chosen === 'string' ? code.chosen : undefined;
  return card(
    'Where in the code',
    WIDE,
    m(
      '.pf-wl-controls',
      KINDS.map(([kind, label]) =>
        m(
          'label',
          m('input[type=checkbox]', {
            checked: code.kinds.includes(kind),
            onchange: () => code.toggleKind(kind),
          }),
          m('i.pf-wl-swatch', { 'data-colour': kind }),
          label,
        ),
      ),
      m('span', m('i.pf-wl-swatch', { 'data-colour': 'kernel' }), ' Kernels'),
      code.zoom === undefined
        ? m('span.pf-wl-minor', 'Width is kernel time. Double-click to zoom.')
        : linkButton('Zoom out', () => (code.zoom = undefined)),
      librariesView(workspace),
    ),
    flameView(nodes, code),
    hintsView(workspace, 'stacks'),
    m(
      '.pf-wl-segments',
      GROUPINGS.map(([id, label]) =>
        m(
          'button',
          {
            'aria-pressed': String(id === code.grouping),
            onclick: () => ((code.grouping = id), code.choose(undefined)),
          },
          label,
        ),
      ),
    ),
    m(
      '.pf-wl-split',
      tableId
        ? table && tableView(table, { chosen, onPick: (_, name) => code.choose(name) })
        : treeView(nodes, code),
      m('.pf-wl-aside', chosenKernelsView(workspace, options)),
    ),
  );
}

function librariesView(workspace: Workspace): m.Children {
  const hasStacks = !workspace.overview?.hints.some(({ topic }) => topic === 'stacks' || topic === 'host');
  return (
    hasStacks &&
    workspace.outline.summary.format === 'kineto' &&
    m(
      'label.pf-wl-libraries',
      {
        title: 'Python packages that are not your own code. Their time goes to the functions that call them.',
      },
      'Skip packages',
      m('input[type=search]', {
        placeholder: 'transformers, timm',
        oncreate: ({ dom }) => ((dom as HTMLInputElement).value = workspace.libraries.join(', ')),
        onchange: (event: Event) =>
          void workspace.attempt(() => workspace.setLibraries(valueOf(event).match(/[^\s,]+/g) ?? [])),
      }),
    )
  );
}

function chosenKernelsView(workspace: Workspace, options: TreeOptions): m.Children {
  const {
    code: { chosen, grouping },
    answers,
    part: scope,
  } = workspace;
  if (chosen === undefined)
    return m(
      'p.pf-wl-note',
      'Choose a row, or a box of the flame graph, to see the kernels that it launches.',
    );
  const kernels =
    (typeof chosen === 'string'
      ? answers.get('kernelsOfRow', { by: grouping as Breakdown, name: chosen, scope })
      : answers.get('kernelsOfNode', { node: chosen.id, options, scope })) ?? [];
  return [
    m('h3', `Kernels of ${typeof chosen === 'string' ? chosen : chosen.name}`),
    kernelList(
      workspace,
      kernels.slice(0, KERNELS_SHOWN).map(({ kernel, shortName, text }) => ({
        subject: { kind: 'kernel', id: kernel },
        name: shortName,
        text,
      })),
    ),
    kernels.length > KERNELS_SHOWN &&
      m('p.pf-wl-note', `And ${kernels.length - KERNELS_SHOWN} more with less time.`),
  ];
}

function shapesCards(workspace: Workspace): m.Children {
  const { answers, part: scope } = workspace;
  const roofline = answers.get('operatorRoofline', { scope });
  const onPick = (row: number): void =>
    void workspace.attempt(async () => {
      const id = (await workspace.session.ask('shapes', { scope }))[row]?.kernel;
      if (id != null) workspace.showKernel({ kind: 'kernel', id });
    });
  return [
    tableCard(tableOf(workspace, 'shapes'), WIDE, { onPick }),
    roofline && card('How near the hardware’s limit', WIDE, operatorRooflineView(roofline, onPick)),
    hintsView(workspace, 'shapes'),
  ];
}
