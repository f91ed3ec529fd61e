// The fragment says which page is shown and holds its state, so that a link reproduces it: #calculator?device=…

export function route(): { page: string; query: URLSearchParams } {
  const [page = '', query] = location.hash.slice(1).split('?', 2);
  return { page, query: new URLSearchParams(query) };
}

function linkTo(page: string, query: URLSearchParams): string {
  return `#${page}${query.size > 0 ? `?${query}` : ''}`;
}

export const calculatorLink = (query: URLSearchParams): string => linkTo('calculator', query);

/** Leaves no entry in the history, as a slider would flood it. */
export function replaceQuery(query: URLSearchParams): void {
  history.replaceState(null, '', linkTo(route().page, query));
}
