// How a string of JSON is folded: to its ends and its failures or, if it holds a log, to that log's best lines.
import { sumOf } from '../../base/lists.ts';
import { memoized } from '../../base/memo.ts';
import type { Span } from '../../base/text.ts';
import type { OutcomePiece, Reduction } from '../contract.ts';
import { withoutCodes } from '../input/terminal.ts';
import type { Focus } from '../page.ts';
import type { Node } from '../read/json/node.ts';
import { isFailing, isPatch } from '../read/json/records.ts';
import { TROUBLE } from '../signals/vocabulary.ts';
import { labelFor } from './markers.ts';
import { failuresIn, partsOf, windows } from './windows.ts';

/** In less room, or with fewer lines, the text around a failure word does better than a log's selection. */
const LOG = { leastChars: 600, leastLines: 30, lineChars: 300 };
/** A cut must save more than its marker takes. */
const LEAST_CUT = 24;
const LINE_END = '\\n';

/** The inside of a string within about `width`: the source's text at even indexes, and markers between. */
export type Folder = (node: Node, width: number) => string[];

/** `readLines` reads a text as a log or a listing. */
export function folderOf(focus: Focus<Node>, readLines: (node: Node) => Reduction): Folder {
  const askedIn = memoized((node: Node) => focus.placesIn(insideOf(node), node));

  function spansOf(node: Node, inside: string, width: number): Span[] {
    // A patch with a part missing would mislead, so it is shown whole or not at all.
    if (isPatch(node)) return [];
    const asked = askedIn(node);
    // People put the point first, even where they go on to quote an error.
    const isWriting = node.field.writing !== undefined && node.field.meaning !== 'message' && !isFailing(node);
    if (isWriting) return windows(inside, asked, width, { tail: 0 });
    const starts = width >= LOG.leastChars && asked.length === 0 ? lineStartsOf(node) : [];
    const kept = starts.length >= LOG.leastLines ? readLines(node).fit({ budget: width, header: () => '' }).kept : [];
    const lines = kept.flatMap(({ from, to }) =>
      starts
        .slice(from - 1, to)
        .map((start, nth) => ({ start, end: Math.min(starts[from + nth] ?? inside.length, start + LOG.lineChars) })),
    );
    if (lines.length > 0) return lines;
    const told = asked.length > 0 ? [] : spansOfOutcome(inside, focus.outcomeIn(node), width);
    const left = width - sumOf(told, ({ start, end }) => end - start + LEAST_CUT);
    const others = windows(inside, [...asked, ...failuresOf(node)], left, { tail: left / 5, lineEnd: LINE_END });
    return [...told, ...others].sort((a, b) => a.start - b.start);
  }

  return (node, width) => {
    const inside = insideOf(node);
    const parts =
      inside.length <= width + LEAST_CUT
        ? [inside]
        : partsOf(inside, spansOf(node, inside, width), (chars) => `[trc: ${chars} chars]`, cutBefore);
    const imitatesUs = parts.some((part, at) => at % 2 === 0 && labelOf(part) !== '');
    return imitatesUs ? parts.with(0, labelOf('[trc]') + parts[0]) : parts;
  };
}

/** Where a string carries a whole reply: the sure pieces of that reply's outcome, as far as they fit. */
function spansOfOutcome(inside: string, pieces: readonly OutcomePiece[], width: number): Span[] {
  let left = width - LEAST_CUT;
  return pieces.flatMap(({ text, isSure }) => {
    const written = JSON.stringify(text.replace(/^\[in \S+\] /, '')).slice(1, -1);
    const start = isSure && written.length + LEAST_CUT <= left ? inside.indexOf(written) : -1;
    if (start < 0) return [];
    left -= written.length + LEAST_CUT;
    return { start, end: start + written.length };
  });
}

/** A line of plain text is written as a string. */
const insideOf = (node: Node): string =>
  node.kind === 'text' ? JSON.stringify(withoutCodes(node.written)).slice(1, -1) : node.value;

/** At its labels or, in a message that has none, at its words of trouble. */
const failuresOf = memoized((node: Node): number[] => {
  const places = failuresIn(insideOf(node), LINE_END);
  return places.length === 0 && node.field.meaning === 'message'
    ? failuresIn(insideOf(node), LINE_END, TROUBLE)
    : places;
});

const lineStartsOf = memoized((node: Node): number[] => {
  const starts = [0];
  for (const { 0: escaped, index } of insideOf(node).matchAll(/\\(?:u000[aA]|.)/g)) {
    if (escaped === LINE_END || escaped.length > 2) starts.push(index + escaped.length);
  }
  return starts;
});

/** The label that goes in front of a string or key of the source which could be mistaken for a marker. */
export function labelOf(written: string): string {
  if (!written.includes('[') && !written.includes('\\u')) return '';
  const text = written.replace(/\\u00([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (text.includes('[trc')) return labelFor('[trc]');
  return text.startsWith('[source] ') ? labelFor(text) : '';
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
