// The costliest kernels of a large trace, until its tabs are ready.
import m from 'mithril';
import type { Preview } from '../../model.js';
import { tableCard } from './text-table.js';

export function previewView({ headline, table }: Preview): m.Children {
  return [
    m('.pf-wl-toolbar', m('span.pf-wl-headline', headline)),
    m('.pf-wl-panel.pf-wl-preview', tableCard(table)),
  ];
}
