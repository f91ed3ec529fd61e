// A browser may refuse its storage, as it does when cookies are blocked, or find it full. The page works without it.
type Area = 'localStorage' | 'sessionStorage';

export function recall(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Tells whether the value was stored. */
export function remember(area: Area, key: string, value: string): boolean {
  try {
    window[area].setItem(key, value);
    return true;
  } catch {
    return false;
  }
}
