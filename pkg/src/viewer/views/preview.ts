// The costliest kernels of a large trace, until its tabs are ready.
import m from 'mithril';
import type { Preview } from '../../model.js';
import { tableCard } from './text-table.js';

/** The headline stands where it will stay, and `status` where the tabs will come. */
export function previewView({ headline, table }: Preview, status: m.Children): m.Children {
  return [
    m('.pf-wl-toolbar', m('span.pf-wl-headline', headline)),
    status,
    m('.pf-wl-panel.pf-wl-preview', tableCard(table)),
  ];
}
