// A request, as `trc history` reads it.
import assert from 'node:assert/strict';
import { createCompressor } from '../../../lib/api/compressor.ts';
import { orNothing } from '../../../lib/base/errors.ts';
import { parseExactly, stringifyExactly } from '../../../lib/history/exact-json.ts';
import { bodyOf, FORMATS } from '../../support/conversations.ts';
import { EXPANSIONS, expanded, JSON_WORDS, parsedOrNothing, partsOf, seedOf, unlessRefused } from '../input.ts';

const STEPS = [
  { name: 'pay', input: { n: 1.5 }, text: '{"id":"po_8Hk2Lq","status":"pending","note":"«¶ »"}' },
  { name: 'shell', input: { command: 'cat a.js' }, text: '«const rate§ = ¶;\n»' },
  { name: 'restore_result', input: { ref: 'sha256:0123456789abcdef' }, text: '' },
];

export const seeds = () => Object.values(FORMATS).map((format) => seedOf(JSON.stringify(bodyOf(STEPS, format))));
export const words = [
  ...EXPANSIONS,
  ...JSON_WORDS,
  '1.0',
  '12345678901234567890',
  '"type":"thinking",',
  '"parts":',
  '"output":',
];

export async function fuzz(data) {
  const { dials, text } = partsOf(data);
  const json = expanded(text);
  const body = orNothing(() => parseExactly(json));
  assert.deepEqual(body === undefined ? body : JSON.parse(stringifyExactly(body)), parsedOrNothing(json));
  if (body === undefined) return;

  const [written, options] = [stringifyExactly(body), { historyBudgetChars: 1 + 12 * dials[0] }];
  const compressor = createCompressor();
  const answer = await unlessRefused(() => compressor.history(body, options));
  if (!answer) return;
  assert.ok(answer.report.usedChars <= options.historyBudgetChars, 'over budget');
  assert.ok(!answer.report.findings.some(({ ruleId }) => ruleId === 'internal-error'));
  assert.equal(stringifyExactly(body), written);
  assert.deepEqual(await compressor.history(body, options), answer);
}
