export interface NamedBytes {
  name: string;
  data: Blob | ReadableStream<Uint8Array>;
  size?: number;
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

export async function fetchBlob(address: string): Promise<{ name: string; data: Blob }> {
  const { name, data } = await fetchFile(address);
  return { name, data: await new Response(data).blob() };
}
