// What the calculator and the devices share. Their whole state is a query, so that a link can reproduce it.
import m from 'mithril';
import { messageOf } from '../engine/errors.js';
import type { Theme } from '../viewer/options.js';
import { queryOf } from '../viewer/query.js';
import { adoptStyles } from '../viewer/views/styles.js';
import styles from './tools.css';

export interface ToolOptions {
  /** What to show at first, as `onChange` or a `calculatorLink` gave it. Without it, an example is shown. */
  query?: URLSearchParams;
  theme?: Theme;
  /** Called with the new state after each change by the user. */
  onChange?: (query: URLSearchParams) => void;
}

export interface Tool {
  /** Empties the element. */
  destroy(): void;
}

/** @internal Only the full module reads catalogue files and writes charts, so it is loaded when the user asks for one. */
export type LoadFullModule = () => Promise<void>;

/** @internal Replaces the whole state. */
export type SetState = (state: object) => void;

/** @internal */
export function mountTool(
  element: HTMLElement,
  { query = new URLSearchParams(), theme, onChange }: ToolOptions,
  draw: (query: URLSearchParams, setState: SetState) => m.Children,
): Tool {
  const setState: SetState = (state) => {
    query = queryOf(state);
    onChange?.(query);
  };
  adoptStyles(element, styles);
  m.mount(element, { view: () => m('.pf-wl.pf-wl-tools', { 'data-theme': theme }, draw(query, setState)) });
  return { destroy: () => m.mount(element, null) };
}

/** @internal Shows a failure in place of the content. */
export function orError(view: () => m.Children): m.Children {
  try {
    return view();
  } catch (error) {
    return m('p.pf-wl-notice.pf-wl-notice--error', { role: 'alert' }, messageOf(error));
  }
}
