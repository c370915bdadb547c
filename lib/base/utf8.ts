const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** How many bytes a decoder takes for the character at `at`, or for the U+FFFD that stands for a broken one. */
function sequenceLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at] ?? 0;
  if (lead < 0xc2 || lead > 0xf4) return 1;
  const second = bytes[at + 1] ?? 0;
  if (second < (lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80)) return 1;
  if (second > (lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf)) return 1;
  if (lead < 0xe0 || !isContinuation(bytes[at + 2])) return 2;
  return lead < 0xf0 || !isContinuation(bytes[at + 3]) ? 3 : 4;
}

/**
 * The byte offset that lies `chars` UTF-16 units after `from`, or just short of a pair that this would split. Encoding
 * the text again would not tell: U+FFFD may stand for one, two or three bytes.
 */
export function skipChars(bytes: Uint8Array, from: number, chars: number): number {
  let at = from;
  for (let left = chars; at < bytes.length; ) {
    const length = sequenceLength(bytes, at);
    left -= length === 4 ? 2 : 1;
    if (left < 0) break;
    at += length;
  }
  return at;
}

/** The nearest offset at or before `at` where the bytes can be split without changing how they decode. */
export function charBoundary(bytes: Uint8Array, at: number): number {
  for (let start = at; start >= Math.max(0, at - 3); start -= 1) if (!isContinuation(bytes[start])) return start;
  return at;
}
