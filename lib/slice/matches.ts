import { detach, startOf } from '../base/text.ts';
import { asDisplayed } from '../reduce/text/terminal.ts';
import type { Rereadable, Search } from './contract.ts';
import { readSegments, type Segment } from './segments.ts';
import type { MatchSelection } from './selection.ts';
import { findWindows } from './windows.ts';

/** A line of the reply, with its line feed. */
export interface ReplyLine {
  /** Its place in the source. Each row has a greater one than the row before. */
  readonly offset: number;
  readonly text: string;
}

/** The matching lines as `12:text` and their neighbours as `13-text`, in batches. A longer line than `width` is cut. */
export async function* findRows(
  source: Rereadable,
  checked: MatchSelection,
  width: number,
): AsyncGenerator<ReplyLine[]> {
  const { search, context, from } = checked;
  let before: ReplyLine[] = [];
  let matchedLine = Number.NEGATIVE_INFINITY;
  let shownLine = 0;

  function* rowsOf(segment: Segment): Generator<ReplyLine> {
    for (const row of matchesIn(segment, search, width)) {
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
    const row = neighbour(segment, width);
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

const isPartial = (segment: Segment): boolean => segment.isContinued || segment.goesOn;

/** Looks first at the line as a shortened result shows it, then at what colour codes and redraws hid. */
function matchesIn(segment: Segment, search: Search, width: number): ReplyLine[] {
  const { line, offset, text: raw } = segment;
  if (!isPartial(segment)) {
    const displayed = asDisplayed(raw);
    const text = search(displayed, 0) ? displayed : displayed !== raw && search(raw, 0) ? raw : undefined;
    if (text === undefined) return [];
    if (text.length <= width) return [{ offset, text: `${line}:${text}\n` }];
  }
  const windows = [...findWindows(segment, search, width)];
  // A match in a long line that only a rarer escape code makes or hides is still worth its line number.
  if (windows.length === 0 && !isPartial(segment)) return [startOfLine(segment, ':', width)];
  return windows.map((window) => ({ offset: window.offset, text: `${line}:[byte ${window.offset}] ${window.text}\n` }));
}

function neighbour(segment: Segment, width: number): ReplyLine {
  const text = asDisplayed(segment.text);
  if (segment.goesOn || text.length > width) return startOfLine(segment, '-', width);
  return { offset: segment.offset, text: `${segment.line}-${text}\n` };
}

function startOfLine({ line, offset, text }: Segment, mark: string, width: number): ReplyLine {
  return { offset, text: `${line}${mark}[byte ${offset}] ${detach(startOf(text, width >> 2))}…\n` };
}
