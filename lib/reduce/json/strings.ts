// Shortens a long string to its ends and its failures or, if it holds a log, to that log's best lines.
import { type ReduceOptions, USUAL } from '../contract.ts';
import { createLineReducer } from '../lines.ts';
import { failurePlacesIn } from './failure.ts';
import { labelOf } from './markers.ts';
import { isFailing, isPatch } from './members.ts';
import type { Matcher } from './search.ts';
import { type Node, sizeOf, writtenText } from './tree.ts';
import { hashValue } from './values.ts';

/** In less room than this, the lines around a failure word do better than a log's selection. */
const ROOM_FOR_A_LOG = 600;
const SUMMARY_CHARS = 120;
const FEW_TEXTS = 8;

export const charsOf = (parts: readonly string[]): number => parts.reduce((sum, part) => sum + part.length, 0);

/** How each string is shown, as the parts of its inside: the source's text at even indexes, and markers between. */
export class Strings {
  /** The size that a string is folded to until it is given more. */
  readonly #firstChars: number;
  readonly #options: ReduceOptions;
  readonly #matcher: Matcher | undefined;
  readonly #parts = new Map<Node, string[]>();
  readonly #asked = new Map<Node, number[]>();
  readonly #anchors = new Map<Node, number[]>();
  readonly #logs = new Map<Node, BestLines | undefined>();

  constructor(firstChars: number, options: ReduceOptions, matcher?: Matcher) {
    this.#matcher = matcher;
    this.#firstChars = firstChars;
    this.#options = options;
  }

  /** In a list, what people wrote starts short, so that every record has its turn. */
  firstCharsOf(node: Node): number {
    const isOneOfMany = node.field.count > FEW_TEXTS && this.#firstChars < Number.POSITIVE_INFINITY;
    const startsShort =
      isOneOfMany && sizeOf(node) > SUMMARY_CHARS && node.field.writing === 'text' && !isFailing(node);
    return startsShort ? Math.min(this.#firstChars, SUMMARY_CHARS) : this.#firstChars;
  }

  partsOf(node: Node): string[] {
    if (!this.#parts.has(node)) this.resize(node, this.firstCharsOf(node));
    return this.#parts.get(node) as string[];
  }

  resize(node: Node, chars: number): void {
    this.#parts.set(node, this.partsWithin(node, chars));
  }

  partsWithin(node: Node, chars: number): string[] {
    const written = writtenText(node).slice(1, -1);
    const parts =
      written.length <= chars + LEAST_CUT ? [written] : foldString(written, this.#spansOf(node, written, chars));
    const imitatesUs = !node.source.isOurs && parts.some((part, at) => at % 2 === 0 && labelOf(part) !== '');
    return imitatesUs ? parts.with(0, labelOf('[trc]') + parts[0]) : parts;
  }

  /** Where `--keep` or the query matches. */
  #askedPlacesIn(node: Node, written: string): number[] {
    if (!this.#asked.has(node)) {
      const kept = this.#options.keep.flatMap((test) => test(written)?.start ?? []);
      this.#asked.set(node, [...kept, ...(this.#matcher?.placesIn(written) ?? [])]);
    }
    return this.#asked.get(node) as number[];
  }

  #spansOf(node: Node, written: string, chars: number): CharRange[] {
    // A patch with a part missing would mislead, so it is shown whole or not at all.
    if (isPatch(node)) return [];
    const asked = this.#askedPlacesIn(node, written);
    // People put the point first, even where they go on to quote an error.
    const isWriting = node.field.writing !== undefined && node.field.meaning !== 'message' && !isFailing(node);
    if (isWriting) return asked.every((at) => at < 0.8 * chars) ? [[0, chars]] : spansAround(written, chars, asked);
    if (chars >= ROOM_FOR_A_LOG) {
      if (!this.#logs.has(node)) this.#logs.set(node, bestLinesOf(written, this.#options));
      const lines = this.#logs.get(node)?.(chars);
      if (lines?.length) return lines;
    }
    if (!this.#anchors.has(node)) {
      this.#anchors.set(node, [...asked, ...anchorsIn(written, node.field.meaning === 'message')]);
    }
    return spansAround(written, chars, this.#anchors.get(node) as number[]);
  }
}

const FEWEST_LINES = 30;

/** The parts of a string, as written, that hold about `chars` of its best lines. */
type BestLines = (chars: number) => CharRange[];

/** A tool's `stdout` inside JSON is a log like any other, so its lines are chosen as a log's are. */
function bestLinesOf(written: string, options: ReduceOptions): BestLines | undefined {
  if (!/\\(?:n|u000a)/i.test(written)) return undefined;
  const starts = [0];
  for (const { 0: escaped, index } of written.matchAll(/\\(?:u000[aA]|.)/g)) {
    if (escaped === '\\n' || escaped.length > 2) starts.push(index + escaped.length);
  }
  if (starts.length < FEWEST_LINES) return undefined;

  const text: string = JSON.parse(`"${written}"`);
  const reducer = createLineReducer(text, {
    ...options,
    command: undefined,
    family: undefined,
    fields: undefined,
    drop: [],
  });
  reducer.push(text);
  const reduction = reducer.finish();
  const spanOf = (line: number): CharRange => {
    const start = starts[line - 1] ?? written.length;
    return [start, Math.min(starts[line] ?? written.length, start + (options.maxLineChars ?? USUAL.lineChars))];
  };
  return (chars) =>
    reduction
      .fit({ budget: Math.min(chars, options.largestBudget), header: () => '' })
      .kept.flatMap(({ from, to }) => Array.from({ length: to - from + 1 }, (_, at) => spanOf(from + at)));
}

type CharRange = [start: number, end: number];

/** A cut must save more than its marker takes. */
const LEAST_CUT = 24;
const CHARS_PER_FAILURE = 200;
const MOST_FAILURES = 40;
const MOST_SEARCHED = 5000;
const LEAD_CHARS = 100;
const KIND_CHARS = 60;

/** Where the distinct failures of a long string are: the first, then the last, which is often the cause, then the rest. */
function anchorsIn(written: string, isMessage: boolean): number[] {
  const places = new Map<number, number>();
  let searched = 0;
  for (const at of failurePlacesIn(written, isMessage)) {
    const lineChars = written.slice(at, at + KIND_CHARS).split('\\n', 1)[0]?.length ?? 0;
    const kind = hashValue(written, at, at + lineChars);
    if (!places.has(kind)) places.set(kind, at);
    if (++searched === MOST_SEARCHED) break;
  }
  const [first, ...rest] = places.values();
  return first === undefined ? [] : [first, ...rest.splice(-1), ...rest].slice(0, MOST_FAILURES);
}

/** About `chars` of the inside of a string as written: its start, its end and the lines at `anchors`. */
function spansAround(written: string, chars: number, anchors: readonly number[]): CharRange[] {
  const shown = anchors.slice(0, Math.ceil(chars / CHARS_PER_FAILURE));
  const [head, tail] = shown.length > 0 ? [0.1 * chars, 0.1 * chars] : [0.75 * chars, 0.25 * chars];
  const each = (chars - head - tail) / shown.length;
  return [[0, head], ...shown.map((at) => spanAround(written, at, each)), [written.length - tail, written.length]];
}

/** The spans of a string, at even indexes, with markers between them. */
function foldString(written: string, kept: readonly CharRange[]): string[] {
  const spans: CharRange[] = [...kept.toSorted((a, b) => a[0] - b[0]), [written.length, written.length]];
  const parts = [''];
  let reached = 0;
  for (const span of spans) {
    const [start, end] = span.map((at) => cutBefore(written, Math.floor(at))) as CharRange;
    if (start - reached > LEAST_CUT) parts.push(`[trc: ${start - reached} chars]`, written.slice(start, end));
    else parts[parts.length - 1] += written.slice(reached, end);
    reached = Math.max(reached, end);
  }
  return parts;
}

/** From the start of a line to the end of one, if those are near. A stack frame has its file and line last. */
function spanAround(written: string, at: number, chars: number): CharRange {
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
