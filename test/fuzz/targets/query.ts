// Queries and fields, in `compress` and in `restore`. The first line is the question, and the rest is the output.
import assert from 'node:assert/strict';
import { questionOptions } from '../../../lib/options/compress.ts';
import { checkOptions } from '../../../lib/options/option.ts';
import { storeOf } from '../../restore/one-original.ts';
import {
  assertAccountedFor,
  EXPANSIONS,
  expanded,
  JSON_WORDS,
  parsedOrNothing,
  partsOf,
  pick,
  seedOf,
  shortenChecked,
  unlessRefused,
} from '../input.ts';
import { LISTINGS } from './listings.ts';

const DOCUMENT = '{"items":[«{"id":§,"user":{"name":"¶"},"a.b":[1,{"c":§}]},»{"id":"x","error":"no room"}],"next":"n"}';
const INPUTS = [
  ...LISTINGS.map((listing) => `which of lokaka's failed?\n${listing}`),
  `id,user.name\n${DOCUMENT}`,
  `"no room" 17 a.b\n${DOCUMENT}`,
  'level,msg\n«{"level":"info","msg":"¶ took §ms"}\n»plain\n{"level":"error","msg":"語 broke"}\n',
  'why did /mikaka 500?\n«10.0.0.§ GET /¶ 200\n»ERROR: GET /mikaka 500\n  at a (b.js:1)\n««long ¶ »»\n',
];

export const seeds = () => INPUTS.map(seedOf);
export const words = [
  ...EXPANSIONS,
  ...JSON_WORDS,
  'kakaka',
  'error',
  'id',
  '.',
  ',',
  '*',
  '(',
  'İ',
  'ß',
  '__proto__',
  '\n',
];

export async function fuzz(data) {
  const { dials, text } = partsOf(data);
  const [typed, ...lines] = text.split('\n');
  const input = expanded(lines.join('\n')).replace(/NaN|Infinity/g, 'null');
  const fields = typed.split(',');
  for (const question of [{ query: typed }, pick(dials[2] >> 4, [{ fields }, { fields, query: typed }])]) {
    if (!(await unlessRefused(() => checkOptions(questionOptions, question)))) continue;
    const report = await shortenChecked(input, dials, question);
    assertAccountedFor(report, input, question);
    if (report?.family === 'json' && parsedOrNothing(input) !== undefined) JSON.parse(report.text);

    const selection = { ...question, maxChars: 100 + 8 * dials[0] };
    const reply = await unlessRefused(() => storeOf(input).restore(selection));
    if (!reply) continue;
    assert.ok(reply.text.length <= selection.maxChars && reply.text.isWellFormed(), reply.text);
    assert.deepEqual(await storeOf(input, 7 + dials[3]).restore(selection), reply);
  }
}
