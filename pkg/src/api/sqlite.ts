import type { Database, Statement } from 'sql.js';
import type { Importer } from '../../generated/core.js';
import type { SqlQuery } from '../model.js';
import { columnsFor, coreColumns, type SqlColumn, type SqlValue } from './columns.js';
import { messageOf } from './errors.js';

/** Opens the database that the importer gave back, and answers its queries. */
export async function answerQueries(
  importer: Importer,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<void> {
  const { loadEngine } = await import('./sqlite-engine.js');
  const database = new (await loadEngine()).Database(bytes);
  try {
    for (let query; (query = importer.nextQuery() as SqlQuery | null);) {
      try {
        importer.answer(coreColumns(run(database, query)));
      } catch (error) {
        importer.refuse(messageOf(error));
      }
      if (signal) await new Promise((resume) => setTimeout(resume));
      signal?.throwIfAborted();
    }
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
