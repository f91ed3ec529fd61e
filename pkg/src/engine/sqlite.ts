import type { RunQuery } from './columns.js';
import type { Seekable } from './seekable.js';

/** Opens an SQLite database for as long as `use` runs queries on it. Its pages are read as the queries need them. */
export async function withDatabase(database: Seekable, use: (run: RunQuery) => Promise<void>): Promise<void> {
  const { openDatabase } = await import('./sqlite-engine.js');
  const file = database.open();
  try {
    await use(await openDatabase(file, database.size));
  } finally {
    file.close();
  }
}
