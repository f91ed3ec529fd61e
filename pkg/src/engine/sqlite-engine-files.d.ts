declare module 'wa-sqlite/dist/wa-sqlite-async.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
