import { joinBytes, toBytes, toText } from '../base/bytes.ts';
import { badOption } from '../base/errors.ts';
import { counted, countLineEnds, startOf } from '../base/text.ts';
import { skipChars } from '../base/utf8.ts';
import type { Ending, Reply, Rereadable, RestoreCall, Span, Step } from './contract.ts';
import { findRows, type ReplyLine } from './matches.ts';
import { locateValue, type PointerMiss } from './pointer.ts';
import { LF, locateLines, readSpan } from './segments.ts';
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
  throw badOption(`${spell('pointer')} ${POINTER_MISSES[found]}`, 'pointer');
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
    throw badOption(`${limit.call.spell('maxChars')} must be 2 or more to hold the next character`, 'maxChars');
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

/** Shares `maxChars` between the content of a cut reply and the line that says how to go on. */
class PageLimit {
  readonly maxChars: number;
  /** What is left for content. */
  readonly room: number;
  readonly call: RestoreCall;
  readonly #form: number;

  /** `widest` is a step at least as long as any that the reply can end with. */
  constructor(maxChars: number, call: RestoreCall, widest: Step) {
    this.maxChars = maxChars;
    this.call = call;
    const [full = 0, bare = 0] = this.#trailers(widest, true).map((trailer) => trailer.length);
    // The bare form must leave room for one character, which may take two units.
    this.#form = [2 * full, bare + 2, 0].findIndex((needed) => needed <= maxChars);
    this.room = maxChars - ([full, bare][this.#form] ?? 0);
  }

  cut(step: Step, isInsideLine: boolean): Ending {
    const trailer = this.#trailers(step, isInsideLine)[this.#form];
    return trailer ? { step, trailer } : { step, notice: this.#explanation(step, isInsideLine) };
  }

  #trailers(step: Step, isInsideLine: boolean): string[] {
    const forms = [this.#explanation(step, isInsideLine), `next ${this.#argument(step)}`];
    return forms.map((form) => `${isInsideLine ? '\n' : ''}[trc: ${form}]\n`);
  }

  #explanation(step: Step, isInsideLine: boolean): string {
    if ('from' in step) return `more matches. Next: the same call with ${this.#argument(step)}`;
    const next = `${this.call.start} ${this.#argument({ ...step, maxChars: this.maxChars })}`;
    return `cut ${isInsideLine ? 'inside a line' : 'here'}. Next: ${next}`;
  }

  #argument(values: object): string {
    const { spell, joiner } = this.call;
    return Object.entries(values)
      .map(([option, value]) => `${spell(option)}${joiner}${value}`)
      .join(' ');
  }
}
