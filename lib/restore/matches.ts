import { colourCode, ESCAPE } from '../base/colour.ts';
import { decode } from '../base/decode.ts';
import { detach, startOf } from '../base/text.ts';
import { skipChars } from '../base/utf8.ts';
import { isAllText } from '../engine/classify/text.ts';
import { asDisplayed } from '../engine/input/terminal.ts';
import { windowAround } from '../engine/print/windows.ts';
import type { Readable, Rereadable, Search } from './contract.ts';
import { readBytes, readSegments, type Segment } from './segments.ts';
import type { MatchSelection } from './selection.ts';

const WINDOW_CHARS = 400;
/** The next search starts this far inside a window, so that a match which its edge cut gets a window of its own. */
const EDGE_CHARS = 32;
const JUDGED_BYTES = 1 << 20;
const COLOUR = new RegExp(colourCode(ESCAPE), 'g');

/** A line of the reply, with its line feed. */
export interface ReplyLine {
  /** Its place in the source. Each row has a greater one than the row before. */
  readonly offset: number;
  readonly text: string;
}

/** The matching lines as `12:text` and their neighbours as `13-text`, in batches. A longer line than `width` is cut. */
export async function* findRows(source: Readable, checked: MatchSelection, width: number): AsyncGenerator<ReplyLine[]> {
  const { search, context, from } = checked;
  const form = { width, toStored: source.toStored };
  let before: ReplyLine[] = [];
  let matchedLine = Number.NEGATIVE_INFINITY;
  let shownLine = 0;

  function* rowsOf(segment: Segment): Generator<ReplyLine> {
    for (const row of matchesIn(segment, search, form)) {
      // A huge line is taken for a neighbour until one of its later segments matches.
      const leading = before.slice(0, before.length - (segment.isContinued ? 1 : 0)).slice(-context);
      const isApart = context > 0 && shownLine > 0 && segment.line - leading.length > shownLine + 1;
      const [first = row, ...others] = [...leading, row];
      yield isApart ? { ...first, text: `--\n${first.text}` } : first;
      yield* others;
      before = [];
      matchedLine = shownLine = segment.line;
    }
    if (context === 0 || segment.isContinued || segment.line === matchedLine) return;
    const row = neighbour(segment, form);
    if (segment.line <= matchedLine + context) {
      shownLine = segment.line;
      yield row;
    } else if (before.push(row) > 2 * context + 1) before = before.slice(-context - 1);
  }

  for await (const segments of readSegments(source)) {
    const rows: ReplyLine[] = [];
    for (const segment of segments) for (const row of rowsOf(segment)) if (row.offset >= from) rows.push(row);
    if (rows.length > 0) yield rows;
  }
}

/** How a long line is shown: within `width`, and with its offset in the stored bytes. */
type Form = Pick<Readable, 'toStored'> & { readonly width: number };

const isPartial = (segment: Segment): boolean => segment.isContinued || segment.goesOn;

/** Looks first at the line as a shortened result shows it, then at what colour codes and redraws hid. */
function matchesIn(segment: Segment, search: Search, form: Form): ReplyLine[] {
  const { line, offset } = segment;
  if (!isPartial(segment)) {
    const raw = segment.text;
    const displayed = asDisplayed(raw);
    const text = search(displayed, 0) ? displayed : displayed !== raw && search(raw, 0) ? raw : undefined;
    if (text === undefined) return [];
    if (text.length <= form.width) return [{ offset, text: `${line}:${text}\n` }];
  }
  const windows = [...findWindows(segment, search, form)];
  // A match in a long line that only a rarer escape code makes or hides is still worth its line number.
  if (windows.length === 0 && !isPartial(segment)) return [startOfLine(segment, ':', form)];
  return windows;
}

function neighbour(segment: Segment, form: Form): ReplyLine {
  const text = asDisplayed(segment.text);
  if (segment.goesOn || text.length > form.width) return startOfLine(segment, '-', form);
  return { offset: segment.offset, text: `${segment.line}-${text}\n` };
}

function startOfLine({ line, offset, text }: Segment, mark: string, { width, toStored }: Form): ReplyLine {
  return { offset, text: `${line}${mark}[byte ${toStored(offset)}] ${detach(startOf(text, width >> 2))}…\n` };
}

/** A row with at most `width` characters around each match of a long line. Its offset is where the match starts. */
function* findWindows(segment: Segment, search: Search, { width, toStored }: Form): Generator<ReplyLine> {
  const { text, toRaw } = withoutColour(segment.text);
  // The line feed keeps `$` from matching where only the segment ends.
  const searched = segment.goesOn ? `${text}\n` : text;
  const size = Math.min(width, WINDOW_CHARS);
  let [chars, bytes] = [0, 0];
  // Starting at 1 does the same for `^`.
  for (let match = search(searched, segment.isContinued ? 1 : 0); match; ) {
    const start = toRaw(match.start);
    if (start >= segment.ownEnd) return;
    const shown = windowAround(text, match, Math.max(size, Math.min(width, match.end - match.start)));
    if (start >= segment.ownStart) {
      bytes = skipChars(segment.bytes, bytes, start - chars);
      chars = start;
      const before = shown.start > 0 || segment.isContinued ? '…' : '';
      const after = shown.end < text.length || segment.goesOn ? '…' : '';
      const offset = segment.offset + bytes;
      yield {
        offset,
        text: `${segment.line}:[byte ${toStored(offset)}] ${before}${text.slice(shown.start, shown.end)}${after}\n`,
      };
    }
    const passed = start >= segment.ownStart ? shown.end - Math.max(match.end - match.start, EDGE_CHARS) : 0;
    const from = Math.max(match.end, passed, match.start + 1);
    if (from >= text.length || (start >= segment.ownStart && shown.end === text.length)) return;
    match = search(searched, startOf(text, from).length < from ? from + 1 : from);
  }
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

/** The notice that a search found nothing. In text that is not UTF-8, that does not mean that nothing is there. */
export async function nothingFound(source: Rereadable, usual: string): Promise<string> {
  const start = decode(await readBytes(source, JUDGED_BYTES));
  // The last character may be unfinished.
  const isUtf8 = !start.slice(0, -1).includes('\ufffd') && isAllText(start);
  return isUtf8 ? usual : 'the original is not all UTF-8, so it cannot be searched in full; convert it first';
}
