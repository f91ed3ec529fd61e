export interface NamedBytes {
  name: string;
  data: Blob | ReadableStream<Uint8Array>;
  size?: number;
}

/** The dropped files, and those in dropped folders. Must be called during the event. */
export async function droppedFiles(transfer: DataTransfer): Promise<NamedBytes[]> {
  const items = [...transfer.items].filter((item) => item.kind === 'file');
  const lists = items.map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesIn(entry);
    return file ? [{ name: file.name, data: file }] : [];
  });
  return (await Promise.all(lists))
    .flat()
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}

async function filesIn(entry: FileSystemEntry): Promise<NamedBytes[]> {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    const data = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), data }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedBytes[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

export function pickFiles(): Promise<NamedBytes[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  return new Promise((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])].map((data) => ({ name: data.name, data })));
    input.oncancel = () => resolve([]);
    input.click();
  });
}

export async function fetchFile(address: string): Promise<NamedBytes> {
  const url = new URL(address, location.href);
  const response = await fetch(url).catch(() => {
    throw new Error(`${url.href} could not be fetched. Another site must allow this page to read it (CORS).`);
  });
  if (!response.ok || !response.body)
    throw new Error(`${url.href} could not be fetched: status ${response.status}.`);
  // The stated length is that of the encoded bytes, which we never see.
  const size = response.headers.has('content-encoding') ? 0 : Number(response.headers.get('content-length'));
  return {
    name: decodeURIComponent(url.pathname.split('/').at(-1) || url.host),
    data: response.body,
    size: size || undefined,
  };
}
