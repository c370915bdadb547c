// The one way to cut a long text: its start, windows at the places that matter, perhaps its end, and markers between.
import { type Span, splitsCharacter } from '../../base/text.ts';
import { ANY_LABEL } from '../signals/vocabulary.ts';
import { foldMarker } from './markers.ts';

/** A window needs this much, with its marker, before a text gets a second one. */
const LEAST_WINDOW = 115;
/** With less room, a text keeps one part of itself and not two. */
const LEAST_SPLIT = 40;
/** So much is shown before the place that matters. */
const LEAD = 24;
/** How far a window reaches for the start or the end of its line. */
const LINE_REACH = 100;

export interface Edges {
  /** How much of the start stays beside any window. */
  readonly head?: number;
  /** How much of the end stays. */
  readonly tail?: number;
  /** How a line ends inside the text. */
  readonly lineEnd?: string;
}

/** What to show of a text within about `width`, markers included. `anchors` are the places that matter, the best first. */
export function windows(text: string, anchors: readonly number[], width: number, edges: Edges = {}): Span[] {
  const { length } = text;
  if (length <= width) return [{ start: 0, end: length }];
  const marker = foldMarker(length).length;
  const room = Math.max(width - marker, 1);
  const shown = anchors.slice(0, Math.max(1, Math.floor(room / LEAST_WINDOW) - 1));
  const ends = (head: number, tail: number): Span[] => [
    { start: 0, end: Math.floor(head) },
    { start: length - Math.floor(tail), end: length },
  ];
  if (shown.every((at) => at < ((edges.head ?? 0) + room) / 2)) {
    // The end of a text that nearly fits is likely the end of its sentence.
    const tail = Math.min(room, edges.tail ?? (length < 3 * room && room >= LEAST_SPLIT ? room / 6 : 0));
    // A line that is finished says more than the start of it and a scrap of the end.
    const finished = edges.lineEnd ? text.indexOf(edges.lineEnd, room - tail) : -1;
    const head = finished >= 0 && finished <= room ? finished : room - tail;
    return ends(head, room - head);
  }
  const [first = 0] = shown;
  if (room < LEAST_SPLIT) return [{ start: first, end: first + Math.max(room - marker, Math.ceil(width / 2)) }];

  const edge = room / (3 * shown.length + 1);
  const head = Math.min(edges.head ?? edge, room / 2);
  if (shown.length === 1 && first >= length - (room - head)) {
    // All that matters fits, and the start gets the rest.
    const tail = Math.min(room - head, Math.max(length - first + LEAD, edge));
    return ends(room - tail, tail);
  }
  const tail = Math.min(edges.tail ?? (shown.length > 1 ? edge : 0), edge);
  const each = Math.max(Math.floor((room - head - tail) / shown.length) - marker, 1);
  return [...ends(head, tail), ...shown.map((at) => windowAt(text, at, each, edges.lineEnd))].sort(
    (a, b) => a.start - b.start,
  );
}

/** From the start of a line to the end of one, where those are near. */
function windowAt(text: string, at: number, chars: number, lineEnd: string | undefined): Span {
  const reach = Math.floor(Math.min(LINE_REACH, chars / 3));
  const earliest = Math.max(0, at - reach);
  const before = lineEnd ? text.slice(earliest, at).lastIndexOf(lineEnd) : -1;
  const start =
    lineEnd && before >= 0
      ? earliest + before + lineEnd.length
      : Math.max(0, at - Math.min(LEAD, Math.floor(chars / 4)));
  const last = lineEnd ? text.slice(start + chars - reach, start + chars).lastIndexOf(lineEnd) : -1;
  return { start, end: last < 0 ? start + chars : start + chars - reach + last };
}

/** A window of `chars` with a span in its middle. */
export function windowAround(text: string, { start, end }: Span, chars: number): Span {
  const from = Math.max(0, start - Math.max(0, (chars - (end - start)) >> 1));
  const first = splitsCharacter(text, from) ? from + 1 : from;
  return { start: first, end: betweenCharacters(text, Math.min(first + chars, text.length)) };
}

const betweenCharacters = (text: string, at: number): number => (splitsCharacter(text, at) ? at - 1 : at);

/**
 * The spans of a text, which are in order, at even indexes, and markers at odd ones. No marker is longer than what it
 * hides. `cutBefore` gives the nearest place where the text may be cut.
 */
export function partsOf(
  text: string,
  spans: readonly Span[],
  markerFor: (chars: number) => string = foldMarker,
  cutBefore: (text: string, at: number) => number = betweenCharacters,
): string[] {
  const parts = [''];
  let reached = 0;
  for (const span of [...spans.filter(({ start, end }) => start < end), { start: text.length, end: text.length }]) {
    const [start, end] = [cutBefore(text, span.start), cutBefore(text, Math.min(span.end, text.length))];
    const marker = markerFor(start - reached);
    if (start - reached > marker.length) parts.push(marker, text.slice(start, end));
    else parts[parts.length - 1] += text.slice(reached, end);
    reached = Math.max(reached, end);
  }
  return parts;
}

export function fold(text: string, anchors: readonly number[], width: number, edges?: Edges): string {
  return text.length <= width ? text : partsOf(text, windows(text, anchors, width, edges)).join('');
}

const FAILURES = { most: 16, mostSearched: 5000, chars: 40 };

/** Where the distinct failures of a long text start: the first, then the last, which is often the cause, then the rest. */
export function failuresIn(text: string, lineEnd: string, pattern: RegExp = ANY_LABEL): number[] {
  const places = new Map<string, number>();
  let [last, searched] = [-Infinity, 0];
  for (const { index } of text.matchAll(new RegExp(pattern, `${pattern.flags}g`))) {
    if (++searched > FAILURES.mostSearched) break;
    const lead = text.slice(Math.max(0, last, index - LINE_REACH), index);
    // On a line of its own a failure starts with that line, and its numbers are its own.
    const lineAt = lead.lastIndexOf(lineEnd);
    if (lineAt < 0 && index < last + FAILURES.chars) continue;
    last = index;
    const start = lineAt < 0 ? index : index - lead.length + lineAt + lineEnd.length;
    const [message = ''] = text.slice(start, index + FAILURES.chars).split(lineEnd);
    const key = lineAt < 0 ? message.replace(/\d+/g, '').slice(0, FAILURES.chars / 2) : message;
    if (!places.has(key)) places.set(key, start);
  }
  const [first, ...rest] = places.values();
  return first === undefined ? [] : [first, ...rest.splice(-1), ...rest].slice(0, FAILURES.most);
}
