import { joinBytes, toBytes, toText } from '../base/bytes.ts';
import { decode, encodingOf, MARK_BYTES } from '../base/decode.ts';
import type { Span } from '../base/text.ts';
import { charBoundary, skipChars } from '../base/utf8.ts';
import type { Readable, Rereadable } from './contract.ts';

export const LF = 0x0a;

export async function* readSpan(source: Pick<Rereadable, 'chunks'>, { start, end }: Span): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for await (const chunk of source.chunks()) {
    const part = chunk.subarray(Math.max(0, start - offset), end - offset);
    if (part.length > 0) yield part;
    offset += chunk.length;
    if (offset >= end) return;
  }
}

export async function readBytes(source: Pick<Rereadable, 'chunks'>, end: number = Infinity): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of readSpan(source, { start: 0, end })) chunks.push(chunk);
  return joinBytes(chunks);
}

export function asItIs(stored: Rereadable): Readable {
  return {
    size: stored.size,
    chunks: () => stored.chunks(),
    toStored: (offset) => offset,
    fromStored: (offset) => offset,
  };
}

/** UTF-16 is converted in memory. Each of its units, and its byte order mark, was stored as two bytes. */
export async function readableOf(stored: Rereadable): Promise<Readable> {
  if (encodingOf(await readBytes(stored, MARK_BYTES)) === 'utf-8') return asItIs(stored);
  const bytes = toBytes(decode(await readBytes(stored)));
  return {
    size: bytes.length,
    chunks: () => [bytes],
    toStored: (offset) => 2 + 2 * toText(bytes.subarray(0, offset)).length,
    fromStored: (offset) => skipChars(bytes, 0, Math.floor(offset / 2) - 1),
  };
}

/** Where lines `first` to `last` lie. If the source ends before them, how many lines it has. */
export async function locateLines(source: Rereadable, first: number, last: number): Promise<Span | number> {
  const isOpenEnded = last === Number.POSITIVE_INFINITY;
  let start = first === 1 ? 0 : undefined;
  let [offset, line, lineStart] = [0, 1, 0];
  for await (const chunk of source.chunks()) {
    if (start !== undefined && isOpenEnded) break;
    for (let at = chunk.indexOf(LF); at >= 0; at = chunk.indexOf(LF, at + 1)) {
      lineStart = offset + at + 1;
      if (line === last) return { start: start ?? 0, end: lineStart };
      line += 1;
      if (line === first) start = lineStart;
    }
    offset += chunk.length;
  }
  if (start !== undefined && start < source.size) return { start, end: source.size };
  return lineStart < source.size ? line : line - 1;
}

/** A line up to this size is searched in one piece. */
const SEGMENT_BYTES = 1 << 18;
/** What a segment of a longer line sees of its neighbours: the longest match that is sure to be found. */
const OVERLAP_BYTES = 1 << 14;

/** A line, or a part of a huge one. */
export interface Segment {
  readonly line: number;
  /** Where `bytes` start in the source. */
  readonly offset: number;
  /** Without the line feed. */
  readonly bytes: Uint8Array;
  readonly text: string;
  /** Whether the line has more before, and after, this segment. */
  readonly isContinued: boolean;
  readonly goesOn: boolean;
  /** The part of `text` that no other segment answers for. */
  readonly ownStart: number;
  readonly ownEnd: number;
}

/** Splits a source into lines, a batch at a time. Where a huge line is divided does not depend on the chunks. */
export async function* readSegments(source: Rereadable): AsyncGenerator<Segment[]> {
  let held: Uint8Array = new Uint8Array();
  let [line, offset, seenBytes] = [1, 0, 0];

  function take(size: number, text: string, ownBytes?: number): Segment {
    const bytes = held.subarray(0, size);
    const ownStart = seenBytes > 0 ? toText(bytes.subarray(0, seenBytes)).length : 0;
    const goesOn = ownBytes !== undefined;
    const ownEnd = goesOn ? text.length - toText(bytes.subarray(ownBytes)).length : text.length + 1;
    const segment = { line, offset, bytes, text, isContinued: seenBytes > 0, goesOn, ownStart, ownEnd };
    const used = goesOn ? charBoundary(bytes, ownBytes - OVERLAP_BYTES) : size + 1;
    held = held.subarray(used);
    offset += used;
    seenBytes = goesOn ? ownBytes - used : 0;
    if (!goesOn) line += 1;
    return segment;
  }

  function takeBatch(): Segment[] {
    const end = held.lastIndexOf(LF, SEGMENT_BYTES);
    if (end >= 0) {
      const texts = toText(held.subarray(0, end)).split('\n');
      // A line has at least as many bytes as characters.
      return texts.map((text) => take(held.indexOf(LF, text.length), text));
    }
    if (held.length <= SEGMENT_BYTES) return [];
    const size = charBoundary(held, SEGMENT_BYTES);
    return [take(size, toText(held.subarray(0, size)), charBoundary(held, size - OVERLAP_BYTES))];
  }

  for await (const chunk of source.chunks()) {
    held = joinBytes([held, chunk]);
    for (let batch = takeBatch(); batch.length > 0; batch = takeBatch()) yield batch;
  }
  if (held.length > 0) yield [take(held.length, toText(held))];
}
