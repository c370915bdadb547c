// JSON that is glued together, cut off, or has text around it.
import {
  assertAccountedFor,
  EXPANSIONS,
  expanded,
  JSON_WORDS,
  parsedOrNothing,
  partsOf,
  seedOf,
  shortenChecked,
} from '../input.ts';

const RECORDS = '«{"id":§,"name":"¶","tags":["a"]},»{"id":7,"error":"no"}';
const INPUTS = [
  `[${RECORDS}][${RECORDS}]`,
  `HTTP/2 200\r\ncontent-type: application/json\r\n\r\n{"items":[${RECORDS}]}\n200`,
  `\x1b[1mResult:\x1b[0m [${RECORDS}]\n[INFO] done\n`,
  `{"items":[${RECORDS},{"id":8,"name":"cut \\u00`,
  '[\n«  {\n    "id": §,\n    "name": "¶"\n  },\n»  {\n    "id"\n[output truncated]\n',
];

export const seeds = () => INPUTS.map(seedOf);
export const words = [...EXPANSIONS, ...JSON_WORDS, '[', ']', '{', '}', '"', ',', '\n', '...', '[1/9]', '[1,'];

export async function fuzz(data) {
  const { dials, text } = partsOf(data);
  // The scanner also takes the numbers that only Python's JSON has, and copies them.
  const input = expanded(text).replace(/NaN|Infinity/g, 'null');
  const report = await shortenChecked(input, dials);
  if (report?.family !== 'json') return assertAccountedFor(report, input);
  if (parsedOrNothing(report.text) === undefined)
    for (const line of report.text.trimEnd().split('\n')) JSON.parse(line);
}
