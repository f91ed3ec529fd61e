import { createReadStream, statSync } from 'node:fs';
import { openProfile } from 'warplens';
import { run } from '../scripts/process.mjs';
import { race, rounded, seededRandom } from './support/measure.mjs';
import { writeChunks } from './support/traces.mjs';

export const title =
  'A counter CSV of rocprofv3, in ms: to our kernel table, and Python’s csv merely splitting it';

const ROWS = 3_000_000;
const HEADER =
  'Correlation_Id Dispatch_Id Agent_Id Queue_Id Process_Id Thread_Id Grid_Size Kernel_Id Kernel_Name Workgroup_Size LDS_Block_Size ' +
  'Scratch_Size VGPR_Count Accum_VGPR_Count SGPR_Count Counter_Name Counter_Value Start_Timestamp End_Timestamp';
const SPLIT = 'import csv, sys\nfor row in csv.reader(open(sys.argv[1], newline="")): pass';

/** As rocprofv3 writes it: a row for each counter of each dispatch. */
export function* counterChunks(counters, rows = ROWS) {
  const random = seededRandom();
  yield `"${HEADER.replaceAll(' ', '","')}"\n`;
  for (let id = 1; id <= rows / counters; id++) {
    const [kind, start] = [random(50), 342_345_443_821_050 + id * 20_000];
    const name = `void made_up::elementwise_kernel<4, made_up::Functor${kind}<float>, std::array<char*, 3ul> >(int, std::array<char*, 3ul>)`;
    const dispatch = `${id},${id},"Agent 2",1,4100,4100,${65_536 << random(4)},${kind},"${name}",256,0,0,32,0,48`;
    const times = `${start},${start + 2000 + random(9000)}`;
    const row = (_, counter) => `${dispatch},"MADE_UP_COUNTER_${counter}",${random(1e7)}.000000,${times}\n`;
    yield Array.from({ length: counters }, row).join('');
  }
}

async function toTable(path) {
  const profile = await openProfile(createReadStream(path, { highWaterMark: 1 << 20 }));
  profile.kernels();
  profile.free();
}

export async function measure({ files }) {
  const results = {};
  for (const counters of [30, 6]) {
    const path = await writeChunks(files, 'counter_collection.csv', counterChunks(counters));
    const [table, split] = await race([() => toTable(path), () => run('python3', ['-c', SPLIT, path])], 3);
    const figures = { MB: statSync(path).size / 1e6, table, csv: split, 'times as fast': split / table };
    results[`${counters} counters a dispatch`] = Object.fromEntries(
      Object.entries(figures).map(([name, value]) => [name, rounded(value)]),
    );
  }
  return results;
}
