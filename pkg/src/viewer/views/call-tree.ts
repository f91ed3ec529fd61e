// Kernel time by call path, as a flame graph and as a tree. Both show the same nodes and share one choice.
import m from 'mithril';
import type { TreeNode } from '../../model.js';
import type { CodeState } from '../code-state.js';
import { barView, briefName, percentOf } from './parts.js';

const LEVEL_PX = 20;
/** As shares of the graph's width. */
const LEAST_DRAWN = 0.001;
const LEAST_NAMED = 0.02;
const LEAST_OPEN_AT_FIRST = 0.2;

const widthOf = ({ span }: TreeNode): number => span[1] - span[0];
const colourOfChange = (change: number): string => (change > 0 ? 'slower' : change < 0 ? 'faster' : 'same');
const chosenNode = ({ chosen }: CodeState): TreeNode | undefined =>
  typeof chosen === 'object' ? chosen : undefined;

/** Nodes that have a `change` are coloured by it, and the others by their kind. */
export function flameView(nodes: (TreeNode & { change?: number })[], state: CodeState): m.Children {
  const [from, to] = nodes.find(({ id }) => id === state.zoom)?.span ?? [0, 1];
  const boxes = nodes.flatMap((node) => {
    const [left, right] = [Math.max(node.span[0], from), Math.min(node.span[1], to)];
    const width = (right - left) / (to - from);
    return width >= LEAST_DRAWN ? [{ node, left: (left - from) / (to - from), width }] : [];
  });
  const levels = boxes.reduce((most, { node }) => Math.max(most, node.depth + 1), 0);
  return m(
    '.pf-wl-flame',
    { role: 'img', 'aria-label': 'Flame graph. The tables near it have the same figures.', tabindex: 0 },
    m(
      'div',
      { style: { height: `${levels * LEVEL_PX}px` } },
      boxes.map(({ node, left, width }) =>
        m(
          '.pf-wl-flame__node',
          {
            key: node.id,
            class: node.id === chosenNode(state)?.id ? 'pf-wl-chosen' : '',
            'data-colour': node.change === undefined ? node.kind : colourOfChange(node.change),
            title: `${node.name}\n${node.text}`,
            style: {
              left: percentOf(left),
              width: percentOf(width),
              top: `${node.depth * LEVEL_PX}px`,
              '--wl-strength': node.change ? percentOf(0.2 + 0.5 * Math.abs(node.change)) : undefined,
            },
            onclick: () => reveal(node, nodes, state),
            ondblclick: () => (state.zoom = node.id),
          },
          width >= LEAST_NAMED && briefName(node),
        ),
      ),
    ),
  );
}

function reveal(node: TreeNode, nodes: TreeNode[], state: CodeState): void {
  const parents = new Map(nodes.map(({ id, parent }) => [id, parent]));
  for (let id = node.parent; id !== null; id = parents.get(id) ?? null) state.isOpen.set(id, true);
  state.choose(node);
}

/** The chosen row is brought into sight once, within the tree alone. */
const scrolledTo = new WeakSet<TreeNode>();

export function treeView(nodes: TreeNode[], state: CodeState): m.Children {
  const chosen = chosenNode(state);
  const follow = ({ dom }: m.VnodeDOM): void => {
    const row = dom.querySelector<HTMLElement>('.pf-wl-chosen');
    if (!row || !chosen || scrolledTo.has(chosen)) return;
    scrolledTo.add(chosen);
    if (row.offsetTop < dom.scrollTop || row.offsetTop + row.offsetHeight > dom.scrollTop + dom.clientHeight)
      dom.scrollTop = row.offsetTop - dom.clientHeight / 2;
  };
  let closedAt = Infinity;
  const rows = nodes.flatMap((node, at) => {
    if (node.depth > closedAt) return [];
    const isOpen = state.isOpen.get(node.id) ?? widthOf(node) >= LEAST_OPEN_AT_FIRST;
    closedAt = isOpen ? Infinity : node.depth;
    return m(
      'li',
      {
        key: node.id,
        class: node.id === chosen?.id ? 'pf-wl-chosen' : '',
        style: { '--wl-depth': node.depth },
      },
      nodes[at + 1]?.parent === node.id
        ? m('button.pf-wl-tree__twisty', {
            'aria-label': `What ${node.name} calls`,
            'aria-expanded': String(isOpen),
            onclick: () => void state.isOpen.set(node.id, !isOpen),
          })
        : m('span.pf-wl-tree__twisty'),
      m('i.pf-wl-swatch', { 'data-colour': node.kind, title: node.kind }),
      m('button.pf-wl-link', { title: node.name, onclick: () => state.choose(node) }, briefName(node)),
      m('span.pf-wl-minor', node.text),
      barView(widthOf(node)),
    );
  });
  return m('ul.pf-wl-tree', { 'aria-label': 'Call tree', onupdate: follow }, rows);
}
