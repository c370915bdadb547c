import { failurePlacesIn } from './failure.ts';
import { charsMarker } from './markers.ts';
import { hashOf } from './tally.ts';

export type Span = [start: number, end: number];

/** A cut must save more than its marker takes. */
export const LEAST_CUT = 24;
const CHARS_PER_FAILURE = 200;
const MOST_FAILURES = 40;
const MOST_SEARCHED = 5000;
const LEAD_CHARS = 100;
const KIND_CHARS = 60;

/** Where the distinct failures of a long string are: the first, then the last, which is often the cause, then the rest. */
export function anchorsIn(written: string, isMessage: boolean): number[] {
  const places = new Map<number, number>();
  let searched = 0;
  for (const at of failurePlacesIn(written, isMessage)) {
    const lineChars = written.slice(at, at + KIND_CHARS).split('\\n', 1)[0]?.length ?? 0;
    const kind = hashOf(written, at, at + lineChars);
    if (!places.has(kind)) places.set(kind, at);
    if (++searched === MOST_SEARCHED) break;
  }
  const [first, ...rest] = places.values();
  return first === undefined ? [] : [first, ...rest.splice(-1), ...rest].slice(0, MOST_FAILURES);
}

/** About `chars` of the inside of a string as written: its start, its end and the lines at `anchors`. */
export function spansAround(written: string, chars: number, anchors: readonly number[]): Span[] {
  const shown = anchors.slice(0, Math.ceil(chars / CHARS_PER_FAILURE));
  const [head, tail] = shown.length > 0 ? [0.1 * chars, 0.1 * chars] : [0.75 * chars, 0.25 * chars];
  const each = (chars - head - tail) / shown.length;
  return [[0, head], ...shown.map((at) => spanAround(written, at, each)), [written.length - tail, written.length]];
}

/** The spans of a string, at even indexes, with markers between them. */
export function fold(written: string, kept: readonly Span[]): string[] {
  const spans: Span[] = [...kept.toSorted((a, b) => a[0] - b[0]), [written.length, written.length]];
  const parts = [''];
  let reached = 0;
  for (const span of spans) {
    const [start, end] = span.map((at) => cutBefore(written, Math.floor(at))) as Span;
    if (start - reached > LEAST_CUT) parts.push(charsMarker(start - reached), written.slice(start, end));
    else parts[parts.length - 1] += written.slice(reached, end);
    reached = Math.max(reached, end);
  }
  return parts;
}

/** From the start of a line to the end of one, if those are near. A stack frame has its file and line last. */
function spanAround(written: string, at: number, chars: number): Span {
  const near = Math.min(LEAD_CHARS, chars / 3);
  const earliest = Math.max(0, Math.floor(at - near));
  const lineEnd = written.slice(earliest, at).lastIndexOf('\\n');
  const start = lineEnd < 0 ? earliest : earliest + lineEnd + 2;
  const end = Math.floor(start + chars);
  return [start, end + Math.max(0, written.slice(end, end + near).indexOf('\\n'))];
}

/** The nearest place at or before `at` that splits no escape and no surrogate pair, escaped or not. */
function cutBefore(written: string, at: number): number {
  if (at >= written.length) return written.length;
  let cut = at;
  for (let back = 1; back <= 5 && back <= at; back += 1) {
    if ((back === 1 || written[at - back + 1] === 'u') && startsEscape(written, at - back)) cut = at - back;
  }
  const isSecondHalf = /^(?:[\udc00-\udfff]|\\u[dD][c-fC-F])/.test(written.slice(cut, cut + 4));
  if (!isSecondHalf || cut === 0) return cut;
  if (written[cut] !== '\\') return cut - 1;
  return startsEscape(written, cut - 6) && written[cut - 5] === 'u' ? cut - 6 : cut;
}

function startsEscape(written: string, at: number): boolean {
  let run = 0;
  while (written[at - run] === '\\') run += 1;
  return run % 2 === 1;
}
