export const ROW_PX = 40;
/** Browsers cap an element's height, so a longer list scrolls by more than a pixel per pixel. */
const MAX_HEIGHT_PX = 8_000_000;

export interface Geometry {
  /** Of the element that stands in for all rows. */
  heightPx: number;
  /** Pixels of rows per pixel scrolled. */
  ratio: number;
}

export function geometryOf(rowCount: number, sightPx: number): Geometry {
  const fullPx = rowCount * ROW_PX;
  const heightPx = Math.min(fullPx, MAX_HEIGHT_PX);
  return { heightPx, ratio: fullPx > heightPx ? (fullPx - sightPx) / (heightPx - sightPx) : 1 };
}

/** The position nearest to `top` at which the row is in sight. */
export function topShowing(row: number, top: number, sightPx: number): number {
  return Math.min(row * ROW_PX, Math.max(top, (row + 1) * ROW_PX - sightPx));
}
