import type { Database, Statement } from 'sql.js';
import type { SqlColumn, SqlQuery } from '../model.js';
import { columnsFor, type RunQuery, type SqlValue } from './columns.js';

/** Opens an SQLite database for as long as `use` runs queries on it. */
export async function withDatabase(bytes: Uint8Array, use: (run: RunQuery) => Promise<void>): Promise<void> {
  const { loadEngine } = await import('./sqlite-engine.js');
  const database = new (await loadEngine()).Database(bytes);
  try {
    await use((query) => run(database, query));
  } finally {
    database.close();
  }
}

function run(database: Database, query: SqlQuery): SqlColumn[] {
  const statement = database.prepare(query.sql);
  const rows: SqlValue[][] = [];
  try {
    while (statement.step()) rows.push(exactRow(statement));
  } finally {
    statement.free();
  }
  return columnsFor(query, rows.length).map(({ column, set }, index) => {
    rows.forEach((row, at) => set(at, row[index]));
    return column;
  });
}

/** The engine makes a `bigint` by way of text, which is slow, so only rows that need it pay. */
function exactRow(statement: Statement): SqlValue[] {
  const row = statement.get();
  const isExact = row.every(
    (value) => typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER,
  );
  // The published types lack the second argument.
  const exact = statement as unknown as { get(bound: null, options: { useBigInt: true }): SqlValue[] };
  return isExact ? row : exact.get(null, { useBigInt: true });
}
