// The device files that the user has loaded. The browser's tab keeps them through a reload.
import { recall, remember } from './storage.js';

const KEY = 'warplens.catalogues';

const stored = JSON.parse(recall('sessionStorage', KEY) ?? '[]') as string[];

export const catalogues: Uint8Array[] = stored.map((text) =>
  Uint8Array.from(text, (byte) => byte.charCodeAt(0)),
);

export function keepCatalogue(file: Uint8Array): void {
  catalogues.push(file);
  const text = Array.from(file, (byte) => String.fromCharCode(byte)).join('');
  // One that the browser will not store lasts until the page is loaded again.
  if (remember('sessionStorage', KEY, JSON.stringify([...stored, text]))) stored.push(text);
}
