// What the calculator and the devices share. Their whole state is a query, so that a link can reproduce it.
import m from 'mithril';
import { loadCatalogue } from '../api/catalogues.js';
import { messageOf } from '../engine/errors.js';
import type { Theme } from '../viewer/options.js';
import { queryOf } from '../viewer/query.js';
import { adoptStyles } from '../viewer/views/styles.js';
import styles from './tools.css';

export interface ToolOptions {
  /** What to show at first, as `onChange` or a `calculatorLink` gave it. Without it, an example is shown. */
  query?: URLSearchParams;
  theme?: Theme;
  /** Files for `loadCatalogue`, which are loaded before anything is shown. */
  catalogues?: readonly Uint8Array[];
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

/** A catalogue outlasts a mount, so each is loaded once. */
const loaded = new WeakSet<Uint8Array>();

/** @internal Says what the file held. */
export function addCatalogue(file: Uint8Array): string {
  const content = loadCatalogue(file);
  loaded.add(file);
  return content;
}

/** @internal */
export function mountTool(
  loadFullModule: LoadFullModule,
  element: HTMLElement,
  { query = new URLSearchParams(), theme, catalogues = [], onChange }: ToolOptions,
  draw: (query: URLSearchParams, setState: SetState) => m.Children,
): Tool {
  const setState: SetState = (state) => {
    query = queryOf(state);
    onChange?.(query);
  };
  adoptStyles(element, styles);
  const missing = (): Uint8Array[] => catalogues.filter((file) => !loaded.has(file));
  let isReady = missing().length === 0;
  let failure: m.Children;
  if (!isReady)
    void loadFullModule()
      .then(() => missing().forEach(addCatalogue))
      .catch((error) => (failure = errorView(error)))
      .finally(() => {
        isReady = true;
        m.redraw();
      });
  m.mount(element, {
    view: () => m('.pf-wl.pf-wl-tools', { 'data-theme': theme }, failure, isReady && draw(query, setState)),
  });
  return { destroy: () => m.mount(element, null) };
}

/** @internal Shows a failure in place of the content. */
export function orError(view: () => m.Children): m.Children {
  try {
    return view();
  } catch (error) {
    return errorView(error);
  }
}

/** @internal */
export function errorView(error: unknown): m.Children {
  return m('p.pf-wl-notice.pf-wl-notice--error', { role: 'alert' }, messageOf(error));
}
