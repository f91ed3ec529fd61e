import type { SqlColumn, SqlQuery } from '../model.js';

export type SqlValue = bigint | number | string | Uint8Array | null | undefined;

/** Runs one of the engine's queries on a database. */
export type RunQuery = (query: SqlQuery) => SqlColumn[] | Promise<SqlColumn[]>;

const NULL_INTEGER = -(2n ** 63n);
const NULL_TEXT = 2 ** 32 - 1;

/** Makes room for a query's result. `set` takes the value of one cell. */
export function columnsFor(
  query: SqlQuery,
  rowCount: number,
): { column: SqlColumn; set: (row: number, value: SqlValue) => void }[] {
  return query.columns.map((kind) => {
    if (kind === 'integer') {
      const integers = new BigInt64Array(rowCount);
      return { column: { integers }, set: (row, value) => (integers[row] = integerOf(value)) };
    }
    if (kind === 'real') {
      const reals = new Float64Array(rowCount);
      return { column: { reals }, set: (row, value) => (reals[row] = value == null ? NaN : Number(value)) };
    }
    const column = { texts: [] as string[], indexes: new Uint32Array(rowCount) };
    const known = new Map<string, number>();
    const indexOf = (text: string): number => {
      let index = known.get(text);
      if (index === undefined) known.set(text, (index = column.texts.push(text) - 1));
      return index;
    };
    return {
      column: { texts: column },
      set: (row, value) => (column.indexes[row] = value == null ? NULL_TEXT : indexOf(String(value))),
    };
  });
}

function integerOf(value: SqlValue): bigint {
  if (typeof value === 'bigint') return value;
  return typeof value === 'number' && Number.isFinite(value) ? BigInt(Math.round(value)) : NULL_INTEGER;
}
