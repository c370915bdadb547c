import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { compress, createCompressor, pack, toResult } from '../../lib/index.ts';
import { ERROR_LINE, failingLog } from '../support/failing-log.ts';
import { brokenStore, watchedStore } from '../support/watched-store.ts';

const log = failingLog(600);
const listing = Array.from({ length: 600 }, (_, row) => `src/部品/file-${row}.ts:${row}: 名前 = value${row * 31}`).join(
  '\n',
);
const document = {
  schemaVersion: '1',
  results: [0, 1, 0].map((exitCode, id) =>
    toResult({ id: `call-${id}`, tool: 'shell', output: exitCode ? log : listing.slice(0, 900 * (id + 1)), exitCode }),
  ),
};
const ruleIds = ({ findings }) => findings.map(({ ruleId }) => ruleId);

test('a real tokenizer: the budget holds, and is used', () => {
  const { text } = compress(listing, { budgetTokens: 500, countTokens });
  assert.ok(countTokens(text) <= 500 && countTokens(text) > 400, `${countTokens(text)} tokens`);
  assert.ok(compress(log, { budgetTokens: 80, countTokens }).text.includes(ERROR_LINE));
  const packed = pack(document, { budgetTokens: 500, countTokens, evidence: 'excerpt' }).compressed.text;
  assert.ok(countTokens(packed) <= 500 && countTokens(packed) > 400, `${countTokens(packed)} tokens`);
});

test('the limit is inclusive: text within it passes unchanged', () => {
  assert.equal(compress(log, { budgetTokens: countTokens(log), countTokens }).status, 'unchanged');
  assert.notEqual(compress(log, { budgetTokens: countTokens(log) - 1, countTokens }).text, log);
  assert.equal(compress('', { budgetTokens: 1, countTokens }).text, '');
});

test('the cap holds for a counter that is not monotonic', () => {
  const property = fc.property(fc.integer({ min: 1, max: 900 }), fc.nat(50), (budgetTokens, salt) => {
    const erratic = (text) => (text.length / 4) * (1 + ((text.length * 7 + salt) % 3) / 2);
    const options = { budgetTokens, countTokens: erratic };
    assert.ok(erratic(compress(listing, options).text) <= budgetTokens);
    assert.ok(erratic(pack(document, options).compressed?.text ?? '') <= budgetTokens);
  });
  fc.assert(property, { seed: 3, numRuns: 15 });
});

test('where both budgets are given, both hold', () => {
  const options = { budgetChars: 700, budgetTokens: 5000, countTokens };
  assert.ok(compress(listing, options).text.length <= 700);
  assert.ok(pack(document, options).compressed.text.length <= 700);
});

test('when the required text does not fit, pack names the tokens that would do', () => {
  for (const budgetTokens of [1, 12]) {
    const report = pack(document, { budgetTokens, countTokens });
    assert.deepEqual([report.status, report.compressed], ['incomplete', null]);
    const needed = Number(/^raise budgetTokens to (\d+)$/.exec(report.findings[0].suggestion)[1]);
    assert.ok(pack(document, { budgetTokens: needed, countTokens }).compressed);
  }
});

test('protected text stays whole over a token budget, and the report says so', () => {
  const report = compress(log, { budgetTokens: 50, countTokens, command: 'cat src/cases.js' });
  assert.deepEqual([report.text, ruleIds(report)], [log, ['protected-over-budget']]);
});

test('the original is stored once, and one saving is counted, for the text that was returned', async () => {
  const store = watchedStore();
  const report = await createCompressor({ store, countTokens }).compress(listing, { budgetTokens: 200 });
  const { results, charsOut } = (await store.stats()).totals;
  assert.ok(report.ref && countTokens(report.text) <= 200);
  assert.deepEqual([store.writes, results, charsOut], [1, 1, report.text.length]);
});

test('the cap holds with real refs, with a notice of a repeat, and with a store that fails', async () => {
  for (const store of [watchedStore(), brokenStore()]) {
    const compressor = createCompressor({ store, countTokens });
    for (const _ of [1, 2]) {
      assert.ok(countTokens((await compressor.compress(log, { budgetTokens: 40, session: 's' })).text) <= 40);
    }
    assert.ok(countTokens((await compressor.pack(document, { budgetTokens: 200 })).compressed.text) <= 200);
  }
});

test('a counter that is missing, throws or returns nonsense is a typed error that quotes nothing', () => {
  const cause = new Error(`bad token in ${ERROR_LINE}`);
  const throwing = () => {
    throw cause;
  };
  const throwingLater = (text) => (text === log ? 9000 : throwing());
  const nonsense = [Number.NaN, -1, '7', undefined, Infinity, [1], Promise.resolve(1)].map((value) => () => value);
  for (const counter of [undefined, throwing, throwingLater, ...nonsense]) {
    const options = { budgetTokens: 100, countTokens: counter };
    const expected = { code: 'BAD_OPTION', option: 'countTokens', message: /^(?!.*ECONNRESET)/ };
    assert.throws(() => compress(log, options), expected);
    assert.throws(() => pack(document, options), expected);
  }
  assert.throws(() => compress(log, { budgetTokens: 9, countTokens: throwing }), { cause });
});

test('a budget that not even a marker meets is refused, not broken', () => {
  const options = { budgetTokens: 2, countTokens: (text) => text.length + 4 };
  for (const text of [log, 'x']) assert.throws(() => compress(text, options), { option: 'budgetTokens' });
});
