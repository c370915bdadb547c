import { joinBytes, toBytes, toText } from '../base/bytes.ts';
import { CompressorError } from '../base/errors.ts';
import { counted, countLineEnds, startOf } from '../base/text.ts';
import { skipChars } from '../base/utf8.ts';
import type { Reply, Rereadable, Span } from './contract.ts';
import { PageLimit, type RestoreCall } from './limit.ts';
import { findRows, type ReplyLine } from './matches.ts';
import { locateValue, type PointerMiss } from './pointer.ts';
import { LF, locateLines, readSpan } from './ranges.ts';
import type { CheckedSelection, MatchSelection } from './selection.ts';

/** A matching line up to this length is shown whole. */
const ROW_CHARS = 2000;

const POINTER_MISSES: Record<PointerMiss, string> = {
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
  if (checked.kind === 'matches') {
    return yield* matches(source, checked, new PageLimit(maxChars ?? Number.POSITIVE_INFINITY, call, { from: size }));
  }

  const span = await locate(source, checked, call);
  if (typeof span === 'string') return { notice: `nothing there: the original has ${span}` };
  if (maxChars !== undefined && span.end - span.start > maxChars) {
    return yield* page(source, span, checked, new PageLimit(maxChars, call, { bytes: `${size}:${size}` }));
  }
  yield* readSpan(source, span);
  return {};
}

/** The bytes that are selected or, if they start past the end, how much there is. */
async function locate(
  source: Rereadable,
  checked: Exclude<CheckedSelection, MatchSelection>,
  { spell }: RestoreCall,
): Promise<Span | string> {
  if (checked.kind === 'bytes') {
    const { start, end } = checked.span;
    return start < source.size ? { start, end: Math.min(end, source.size) } : counted(source.size, 'byte');
  }
  if (checked.kind === 'lines') {
    const found = await locateLines(source, checked.first, checked.last);
    return typeof found === 'number' ? counted(found, 'line') : found;
  }
  const found = await locateValue(source, checked.path);
  if (typeof found !== 'string') return found;
  throw new CompressorError('BAD_OPTION', `${spell('pointer')} ${POINTER_MISSES[found]}`, { option: 'pointer' });
}

/** The start of a span: whole lines if even one fits, and else a part of the first. */
async function* page(source: Rereadable, span: Span, checked: CheckedSelection, limit: PageLimit): Reply {
  const chunks: Uint8Array[] = [];
  // A character takes at most three bytes for each of its units, and one more shows whether anything is left.
  const end = Math.min(span.end, span.start + 3 * limit.maxChars + 4);
  for await (const chunk of readSpan(source, { start: span.start, end })) chunks.push(chunk);
  const bytes = joinBytes(chunks);
  if (skipChars(bytes, 0, limit.maxChars) === bytes.length) {
    yield bytes;
    return {};
  }

  const fitting = bytes.subarray(0, skipChars(bytes, 0, limit.room));
  if (fitting.length === 0) {
    const message = `${limit.call.spell('maxChars')} must be 2 or more to hold the next character`;
    throw new CompressorError('BAD_OPTION', message, { option: 'maxChars' });
  }
  const lines = fitting.subarray(0, fitting.lastIndexOf(LF) + 1);
  const isInsideLine = lines.length === 0;
  const content = isInsideLine ? fitting : lines;
  yield content;

  const upTo = (last: number): number | string => (span.end < source.size ? last : '');
  if (checked.kind === 'lines' && !isInsideLine) {
    return limit.cut({ lines: `${checked.first + countLineEnds(toText(content))}:${upTo(checked.last)}` }, false);
  }
  return limit.cut({ bytes: `${span.start + content.length}:${upTo(span.end)}` }, isInsideLine);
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
  return chars > 0 ? {} : { notice: checked.from > 0 ? 'no more matches' : 'no match' };
}
