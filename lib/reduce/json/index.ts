import { startOf } from '../../base/text.ts';
import type { ReduceOptions, Reducer, Reduction } from '../contract.ts';
import { DocumentReducer } from './document.ts';
import { MOST_TEXT_LINES, RecordsReducer } from './records.ts';
import { readUpTo } from './scan.ts';
import { isWrappedDocument, startOfDocument } from './wrapped.ts';

const WALKED_CHARS = 1 << 16;
/** The end of what is walked may cut a number or a word short. */
const BARE_CHARS = 32;
const JUDGED_LINES = 40;
const JUDGED_CHARS = 1 << 22;
const TEXT_SHARE = 0.2;
/** Up to here JSON Lines are also held as they came, so that they can still be handed over. */
const REPLAYED_CHARS = 1 << 22;

/** A reducer for input that starts like JSON or JSON Lines. It hands over to `asLines` if the rest is neither. */
export function jsonReducerFor(sample: string, options: ReduceOptions, asLines: () => Reducer): Reducer | undefined {
  const asRecords = (start: string): Reducer | undefined => {
    const layout = layoutOfRecords(start.slice(0, JUDGED_CHARS));
    return layout && recordsOrLines(new RecordsReducer(options, layout === 'indented'), asLines);
  };
  const records = asRecords(sample);
  if (records || !(startsAsJson(sample.slice(0, WALKED_CHARS), options) || mayWrapDocument(sample, options)))
    return records;
  // A first record may be longer than the sample.
  const otherwise = (text: string): Reducer =>
    asRecords(text) ?? (isWrappedDocument(text, options) ? new RecordsReducer(options, true) : asLines());
  return new DocumentReducer(options, otherwise);
}

/** A log that only opens with a bracket or a quote must not be held whole as if it were a document. */
function startsAsJson(start: string, options: ReduceOptions): boolean {
  const rest = start.slice(readUpTo(start, options).stop);
  return rest.length < BARE_CHARS || /^(?:"[^\n]*$|\{")/.test(rest);
}

/** The sample may end inside the document, so one that is still open after so long counts too. */
function mayWrapDocument(sample: string, options: ReduceOptions): boolean {
  const start = startOfDocument(sample);
  if (start === undefined) return false;
  return readUpTo(sample.slice(start), options).stop > WALKED_CHARS || isWrappedDocument(sample, options);
}

/** No single document has a line that ends a value followed by one that starts another, with no comma between. */
function layoutOfRecords(start: string): 'lines' | 'indented' | undefined {
  const lines = start
    .split('\n', JUDGED_LINES)
    .map((line) => line.trimEnd())
    .filter(Boolean);
  const isRecord = lines.map((line) => /^(?:\{|\[["{[\d\]-])/.test(line) && /[}\]]$/.test(line));
  const records = isRecord.filter(Boolean).length;
  if (2 * records > lines.length && isRecord.some((is, at) => is && isRecord[at + 1])) return 'lines';
  return /^[{[]$/.test(lines[0] ?? '') && /\n[}\]]\r?\n[{[]/.test(start) ? 'indented' : undefined;
}

/** Whether the reducer for logs would do better. */
function isMuchText({ textLines, lines }: RecordsReducer): boolean {
  return textLines > MOST_TEXT_LINES || textLines > TEXT_SHARE * lines;
}

function recordsOrLines(records: RecordsReducer, asLines: () => Reducer): Reducer {
  let replay: string[] | undefined = [];
  let chars = 0;
  let reducer: Reducer = records;
  const settle = (): void => {
    if (replay && isMuchText(records)) {
      reducer = asLines();
      for (const text of replay) reducer.push(text);
    }
    replay = undefined;
  };
  return {
    push(text): void {
      // The choice is made at a fixed place in the input, however that is chunked.
      const start = replay ? startOf(text, REPLAYED_CHARS - chars) : text;
      chars += start.length;
      replay?.push(start);
      reducer.push(start);
      if (start.length === text.length) return;
      settle();
      reducer.push(text.slice(start.length));
    },
    finish(): Reduction {
      settle();
      return reducer.finish();
    },
  };
}
