import type { Breakdown, NodeKind, TreeNode } from '../model.js';

/** What the Code tab shows. It lives outside the DOM, which a host may rebuild at any time. */
export class CodeState {
  /** The kinds of frame in the flame graph and the tree. */
  kinds: NodeKind[] = ['annotation', 'module', 'function', 'operator'];
  /** The tree, or one flat table. */
  grouping: Breakdown | 'tree' = 'tree';
  /** The node, or the row of a flat table, whose kernels are listed. */
  chosen: TreeNode | string | undefined;
  /** The id of the node that fills the flame graph's width. */
  zoom: number | undefined;
  /** By id, where the user has opened or closed a node. */
  readonly isOpen = new Map<number, boolean>();

  /** Nodes have other ids in another tree, so choosing nothing forgets all that is known of them. */
  choose(chosen: TreeNode | string | undefined): void {
    this.chosen = chosen;
    if (chosen !== undefined) return;
    this.zoom = undefined;
    this.isOpen.clear();
  }

  toggleKind(kind: NodeKind): void {
    this.kinds = this.kinds.includes(kind) ? this.kinds.filter((it) => it !== kind) : [...this.kinds, kind];
    this.choose(undefined);
  }
}
