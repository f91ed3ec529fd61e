// Small pieces that several tabs are built from.
import m from 'mithril';
import type { CallerFrame, Hint, SplitPart, Subject } from '../../model.js';
import type { Workspace } from '../workspace.js';

export function card(title: string, attrs: m.Attributes, ...children: m.Children[]): m.Children {
  return m('section.pf-wl-card', attrs, m('h2', title), children);
}

export const WIDE = { class: 'pf-wl-card--wide' };

export const percentOf = (fraction: number): string => `${100 * fraction}%`;

export function barView(fraction: number, colour?: string): m.Children {
  return m('.pf-wl-bar', { 'data-colour': colour }, m('div', { style: { width: percentOf(fraction) } }));
}

export function linkButton(label: string, onclick: () => void): m.Children {
  return m('button.pf-wl-link', { title: label, onclick }, label);
}

/** Text between backticks is code. */
export function withCode(text: string): m.Children {
  return text.split('`').map((part, index) => (index % 2 ? m('code', part) : part));
}

export interface Slice {
  label: string;
  colour: string;
  fraction: number;
  text: string;
}

export function slicesOf(parts: SplitPart[]): Slice[] {
  return parts.map((part) => ({ ...part, colour: part.cause ?? part.kind }));
}

export function stackedBar(slices: Slice[]): m.Children {
  return m(
    '.pf-wl-stack',
    { role: 'img', 'aria-label': slices.map(({ label, text }) => `${label} ${text}`).join(', ') },
    slices.map(({ label, colour, text, fraction }) =>
      m('div', { 'data-colour': colour, title: `${label}: ${text}`, style: { width: percentOf(fraction) } }),
    ),
  );
}

export function legendView(slices: { label: string; colour: string; text?: string }[]): m.Children {
  return m(
    '.pf-wl-legend',
    slices.map(({ label, colour, text }) =>
      m('span', m('i', { 'data-colour': colour }), label, text && m('span.pf-wl-minor', text)),
    ),
  );
}

/** For a `.pf-wl-name`, which cuts the head short and keeps the tail. */
export function nameParts(name: string, tail = ''): m.Children {
  return [m('span', name.slice(0, name.length - tail.length)), m('span', tail)];
}

/** Kernels with their time, each of which leads to its details. */
export function kernelList(
  workspace: Workspace,
  kernels: { subject: Subject; name: string; tail?: string; text: string }[],
): m.Children {
  return m(
    '.pf-wl-list',
    kernels.map(({ subject, name, tail, text }) => [
      m(
        'button.pf-wl-link.pf-wl-name',
        { title: name, 'aria-label': name, onclick: () => workspace.showKernel(subject) },
        nameParts(name, tail),
      ),
      m('span.pf-wl-minor', text),
    ]),
  );
}

/** How to record what the profile lacks. Without topics, all of it. */
export function hintsView({ overview }: Workspace, ...topics: Hint['topic'][]): m.Children[] {
  const hints = overview?.hints.filter(({ topic }) => topics.length === 0 || topics.includes(topic)) ?? [];
  return hints.map(({ text }) => m('p.pf-wl-hint', withCode(text)));
}

/** A Python function without its folders, which would use up the room that its name needs. */
export function briefName({ kind, name }: CallerFrame): string {
  return kind === 'function' ? name.replace(/^[^(]*\//, '') : name;
}
