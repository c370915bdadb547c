import type { Rereadable, Span } from './contract.ts';

export const LF = 0x0a;

export async function* readSpan(source: Rereadable, { start, end }: Span): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for await (const chunk of source.chunks()) {
    const part = chunk.subarray(Math.max(0, start - offset), end - offset);
    if (part.length > 0) yield part;
    offset += chunk.length;
    if (offset >= end) return;
  }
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
