import { appendFileSync, statSync } from 'node:fs';
import { compiled, hostFile } from '../tests/support/compiled.mjs';
import { inProcess } from './support/in-process.mjs';
import { rounded } from './support/measure.mjs';

export const title = "A compiled library of 1 GB. Memory is the peak of Node's process.";

function writeLibrary(files) {
  const part = hostFile(compiled('worse-zstd.fatbin'), compiled('hip-host.o'));
  const path = files.write('library.so', part);
  for (let size = part.length; size < 1e9; size += part.length) appendFileSync(path, part);
  return path;
}

export function measure({ files, library = writeLibrary(files) }) {
  const row = (job) => {
    const { ms, mb, reports, kernels } = inProcess(job, library);
    const size = rounded(statSync(library).size / 1e9);
    return {
      'file GB': size,
      seconds: rounded(ms / 1000),
      MB: rounded(mb),
      kernels,
      'progress reports': reports,
    };
  };
  return { 'All targets': row('library'), 'Only sm_90': row('oneTarget') };
}
