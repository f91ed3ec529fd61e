// How the page's state is written in an address: ?url=FILE&baseline=FILE&device=GPU#TAB?step=…&kernel=…
import type { Place, Tab } from 'warplens/viewer';

export type ToolName = 'calculator' | 'devices';

const ROW_KINDS = ['kernel', 'configuration', 'launch'] as const;

export const isTool = (page: string): page is ToolName => page === 'calculator' || page === 'devices';

/** The fragment names a tool or one of the profile's tabs. */
export function route(): { page: string; query: URLSearchParams } {
  const [page = '', ...query] = location.hash.slice(1).split('?');
  return { page, query: new URLSearchParams(query.join('?')) };
}

export function linkTo(page: string, query: URLSearchParams): string {
  return `#${page}${query.size > 0 ? `?${query}` : ''}`;
}

export const calculatorLink = (query: URLSearchParams): string => linkTo('calculator', query);

export function placeLink(place: Place = {}): string {
  const { tab, step, device, rangeNs, subject, pinned } = place;
  const values = {
    step,
    gpu: device,
    range: rangeNs?.join('_'),
    view: place.showsSource && 'source',
    ...(subject && { [subject.kind]: subject.id }),
    pin: pinned && `${pinned.kind}_${pinned.id}`,
  };
  const stated = Object.entries(values).filter(([, value]) => value !== undefined);
  return linkTo(tab ?? '', new URLSearchParams(stated.map(([key, value]) => [key, String(value)])));
}

/** The viewer leaves out whatever its profile does not have. */
export function placeOf(page: string, query: URLSearchParams): Place {
  const kind = ROW_KINDS.find((key) => query.has(key));
  const [from = NaN, to = NaN] = query.get('range')?.split('_').map(Number) ?? [];
  const [pinKind, pinId] = query.get('pin')?.split('_') ?? [];
  const pinned = ROW_KINDS.find((key) => key === pinKind);
  return {
    tab: (page || undefined) as Tab | undefined,
    showsSource: query.get('view') === 'source' || undefined,
    step: query.get('step') ?? undefined,
    device: query.has('gpu') ? Number(query.get('gpu')) : undefined,
    rangeNs: Number.isFinite(from + to) ? [from, to] : undefined,
    subject: kind && { kind, id: Number(query.get(kind)) },
    pinned: pinned && { kind: pinned, id: Number(pinId) },
  };
}
