// The pack document: its syntax, its schema and the summary of what passes both.
import assert from 'node:assert/strict';
import { pack } from '../../../lib/api/compressor.ts';
import { findJsonFault } from '../../../lib/base/find-fault.ts';
import { repeatsAKey } from '../../../lib/pack/repeated-keys.ts';
import { fixturesIn } from '../fixtures.ts';
import { EXPANSIONS, expanded, JSON_WORDS, parsedOrNothing, partsOf, pick, seedOf, unlessRefused } from '../input.ts';

const MANY =
  '{"schemaVersion":"1","results":[«{"id":"¶","tool":"t","status":"succeeded","sections":[{"name":"n","kind":"evidence","priority":§,"text":"a\\n```"}]},»{"id":"z","tool":"t"}]}';
const documents = [MANY, ...fixturesIn('examples').map((text) => JSON.stringify(JSON.parse(text)))];

export const seeds = () => documents.map(seedOf);
export const words = [
  ...EXPANSIONS,
  ...JSON_WORDS,
  ...new Set(documents.join().match(/"[\w-]{1,20}":?/g)),
  '```',
  '../',
  '\\r',
  '\\u202e',
];

export async function fuzz(data) {
  const { dials, text: content } = partsOf(data);
  const text = expanded(content);
  const document = parsedOrNothing(text);
  if (document === undefined || repeatsAKey(text, document))
    return assert.match(findJsonFault(text), / line \d+, column \d+/);

  const options = { budgetChars: 1 + dials[0] * 12, evidence: pick(dials[1], ['fit', 'pointer', 'excerpt']) };
  const report = await unlessRefused(() => pack(document, options));
  if (!report) return;
  const { requiredChars, usedChars } = report.summary;
  assert.equal(report.compressed !== null, requiredChars <= options.budgetChars);
  if (!report.compressed) return assert.ok(pack(document, { ...options, budgetChars: requiredChars }).compressed);

  const summary = report.compressed.text;
  assert.ok(summary.length === usedChars && usedChars <= options.budgetChars && summary.isWellFormed(), summary);
  assert.doesNotMatch(summary, /[^\P{Cc}\t\n\r]|\r(?!\n)|\p{Bidi_Control}/u);
  assert.deepEqual(pack(document, options), report);
}
