// Has a gzip file inflated on a helper thread, ahead of the thread that reads it. src/import/inflating.rs joins the two.
import type { InflatedStep } from '../model.js';
import { chunksOf, type Bytes } from './source.js';

/** The helper is never further ahead than this. With the next limit, that bounds the memory. */
const STEPS_AHEAD = 4;
/** A helper stops at a step that unpacks to more. The reading thread takes over, as it never holds a whole step. */
export const MOST_BYTES_OF_A_STEP = 32 << 20;

/** The answer to a step. `null` says that the helper has stopped, and may come at any time. */
export type Reply = InflatedStep | null;

export interface Inflater {
  /** A smaller file gains less than it costs to start the helper. */
  leastBytes: number;
  /** The helper replies to each step in turn. An empty step says that the file has ended. */
  start(onReply: (reply: Reply) => void): { send(step: Uint8Array<ArrayBuffer>): void; stop(): void };
}

/** Gives what each step of the file holds, up to the empty one at its end. It ends earlier if the helper does. */
export async function* inflatedSteps(
  inflater: Inflater,
  file: Bytes,
  stepBytes: number,
): AsyncGenerator<InflatedStep> {
  const queue = new TransformStream<Reply, Reply>();
  const [replies, writer] = [queue.readable.getReader(), queue.writable.getWriter()];
  const steps = stepsOf(file, stepBytes);
  let helper;
  try {
    helper = inflater.start((reply) => void writer.write(reply));
    for (let ahead = 0; ; ahead--) {
      for (let next; ahead < STEPS_AHEAD && !(next = await steps.next()).done; ahead++)
        helper.send(next.value);
      const reply = ahead > 0 && (await replies.read()).value;
      if (!reply) return;
      yield reply;
    }
  } catch {
    // The reading thread takes over. If the cause lies in the file, it meets that too and reports it.
  } finally {
    helper?.stop();
    await steps.return();
  }
}

/** Each step is a copy, which the helper may keep. */
async function* stepsOf(file: Bytes, stepBytes: number): AsyncGenerator<Uint8Array<ArrayBuffer>, void> {
  for await (const chunk of chunksOf(file))
    for (let at = 0; at < chunk.length; at += stepBytes) yield chunk.slice(at, at + stepBytes);
  yield new Uint8Array(0);
}
