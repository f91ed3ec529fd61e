import type { Columns } from '../../generated/core.js';
import type { SqlQuery } from '../model.js';
import { core } from './core.js';

export type SqlValue = bigint | number | string | Uint8Array | null | undefined;

/** A result column as a typed array. `NULL` is the lowest integer, NaN, or an index past the end of `texts`. */
export type SqlColumn = BigInt64Array | Float64Array | { texts: string[]; indexes: Uint32Array };

const NULL_INTEGER = -(2n ** 63n);
const NULL_TEXT = 2 ** 32 - 1;

/** Makes room for a query's result. `set` takes the value of one cell. */
export function columnsFor(
  query: SqlQuery,
  rowCount: number,
): { column: SqlColumn; set: (row: number, value: SqlValue) => void }[] {
  return query.columns.map((kind) => {
    if (kind === 'integer') {
      const column = new BigInt64Array(rowCount);
      return { column, set: (row, value) => (column[row] = integerOf(value)) };
    }
    if (kind === 'real') {
      const column = new Float64Array(rowCount);
      return { column, set: (row, value) => (column[row] = value == null ? NaN : Number(value)) };
    }
    const column = { texts: [] as string[], indexes: new Uint32Array(rowCount) };
    const known = new Map<string, number>();
    const indexOf = (text: string): number => {
      let index = known.get(text);
      if (index === undefined) known.set(text, (index = column.texts.push(text) - 1));
      return index;
    };
    return {
      column,
      set: (row, value) => (column.indexes[row] = value == null ? NULL_TEXT : indexOf(String(value))),
    };
  });
}

function integerOf(value: SqlValue): bigint {
  if (typeof value === 'bigint') return value;
  return typeof value === 'number' && Number.isFinite(value) ? BigInt(Math.round(value)) : NULL_INTEGER;
}

export function coreColumns(columns: SqlColumn[]): Columns {
  const result = new (core().Columns)();
  for (const column of columns) {
    if (column instanceof BigInt64Array) result.addIntegers(column);
    else if (column instanceof Float64Array) result.addReals(column);
    else result.addTexts(column.texts, column.indexes);
  }
  return result;
}
