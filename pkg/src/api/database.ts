import type { Profile as CoreProfile } from '../../generated/core.js';
import type { LaunchRows, SqlQuery } from '../model.js';
import { coreColumns, type SqlColumn } from './columns.js';
import { argument, core } from './core.js';
import { messageOf } from './errors.js';
import { adopt, readFiles, type OpenOptions } from './open.js';
import type { Profile } from './profile.js';
import { coreRegistry } from './registry.js';
import type { Source } from './source.js';

/** @internal */
export type RunQuery = (query: SqlQuery) => Promise<SqlColumn[]>;

/** Makes a profile of launches that another program has already read. */
export function openRows(rows: LaunchRows, options: Pick<OpenOptions, 'device' | 'registry'> = {}): Profile {
  return adopt(core().profileOfRows(argument(rows), coreRegistry(options.registry)), options);
}

/** @internal The trace that a Perfetto engine holds: from its file if there is one, and linked to its slices. */
export async function openPerfetto(
  run: RunQuery,
  file: Source | undefined,
  options: OpenOptions,
): Promise<Profile> {
  // The file may be in a format that only the engine reads, such as an archive.
  const read = file && (await readFiles(file, options).catch(() => undefined));
  const conversation = new (core().PerfettoConversation)(read, coreRegistry(options.registry));
  try {
    for (;;) {
      const step = conversation.step() as SqlQuery | CoreProfile;
      if (!('sql' in step)) return adopt(step, options);
      await run(step).then(
        (columns) => conversation.answer(coreColumns(columns)),
        (error: unknown) => conversation.refuse(messageOf(error)),
      );
    }
  } finally {
    conversation.free();
  }
}
