// The device files that the user has loaded. The browser's tab keeps them through a reload.
const KEY = 'warplens.catalogues';

const stored = JSON.parse(sessionStorage.getItem(KEY) ?? '[]') as string[];

export const catalogues: Uint8Array[] = stored.map((text) =>
  Uint8Array.from(text, (byte) => byte.charCodeAt(0)),
);

export function keepCatalogue(file: Uint8Array): void {
  catalogues.push(file);
  try {
    const text = Array.from(file, (byte) => String.fromCharCode(byte)).join('');
    sessionStorage.setItem(KEY, JSON.stringify([...stored, text]));
    stored.push(text);
  } catch {
    // It is larger than the browser will store, so it lasts until the page is loaded again.
  }
}
