// The fragment says which page is shown and holds its state, so that a link reproduces it: #calculator?device=…
import m from 'mithril';

export function route(): { page: string; params: URLSearchParams } {
  const [page = '', query] = location.hash.slice(1).split('?', 2);
  return { page, params: new URLSearchParams(query) };
}

export function linkTo(page: string, params: Record<string, unknown> = {}): string {
  const stated = Object.entries(params).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(
    stated.map(([key, value]) => [key, String((value as string | null) ?? '')]),
  );
  return `#${page}${query.size > 0 ? `?${query}` : ''}`;
}

/** Leaves no entry in the history, as a slider would flood it. */
export function replaceState(params: Record<string, unknown>): void {
  history.replaceState(null, '', linkTo(route().page, params));
  m.redraw();
}
