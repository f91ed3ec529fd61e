// Made-up archives. `files` maps each path to its bytes.
import { Zip, ZipDeflate, ZipPassThrough } from 'fflate';

const padding = (length) => Buffer.alloc(-length & 511);

function tarEntry(name, bytes, type = '0') {
  const header = Buffer.alloc(512);
  header.write(name.slice(0, 100));
  header.write(bytes.length.toString(8).padStart(11, '0'), 124);
  header.write(`        ${type}`, 148);
  header.write('ustar\x0000', 257);
  const checksum = header.reduce((sum, byte) => sum + byte);
  header.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
  return [header, bytes, padding(bytes.length)];
}

/** A path that is too long for the header goes before it, as GNU tar writes it. */
export function tar(files) {
  const entries = Object.entries(files).flatMap(([path, bytes]) => [
    ...(path.length > 100 ? tarEntry('././@LongLink', Buffer.from(path), 'L') : []),
    ...tarEntry(path, bytes),
  ]);
  return Buffer.concat([...entries, Buffer.alloc(1024)]);
}

/** As a writer makes it that cannot go back, so each size follows its data. Files that are packed already are stored. */
export function streamedZip(files) {
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const [path, bytes] of Object.entries(files)) {
    const entry = Object.assign(new (path.endsWith('.gz') ? ZipPassThrough : ZipDeflate)(path), {
      mtime: '2020-01-01T12:00',
    });
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  return Buffer.concat(chunks);
}
