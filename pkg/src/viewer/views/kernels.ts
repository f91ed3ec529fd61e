// The Kernels tab: the table, and the details beside it or over the full width.
import m from 'mithril';
import type { Inspector } from '../inspector.js';
import type { Workspace } from '../workspace.js';
import { detailsView, isSourceShown } from './details.js';
import { valueOf } from './input.js';
import { KernelTable } from './table.js';

export function kernelsView(workspace: Workspace, inspector: Inspector): m.Children {
  const { table, details } = inspector;
  const isWide = inspector.isWide || isSourceShown(workspace, inspector);
  return m(
    '.pf-wl-panes',
    !(isWide && details) &&
      m(
        '.pf-wl-kernels',
        m('input[type=search]', {
          'aria-label': 'Filter kernels',
          placeholder: 'Filter by kernel or operator',
          value: table.query.filter ?? '',
          oninput: (event: Event) => table.change({ filter: valueOf(event) }),
        }),
        m(KernelTable, { state: table, pinned: workspace.pinned?.rows ?? [] }),
      ),
    detailsView(workspace, inspector),
  );
}
