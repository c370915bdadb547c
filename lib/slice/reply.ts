import { toBytes, toText } from '../base/bytes.ts';
import { badOption } from '../base/errors.ts';
import { counted, countLineEnds, startOf } from '../base/text.ts';
import { gapMarker } from '../reduce/text/markers.ts';
import type { Ending, Reply, Rereadable, RestoreCall, Span } from './contract.ts';
import { findRows, nothingFound, type ReplyLine } from './matches.ts';
import { PageLimit, page } from './page.ts';
import { locateValue, type PointerMiss } from './pointer.ts';
import { recordRows } from './records.ts';
import { locateLines, readSpan } from './segments.ts';
import type { CheckedSelection, LineRange, MatchSelection } from './selection.ts';

/** A matching line up to this length is shown whole. */
const ROW_CHARS = 2000;

const POINTER_MISSES: Record<PointerMiss | 'no-field', string> = {
  'no-field': 'names no field of any record',
  'not-json': 'needs JSON or JSON Lines, and the original is neither',
  'no-value': 'names no value in the original',
  'no-record': 'names no value in the original; it is JSON Lines, so start with the index of a record, from /0',
};

/** The part of `source` that is selected, within `maxChars`. */
export async function* reply(
  source: Rereadable,
  checked: CheckedSelection,
  maxChars: number | undefined,
  call: RestoreCall,
): Reply {
  const { size } = source;
  // What is put together from parts has labels and markers, so it may be a few times longer than the original.
  const ofParts = new PageLimit(maxChars ?? Infinity, call, { from: 1000 * size }, 'cut here');
  const ofSpan = new PageLimit(maxChars ?? Infinity, call, { bytes: `${size}:${size}` });
  switch (checked.kind) {
    case 'matches':
      return yield* matches(source, checked, new PageLimit(maxChars ?? Infinity, call, { from: size }));
    case 'query':
      return yield* (await import('#restore-answer')).answer(source, checked, maxChars, call);
    case 'bytes': {
      const { start, end } = checked.span;
      if (start >= size) return nothingThere(size, 'byte');
      return yield* spanReply(source, { start, end: Math.min(end, size) }, ofSpan);
    }
    case 'lines': {
      const span = await locateLines(source, checked.first, checked.last);
      return typeof span === 'number' ? nothingThere(span, 'line') : yield* spanReply(source, span, ofSpan, checked);
    }
    case 'ranges': {
      const lines = await locateLines(source, checked.ranges[0]?.first ?? 1, Infinity);
      if (typeof lines === 'number') return nothingThere(lines, 'line');
      return yield* partsReply(readRanges(source, checked.ranges), checked.from, ofParts);
    }
    case 'pointer': {
      const { path = [], fields } = checked;
      const found = fields ? 'no-value' : await locateValue(source, path);
      if (typeof found !== 'string') return { ...(yield* spanReply(source, found, ofSpan)), isValue: true };
      const rows = fields || path.includes('*') ? await recordRows(source, checked) : found;
      if (typeof rows !== 'string') return yield* partsReply(rows, checked.from, ofParts);
      const option = rows === 'no-field' || !checked.path ? 'fields' : 'pointer';
      throw badOption(`${call.spell(option)} ${POINTER_MISSES[rows]}`, option);
    }
  }
}

function nothingThere(count: number, unit: string): Ending {
  return { notice: `nothing there: the original has ${counted(count, unit)}` };
}

/** One stretch of the original. A cut reply goes on by lines if it was asked by `lines`, and else by bytes. */
async function* spanReply(source: Rereadable, span: Span, limit: PageLimit, lines?: LineRange): Reply {
  const cut = yield* page(readSpan(source, span), limit);
  if (!cut) return {};
  const upTo = (last: number): number | string => (span.end < source.size ? last : '');
  if (lines && !cut.isInsideLine) {
    return limit.cut({ lines: `${lines.first + countLineEnds(toText(cut.content))}:${upTo(lines.last)}` }, false);
  }
  return limit.cut({ bytes: `${span.start + cut.content.length}:${upTo(span.end)}` }, cut.isInsideLine);
}

/** The lines of ranges that are in order and apart, with a marker for those between them. */
async function* readRanges(source: Rereadable, ranges: readonly LineRange[]): AsyncGenerator<Uint8Array> {
  for (const [at, { first, last }] of ranges.entries()) {
    const span = await locateLines(source, first, last);
    if (typeof span === 'number') return;
    const before = ranges[at - 1];
    if (before) yield toBytes(`${gapMarker(before.last + 1, first - 1)}\n`);
    yield* readSpan(source, span);
  }
}

/** A text that is put together from several parts. `from` counts its bytes. */
async function* partsReply(parts: AsyncIterable<Uint8Array>, from: number, limit: PageLimit): Reply {
  const cut = yield* page(readSpan({ chunks: () => parts }, { start: from, end: Infinity }), limit);
  return cut ? limit.cut({ from: from + cut.content.length }, cut.isInsideLine) : {};
}

async function* matches(source: Rereadable, checked: MatchSelection, limit: PageLimit): Reply {
  const widestLabel = `--\n${source.size}:[byte ${source.size}] ……\n`;
  const width = Math.max(1, Math.min(ROW_CHARS, limit.room - widestLabel.length));
  // Rows that fit only if they turn out to be the last, so that no trailer is needed.
  const doubtful: ReplyLine[] = [];
  let chars = 0;

  for await (const rows of findRows(source, checked, width)) {
    let sure = '';
    for (const row of rows) {
      const text = chars === 0 && row.text.length > limit.room ? `${startOf(row.text, limit.room - 1)}\n` : row.text;
      chars += text.length;
      if (chars <= limit.room) sure += text;
      else doubtful.push(row);
    }
    if (sure) yield toBytes(sure);
    if (doubtful[0] && chars > limit.maxChars) return limit.cut({ from: doubtful[0].offset }, false);
  }
  if (doubtful.length > 0) yield toBytes(doubtful.map((row) => row.text).join(''));
  return chars > 0 ? {} : { notice: checked.from > 0 ? 'no more matches' : await nothingFound(source, 'no match') };
}
