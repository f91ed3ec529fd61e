// The files that a viewer is given: their names, and the download of those that are addresses.
import type { FileSource } from '../engine/source.js';

type Bytes = Blob | Uint8Array | ReadableStream<Uint8Array>;
/** The viewer downloads a `URL` itself, so that the user sees its progress and can cancel it. */
export type ViewerFile = Bytes | URL | { name: string; data: Bytes; size?: number };

/** The files of one counter profile or compiled program that is attached. */
export type AttachedFiles = readonly { name: string; data: Blob | Uint8Array }[];

/** @internal */
export function areSame(one: readonly ViewerFile[], other: readonly ViewerFile[]): boolean {
  const identity = (file: ViewerFile | undefined): unknown => (file instanceof URL ? file.href : file);
  return one.length === other.length && one.every((file, at) => identity(file) === identity(other[at]));
}

/** @internal */
export function canBeReadAgain(file: ViewerFile): boolean {
  return ![file, (file as { data?: Bytes } | undefined)?.data].some((it) => it instanceof ReadableStream);
}

function nameOf(file: ViewerFile): string | undefined {
  if (!(file instanceof URL)) return (file as { name?: string } | undefined)?.name;
  const name = file.pathname.split('/').at(-1) || file.host;
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** @internal Several files are named by their folder or their common start, as any one might turn out to be no profile. */
export function titleOf(files: readonly ViewerFile[]): string | undefined {
  if (files.length <= 1) return files[0] && nameOf(files[0]);
  const shared = files
    .map((file) => nameOf(file) ?? '')
    .reduce((start, name) => {
      while (!name.startsWith(start)) start = start.slice(0, -1);
      return start;
    });
  const [folder] = shared.match(/^[^/]+(?=\/)/) ?? [];
  return shared ? `${folder ?? `${shared}…`} (${files.length} files)` : `${files.length} files`;
}

/** @internal */
export function fetched(files: readonly ViewerFile[], signal: AbortSignal): Promise<FileSource[]> {
  // Browsers allow few connections, so a stream that waits for its turn could hold up the others for ever.
  const isAlone = files.length === 1;
  return Promise.all(
    files.map(async (file) => (file instanceof URL ? download(file, isAlone, signal) : file)),
  );
}

async function download(url: URL, asStream: boolean, signal: AbortSignal): Promise<FileSource> {
  const fail = (cause: string): never => {
    throw new Error(`${url.href} could not be fetched${cause}`);
  };
  const brokeOff = (): never => fail(': the download broke off.');
  const response = await fetch(url, { signal }).catch(() =>
    fail('. Its server must be reachable and, if it is another site, allow this page to read it (CORS).'),
  );
  if (!response.ok || !response.body) return fail(`: status ${response.status}.`);
  const name = nameOf(url) ?? url.href;
  if (!asStream) return { name, data: await response.blob().catch(brokeOff) };
  const reader = response.body.getReader();
  const data = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await reader.read().catch(brokeOff);
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => reader.cancel(),
  });
  // The stated length is that of the encoded bytes, which we never see.
  const size = response.headers.has('content-encoding') ? 0 : Number(response.headers.get('content-length'));
  return { name, data, size: size || undefined };
}
