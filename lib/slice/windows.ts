import { colourCode, ESCAPE } from '../base/colour.ts';
import { endOf, startOf } from '../base/text.ts';
import { skipChars } from '../base/utf8.ts';
import type { Search, Span } from './contract.ts';
import type { Segment } from './segments.ts';

const WINDOW_CHARS = 400;
/** The next search starts this far inside a window, so that a match which its edge cut gets a window of its own. */
const EDGE_CHARS = 32;
const COLOUR = new RegExp(colourCode(ESCAPE), 'g');

/** A part of a line that is too long to show. */
export interface Window {
  /** Where the match starts in the source. */
  readonly offset: number;
  readonly text: string;
}

/** A window of at most `width` characters around each match of a long line. */
export function* findWindows(segment: Segment, search: Search, width: number): Generator<Window> {
  const { text, toRaw } = withoutColour(segment.text);
  // The line feed keeps `$` from matching where only the segment ends.
  const searched = segment.goesOn ? `${text}\n` : text;
  const size = Math.min(width, WINDOW_CHARS);
  let [chars, bytes] = [0, 0];
  // Starting at 1 does the same for `^`.
  for (let match = search(searched, segment.isContinued ? 1 : 0); match; ) {
    const start = toRaw(match.start);
    if (start >= segment.ownEnd) return;
    const shown = spanAround(text, match, Math.max(size, Math.min(width, match.end - match.start)));
    if (start >= segment.ownStart) {
      bytes = skipChars(segment.bytes, bytes, start - chars);
      chars = start;
      const before = shown.start > 0 || segment.isContinued ? '…' : '';
      const after = shown.end < text.length || segment.goesOn ? '…' : '';
      yield { offset: segment.offset + bytes, text: before + text.slice(shown.start, shown.end) + after };
    }
    const passed = start >= segment.ownStart ? shown.end - Math.max(match.end - match.start, EDGE_CHARS) : 0;
    const from = Math.max(match.end, passed, match.start + 1);
    if (from >= text.length || (start >= segment.ownStart && shown.end === text.length)) return;
    match = search(searched, startOf(text, from).length < from ? from + 1 : from);
  }
}

function spanAround(text: string, match: Span, size: number): Span {
  const margin = Math.max(0, (size - (match.end - match.start)) >> 1);
  const start = match.start - endOf(text.slice(0, match.start), margin).length;
  return { start, end: start + startOf(text.slice(start), size).length };
}

/** The text as its reader saw it, and the way back from offsets in it, which must be asked for in rising order. */
function withoutColour(raw: string): { text: string; toRaw(offset: number): number } {
  const codes = raw.matchAll(COLOUR);
  let code = codes.next().value;
  let removed = 0;
  return {
    text: code ? raw.replace(COLOUR, '') : raw,
    toRaw(offset) {
      for (; code && code.index <= offset + removed; code = codes.next().value) removed += code[0].length;
      return offset + removed;
    },
  };
}
