import { toBytes, toText } from '../base/bytes.ts';
import { counted, countLineEnds, type Span, startOf } from '../base/text.ts';
import { gapMarker } from '../engine/print/markers.ts';
import type { Ending, Readable, Reply, Rereadable, RestoreCall } from './contract.ts';
import { findRows, nothingFound, type ReplyLine } from './matches.ts';
import { PageLimit, page } from './paging.ts';
import { asItIs, locateLines, readableOf, readSpan } from './segments.ts';
import type { CheckedSelection, LineRange, MatchSelection } from './selection.ts';

/** A matching line up to this length is shown whole. */
const ROW_CHARS = 2000;

/** The part of an original that is selected, within `maxChars`. It is UTF-8, unless the call wants bytes as they are stored. */
export async function* reply(
  stored: Rereadable,
  checked: CheckedSelection,
  maxChars: number | undefined,
  call: RestoreCall,
): Reply {
  const isAll = checked.kind === 'lines' && checked.first === 1 && checked.last === Infinity;
  const isAsStored = call.wantsBytes && maxChars === undefined && (isAll || checked.kind === 'bytes');
  const source = isAsStored ? asItIs(stored) : await readableOf(stored);
  const { size } = source;
  // What is put together from parts has labels and markers, so it may be a few times longer than the original.
  const ofParts = new PageLimit(maxChars ?? Infinity, call, { from: 1000 * size }, 'cut here');
  const ofSpan = new PageLimit(maxChars ?? Infinity, call, { bytes: `${stored.size}:${stored.size}` });
  switch (checked.kind) {
    case 'matches':
      return yield* matches(source, checked, new PageLimit(maxChars ?? Infinity, call, { from: size }));
    case 'query':
      return yield* (await import('#restore-answer')).answer(source, checked, maxChars, call);
    case 'bytes': {
      const { start, end } = checked.span;
      if (start >= stored.size) return nothingThere(stored.size, 'byte');
      return yield* spanReply(
        source,
        { start: source.fromStored(start), end: source.fromStored(Math.min(end, stored.size)) },
        ofSpan,
      );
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
      const { parts, isValue } = await (await import('#restore-values')).valuesOf(source, checked, call);
      return { ...(yield* partsReply(parts, checked.from, ofParts)), isValue };
    }
  }
}

function nothingThere(count: number, unit: string): Ending {
  return { notice: `nothing there: the original has ${counted(count, unit)}` };
}

/** One stretch of the original. A cut reply goes on by lines if it was asked by `lines`, and else by bytes. */
async function* spanReply(source: Readable, span: Span, limit: PageLimit, lines?: LineRange): Reply {
  const cut = yield* page(readSpan(source, span), limit);
  if (!cut) return {};
  const upTo = (last: number): number | string => (span.end < source.size ? last : '');
  if (lines && !cut.isInsideLine) {
    return limit.cut({ lines: `${lines.first + countLineEnds(toText(cut.content))}:${upTo(lines.last)}` }, false);
  }
  return limit.cut(
    { bytes: `${source.toStored(span.start + cut.content.length)}:${upTo(source.toStored(span.end))}` },
    cut.isInsideLine,
  );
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
async function* partsReply(parts: ReturnType<Rereadable['chunks']>, from: number, limit: PageLimit): Reply {
  const cut = yield* page(readSpan({ chunks: () => parts }, { start: from, end: Infinity }), limit);
  return cut ? limit.cut({ from: from + cut.content.length }, cut.isInsideLine) : {};
}

async function* matches(source: Readable, checked: MatchSelection, limit: PageLimit): Reply {
  const widestLabel = `--\n${source.size}:[byte ${source.toStored(source.size)}] ……\n`;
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
