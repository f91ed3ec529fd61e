import { fullEngine } from '../api/shared-engine.js';
import { columnsFor, type RunQuery } from '../engine/columns.js';
import { nextTurn } from '../engine/progress.js';
import type { Area, Engine, Trace, Track } from './host.js';

/** Rows to copy before the host gets a turn to draw. */
const ROWS_PER_TURN = 200_000;

/** Runs the core's queries on Perfetto's engine. */
export function queryRunner(engine: Engine): RunQuery {
  return async (query) => {
    const result = await engine.query(query.sql);
    const names = result.columns();
    const builders = columnsFor(query, result.numRows());
    const cells = builders.map(({ set }, index) => ({ set, name: names[index] ?? '' }));
    for (let row = 0, cursor = result.iter({}); cursor.valid(); row++, cursor.next()) {
      for (const { set, name } of cells) set(row, cursor.get(name));
      if (row % ROWS_PER_TURN === ROWS_PER_TURN - 1) await nextTurn();
    }
    return builders.map(({ column }) => column);
  };
}

/** `maybe` is the answer of an old engine, which cannot tell compute from graphics. */
export async function hasKernels(engine: Engine): Promise<'yes' | 'maybe' | 'no'> {
  const hasRow = (sql: string): Promise<boolean | undefined> =>
    engine.query(sql).then(
      (result) => result.numRows() > 0,
      () => undefined,
    );
  const probes = fullEngine().call('reading', 'perfettoProbes', {});
  const [slices, compute, anyGpuWork] = await Promise.all(probes.map(hasRow));
  if (slices || compute) return 'yes';
  return compute === undefined && anyGpuWork ? 'maybe' : 'no';
}

/** Whether the ids of a track's events are slice ids. Counters and other events have ids of their own. */
export function hasSlices(track: Track | undefined): boolean {
  // The tracks of Perfetto's GpuByProcess plugin do not name their table.
  return (
    ['slice', 'gpu_slice'].includes(track?.renderer?.rootTableName ?? '') ||
    !!track?.uri.includes('GpuByProcess')
  );
}

/** The slices of an area's own tracks that overlap its time. */
export async function slicesIn(
  { engine, tracks }: Trace,
  { start, end, trackUris }: Area,
): Promise<number[]> {
  const ids: number[] = [];
  for (const track of trackUris.map((uri) => tracks.getTrack(uri)).filter(hasSlices)) {
    const source = track?.renderer?.getDataset?.()?.query();
    if (!source) continue;
    const result = await engine.query(
      `SELECT id FROM (${source}) WHERE ts <= ${end} AND ts + dur >= ${start}`,
    );
    for (const cursor = result.iter({}); cursor.valid(); cursor.next()) ids.push(Number(cursor.get('id')));
  }
  return ids;
}
