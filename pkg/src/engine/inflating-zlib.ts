// Node's helper for inflating is its own zlib, which works in the thread pool. A Worker with our module was slower.
import { createGunzip } from 'node:zlib';
import { MOST_BYTES_OF_A_STEP, type Inflater } from './inflating.js';

/** Each time that zlib has filled a buffer, it stands still until the reading thread gives it the next. */
const BUFFER_BYTES = 16 << 20;

export const zlibInflater: Inflater = {
  leastBytes: 4 << 20,
  start(onReply) {
    const gunzip = createGunzip({ chunkSize: BUFFER_BYTES });
    let [pieces, heldBytes, sentBytes] = [[] as Uint8Array[], 0, 0];
    gunzip.on('data', ({ buffer, byteOffset, length }: Buffer) => {
      pieces.push(new Uint8Array(buffer, byteOffset, length));
      if ((heldBytes += length) > MOST_BYTES_OF_A_STEP) gunzip.destroy();
    });
    gunzip.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code === 'Z_BUF_ERROR') reply(0, false);
    });
    gunzip.on('close', () => onReply(null));

    function reply(stepBytes: number, isWhole: boolean): void {
      onReply({ pieces, stepBytes, isWhole });
      [pieces, heldBytes] = [[], 0];
    }

    function send(step: Uint8Array): void {
      const end = (sentBytes += step.length);
      gunzip.write(step, (error) => {
        // zlib passes over zeros after the last member, which we report as damage.
        if (error || gunzip.destroyed || gunzip.bytesWritten !== end) gunzip.destroy();
        else if (step.length > 0) reply(step.length, false);
        else gunzip.end().on('end', () => reply(0, true));
      });
    }

    return { send, stop: () => gunzip.destroy() };
  },
};
