// JSON documents and JSON Lines.
import assert from 'node:assert/strict';
import { assertCopied, forgiven, scansWhole } from '../../engine/json/support.ts';
import { EXPANSIONS, expanded, JSON_WORDS, parsedOrNothing, partsOf, seedOf, shortenChecked } from '../input.ts';

const INPUTS = [
  '{"total":31,"items":[«{"id":§,"name":"¶","status":"ok","ms":1§},»{"id":7,"status":"failed","error":{"msg":"no"}}]}',
  '{«"¶":{"state":"up","tags":["a",§]},»"z":{"state":"down"}}',
  '{\n  "stdout": "«PASS ¶ §\\n»ERROR: \\ud83d\\ude00 broke\\n«\\u00e9\\\\ §\\n»",\n  "exitCode": 1\n}\n',
  '[«[§,"¶",null],»[1e400,"[trc: item 1]",{"[trc]":[]}]]',
  '«{"time":§,"level":"info","req_id":"¶","msg":"ok"}\n»plain\n{"level":"error","req_id":"kakaka","msg":"ERROR: x"}\n',
  '«{\n  "id": §,\n  "ok": false\n}\n»',
  '"«a long string ¶ »"',
  '«{"a":[»1«]}»',
];
const KEYS = ['error', 'errors', 'status', 'level', 'message', 'ok', 'id', 'name', 'next', 'line', 'time', '[trc]'];

export const seeds = () => INPUTS.map(seedOf);
export const words = [
  ...EXPANSIONS,
  ...JSON_WORDS,
  ...KEYS.map((key) => `"${key}":`),
  '"failed"',
  'Error: ',
  '\\u000a',
];

export async function fuzz(data) {
  const { dials, text } = partsOf(data);
  // The scanner also takes the numbers that only Python's JSON has, and copies them.
  const input = expanded(text)
    .toWellFormed()
    .replace(/NaN|Infinity/g, 'null');
  const isDocument = parsedOrNothing(input) !== undefined;
  assert.equal(scansWhole(input), parsedOrNothing(forgiven(input)) !== undefined);
  if (!/^\s*["[{]/.test(input)) return;

  const report = await shortenChecked(input, dials);
  if (report?.family !== 'json') return;
  if (parsedOrNothing(report.text) === undefined) {
    assert.ok(!isDocument, 'a document came out as something else');
    for (const line of report.text.trimEnd().split('\n')) JSON.parse(line);
  }
  if (isDocument && report.kept.length > 0)
    assertCopied(report.text.replaceAll('"[source] ', '"'), input.replaceAll('"[source] ', '"'));
}
