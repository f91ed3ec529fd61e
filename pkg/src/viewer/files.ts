// Files that the user drops, picks or saves.

export interface NamedBlob {
  name: string;
  data: Blob;
}

/** The dropped files, and those in dropped folders. Must be called during the event. */
export async function droppedFiles(transfer: DataTransfer): Promise<NamedBlob[]> {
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

async function filesIn(entry: FileSystemEntry): Promise<NamedBlob[]> {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    const data = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), data }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedBlob[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** Asks the user for files. If the user cancels, there are none. */
export function pickFiles(): Promise<NamedBlob[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  return new Promise((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])].map((data) => ({ name: data.name, data })));
    input.oncancel = () => resolve([]);
    input.click();
  });
}

/** @internal */
export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
