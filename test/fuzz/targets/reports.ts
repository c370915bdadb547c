// Test and lint reports in JSON, XML and TAP, as they become results for `pack`.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pack } from '../../../lib/api/compressor.ts';
import { toResult } from '../../../lib/api/to-result.ts';
import { root } from '../../support/cli.ts';
import { EXPANSIONS, expanded, JSON_WORDS, partsOf, pick, seedOf } from '../input.ts';

const folder = join(root, 'test/fixtures/reports');
const REPORTS = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
const REASON_CHARS = 300;

export const seeds = () => REPORTS.map(seedOf);
export const words = [
  ...EXPANSIONS,
  ...JSON_WORDS,
  ...new Set(REPORTS.join().match(/"\w{1,20}":|<\/?\w{1,20}| \w{1,12}="|\n *[a-z]{1,12}:/g)),
  'not ok 1 - ',
  '<![CDATA[',
  '&#xd83d;',
  '__proto__',
];

export function fuzz(data) {
  const { dials, text } = partsOf(data);
  const output = expanded(text);
  const exitCode = pick(dials[1], [1, undefined]);
  const result = toResult({ id: 'a', tool: 't', output, exitCode });
  const reason = result.sections.find(({ kind }) => kind === 'failure')?.text ?? '';
  assert.ok(reason.length <= REASON_CHARS && (reason !== '' || !exitCode), reason);
  assert.equal(result.sections.at(-1).text, output);

  const budgetChars = 2500 + 8 * dials[0];
  const summary = pack({ schemaVersion: '1', results: [result] }, { budgetChars, evidence: 'excerpt' }).compressed.text;
  assert.ok(summary.length <= budgetChars && summary.isWellFormed(), summary);
}
