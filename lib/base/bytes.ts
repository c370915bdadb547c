export function toBytes(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** Bytes of a known encoding as they are, a byte order mark included. For input, see `decode`. */
export function toText(bytes: Uint8Array, encoding = 'utf-8'): string {
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
}

export function joinBytes(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1 && chunks[0]) return chunks[0];
  const joined = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    joined.set(chunk, at);
    at += chunk.length;
  }
  return joined;
}
