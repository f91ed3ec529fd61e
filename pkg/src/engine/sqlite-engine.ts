// A chunk of its own with the engine's WebAssembly inside, so that no host has a second file to find.
import * as SQLite from 'wa-sqlite';
import createModule from 'wa-sqlite/dist/wa-sqlite-async.mjs';
import wasm from 'wa-sqlite/dist/wa-sqlite-async.wasm';
import { Base } from 'wa-sqlite/src/VFS.js';
import type { SqlColumn, SqlQuery } from '../model.js';
import { columnsFor, type RunQuery, type SqlValue } from './columns.js';
import type { OpenSeekable } from './seekable.js';

/** The two bytes of the header that say whether a write-ahead log lies beside the database. We have only the file. */
const JOURNAL_MODE = { start: 18, end: 20, plain: 1 };

/** A file system with one file, which can only be read. */
function fileSystemOf(file: OpenSeekable, size: number): SQLiteVFS {
  const base = new Base() as unknown as SQLiteVFS & { handleAsync(work: () => Promise<number>): number };
  // While the engine waits, it unwinds its stack. It then repeats the call, which must go to `handleAsync` again.
  let coming: Promise<Uint8Array> | undefined;
  function fill(target: Uint8Array, offset: number, bytes: Uint8Array): number {
    target.set(bytes);
    target.fill(0, bytes.length);
    if (offset === 0) target.fill(JOURNAL_MODE.plain, JOURNAL_MODE.start, JOURNAL_MODE.end);
    return bytes.length < target.length ? SQLite.SQLITE_IOERR_SHORT_READ : SQLite.SQLITE_OK;
  }
  function xRead(_: number, target: Uint8Array, offset: number): number {
    const isRepeated = coming !== undefined;
    const bytes = coming ?? file.read(offset, target.length);
    if (bytes instanceof Uint8Array) return fill(target, offset, bytes);
    coming = isRepeated ? undefined : bytes;
    return base.handleAsync(() =>
      bytes.then(
        (arrived) => fill(target, offset, arrived),
        () => SQLite.SQLITE_IOERR_READ,
      ),
    );
  }
  return Object.assign(base, {
    name: 'profile',
    xOpen(_name: unknown, _id: number, flags: number, granted: DataView): number {
      granted.setInt32(0, SQLite.SQLITE_OPEN_READONLY, true);
      return flags & SQLite.SQLITE_OPEN_MAIN_DB ? SQLite.SQLITE_OK : SQLite.SQLITE_CANTOPEN;
    },
    xClose: () => SQLite.SQLITE_OK,
    xFileSize: (_: number, result: DataView) => (result.setBigInt64(0, BigInt(size), true), SQLite.SQLITE_OK),
    xDeviceCharacteristics: () => SQLite.SQLITE_IOCAP_IMMUTABLE,
    xRead,
  });
}

/**
 * @internal Each database has an instance of the engine to itself, since an instance can wait for only one read at a
 * time. Its memory goes when the result is dropped.
 */
export async function openDatabase(file: OpenSeekable, size: number): Promise<RunQuery> {
  const sqlite = SQLite.Factory(await createModule({ wasmBinary: wasm.buffer, locateFile: String }));
  sqlite.vfs_register(fileSystemOf(file, size), true);
  const database = await sqlite.open_v2('profile', SQLite.SQLITE_OPEN_READONLY, 'profile');
  return async (query: SqlQuery): Promise<SqlColumn[]> => {
    // One list for all rows, as a list for each would keep the garbage collector busy.
    const cells: SqlValue[] = [];
    const width = query.columns.length;
    // There is no room for temporary files, so sorting happens in memory.
    for await (const statement of sqlite.statements(database, `PRAGMA temp_store = MEMORY; ${query.sql}`)) {
      while ((await sqlite.step(statement)) === SQLite.SQLITE_ROW)
        for (let column = 0; column < width; column++) cells.push(cellOf(sqlite, statement, column));
    }
    const rowCount = cells.length / width;
    return columnsFor(query, rowCount).map(({ column, set }, index) => {
      for (let row = 0; row < rowCount; row++) set(row, cells[row * width + index]);
      return column;
    });
  };
}

/** Nearly every cell is an integer that a double holds exactly, and `column` is slow to find that out. */
function cellOf(sqlite: SQLiteAPI, statement: number, column: number): SqlValue {
  if (sqlite.column_type(statement, column) === SQLite.SQLITE_INTEGER) {
    const value = sqlite.column_double(statement, column);
    if (Number.isSafeInteger(value)) return value;
  }
  return sqlite.column(statement, column) as SqlValue;
}
