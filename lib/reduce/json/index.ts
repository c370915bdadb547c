// JSON in, shorter JSON out. The text is never parsed into objects, so all that is kept is copied as written.
//
// 1. Detect (this file): one document (document.ts), nearly one (near-json.ts), JSON Lines (records.ts), or none.
// 2. Profile (profile.ts, fields.ts, values.ts): one pass counts the values of each field, such as `/orders/*/state`,
//    and notes the offsets of the first few. Of JSON Lines, line-buffer.ts holds only the lines at those offsets.
// 3. Highlight (highlights.ts): the counts say what stands out, such as one "failed" among 999 "paid".
// 4. Analyse (analysis.ts, tree.ts): the offsets of those values become nodes, and failures are grouped by record.
// 5. Select (select.ts, members.ts, shares.ts): the best values are chosen, each with the name of its record.
// 6. Write (outline.ts, strings.ts): the chosen nodes are printed, with a marker for each gap.
//
// With --fields, projection.ts blanks the other members before stage 2. With a query, search.ts ranks the records
// during stage 2, and matches.ts puts the best ahead of all else in stage 5.
//
// Stages 1 to 4 run once and their results are read-only. reduction.ts runs 5 and 6 for each budget.
import { startOf } from '../../base/text.ts';
import type { ReduceOptions, Reducer, Reduction } from '../contract.ts';
import { DocumentReducer } from './document.ts';
import { MOST_TEXT_LINES, opensValueEarly, readNearJson } from './near-json.ts';
import { RecordsReducer } from './records.ts';
import { readValue } from './scan.ts';

const WALKED_CHARS = 1 << 16;
/** The walked part may end in the middle of a number or of `true`, and so seem invalid this near its end. */
const BARE_CHARS = 32;
/** The sample is of bounded size, and is judged before the clock starts. */
const UNTIMED = { checkTime(): void {} };
const JUDGED_LINES = 40;
const JUDGED_CHARS = 1 << 22;
const TEXT_SHARE = 0.2;
/** This much of JSON Lines is also kept raw, to be read again as a log if too much of it is plain text. */
const REPLAYED_CHARS = 1 << 22;

/** A reducer for input that starts like JSON or JSON Lines. It hands over to `asLines` if the rest is neither. */
export function jsonReducerFor(sample: string, options: ReduceOptions, asLines: () => Reducer): Reducer | undefined {
  if (options.family === 'log' || options.family === 'listing') return undefined;
  const isStated = options.family === 'json';
  const asRecords = (start: string): Reducer | undefined => {
    const layout = layoutOfRecords(start.slice(0, JUDGED_CHARS));
    if (!layout) return undefined;
    const reducer = new RecordsReducer(options, layout === 'indented', start.length);
    return isStated ? reducer : recordsOrLines(reducer, asLines);
  };
  // Asked to read anything else as JSON, we carry each line of text in a record.
  const asText = (): Reducer | undefined => (isStated ? new RecordsReducer(options, true, sample.length) : undefined);
  const records = asRecords(sample);
  if (records) return records;
  if (!startsAsJson(sample.slice(0, WALKED_CHARS)) && !startsAsNearJson(sample)) return asText();
  // A first record may be longer than the sample.
  return new DocumentReducer(options, asRecords, () => asText() ?? asLines());
}

/** A log that only opens with a bracket or a quote must not be held whole as if it were a document. */
function startsAsJson(start: string): boolean {
  const rest = start.slice(readValue(start, 0, UNTIMED).stop);
  return rest.length < BARE_CHARS || /^(?:"[^\n]*$|\{")/.test(rest);
}

/** The end of the sample counts as a cut, which near-JSON allows for. */
function startsAsNearJson(sample: string): boolean {
  return opensValueEarly(sample) && readNearJson(sample, UNTIMED) !== undefined;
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
