import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { toResult } from '../../lib/api/to-result.ts';
import { documentOf, failingLog, pack, times } from '../support/pack.ts';

/** The fixtures are what the tools printed for one small project. */
const fixture = (name) => readFileSync(new URL(`../fixtures/reports/${name}`, import.meta.url), 'utf8');
const resultOf = (output, exitCode) => toResult({ id: 'a', tool: 't', output, exitCode });
const reasonOf = (output, exitCode) => resultOf(output, exitCode).sections.find(({ kind }) => kind === 'failure')?.text;
const summaryOf = (output, budgetChars) =>
  pack(documentOf(resultOf(output, 1)), { budgetChars, evidence: 'excerpt' }).compressed.text;

for (const [name, start, detail, others] of [
  ['eslint.json', '/repo/src/cart.js:3:61 no-undef: ', "'tax' is not defined.", 1],
  ['eslint.sarif', 'file:///repo/src/cart.js:3:61 no-undef: ', "'tax' is not defined.", 1],
  ['ruff.jsonl', '/repo/test_cart.py:1:1 I001: ', 'Import block is un-sorted', 4],
  ['ruff-code-climate.json', 'test_cart.py:1:1 I001: ', 'Import block is un-sorted', 4],
  ['mocha.json', 'test/m.cjs:1:94 cart sums the prices: ', '41 !== 42', 1],
  ['pytest.xml', 'test_cart.py:5 test_cart test_total: ', 'assert 41 == 42', 1],
  ['mocha.xml', 'test/m.cjs:1:94 cart sums the prices: ', '41 !== 42', 1],
  ['node.xml', '/repo/test/cart.test.mjs:2:79 test sums the prices: ', '41 !== 42', 1],
  ['node.tap', '/repo/test/cart.test.mjs:2:79 sums the prices: ', '41 !== 42', 1],
  ['tape.tap', '/repo/test/tape.cjs:1:56 sums the prices: ', 'expected: 42\nactual: 41', 1],
  ['vitest.tap', '/repo/v.spec.js:2:52 totals: ', 'expected 2 to be 3', 2],
  ['mocha.tap', 'test/m.cjs:1:94 cart sums the prices: ', '41 !== 42', 1],
  ['eslint-checkstyle.xml', '/repo/l.js:1:9 eslint.rules.no-undef: ', "'tax' is not defined.", 1],
  ['gotestsum.xml', 'TestMain: ', 'shop/bad [build failed]', 4],
  ['go.jsonl', 'bad/bad_test.go:3:27 shop/bad: ', 'undefined: missing', 3],
  ['xmlrunner.xml', '/repo/ut.py:3 ut.Cart test_list: ', 'AssertionError: Lists differ', 4],
  ['vitest.xml', 't/bad.test.js:1:1: ', "Cannot find module './gone'", 4],
  ['vitest.json', '/repo/t/bad.test.js: ', "Cannot find module './gone'", 4],
  ['nunit2.xml', 'Shop.CartTests.Pays(2): ', 'InvalidOperationException : no card', 3],
  ['testng.xml', 'CartT.java:2 sums: ', 'expected [42] but found [41]', 1],
  ['rspec.json', '/repo/spec/cart_spec.rb:2 Cart sums the prices: ', 'got: 41', 1],
  ['pytest.json', 'test_cart.py:10 test_cart.py::test_total: assert', '41 == 42', 2],
  ['playwright.json', '/repo/pw/cart.spec.js:2:45 sums the prices: ', 'Received: 41', 1],
  ['cucumber.json', '/repo/features/s.js:2:63 sums the prices: ', '41 !== 42', 1],
  ['ctrf.json', '/repo/t/cart.test.js:2:40 cart sums the prices: ', 'Received: 41', 3],
]) {
  test(`${name} gives its first failure with place, name and message, the exit code and the count of others`, () => {
    const reason = reasonOf(fixture(name), 1);
    assert.ok(reason.startsWith(start) && reason.includes(detail), reason);
    assert.match(reason, new RegExp(`\\[exit 1, ${others} more failures?\\]$`));
    const asSaved = `\ufeff${fixture(name).replaceAll('\n', '\r\n')}`;
    const throughNpm = `\n> shop@1.0.0 check\n> check --all\n\n${fixture(name)}\nnpm error code 1\n`;
    assert.deepEqual([reasonOf(asSaved, 1), reasonOf(throughNpm, 1)], [reason, reason]);
  });
}

const lintReport = (...messages) => JSON.stringify([{ filePath: 'src/a.js', messages, errorCount: 0 }]);
const problem = (line, severity = 2) => ({ ruleId: 'semi', severity, message: `Missing at ${line}.`, line, column: 1 });

test('warnings are the reason only for a run that failed and has no error', () => {
  const warned = lintReport(problem(4, 1), problem(9, 1));
  assert.equal(reasonOf(warned, 1), 'src/a.js:4:1 semi: Missing at 4. [exit 1, 1 more failure]');
  assert.equal(reasonOf(warned), undefined);
  assert.equal(reasonOf(lintReport(problem(4, 1), problem(9))), 'src/a.js:9:1 semi: Missing at 9.');
});

test('what was suppressed, skipped or passed on a second try is no failure', () => {
  const at = (uri) => [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: 2 } } }];
  const result = (uri, more) => ({
    ruleId: 'R1',
    level: 'error',
    message: { text: 'bad' },
    locations: at(uri),
    ...more,
  });
  const results = [result('old.c', { suppressions: [{ kind: 'inSource' }] }), result('new.c')];
  assert.equal(reasonOf(JSON.stringify({ runs: [{ results }] })), 'new.c:2 R1: bad');

  const trace = 'Oops\n\tat org.junit.Assert.fail(Assert.java:88)\n\tat shop.CartTest.pays(CartTest.java:42)';
  const surefire = `<?xml version="1.0"?><testsuite name="s" skipped="1">
    <testcase name="adds" classname="shop.CartTest"><flakyFailure message="once">${trace}</flakyFailure></testcase>
    <testcase name="later" classname="shop.CartTest"><skipped message="error to come"/></testcase>
    <testcase name="pays" classname="shop.CartTest"><error message="a &lt; b"><![CDATA[${trace}]]></error></testcase>`;
  assert.equal(reasonOf(surefire), 'CartTest.java:42 shop.CartTest pays: a < b');
  assert.equal(
    reasonOf('1..2\nnot ok 1 - later # TODO soon\nok 2 # SKIP\nBail out! no database\n'),
    'Bail out! no database',
  );
});

test('TAP with comments for details', () => {
  const perl = "1..2\nok 1\nnot ok 2 - sums\n#   Failed test 'sums'\n#   at t/cart.t line 7.\n#   got: '41'\n";
  assert.match(reasonOf(perl, 1), /^t\/cart\.t:7 sums: .*got: '41'\n\[exit 1\]$/s);
});

test('a report on one line is found among what a program prints for people', () => {
  const mixed = `${'checking\n'.repeat(30)}${lintReport(problem(4))}\ndone\n`;
  assert.equal(reasonOf(mixed, 2), 'src/a.js:4:1 semi: Missing at 4. [exit 2]');
});

test("TAP with a linter's list, or with no message", () => {
  const listed =
    '1..1\nnot ok 1 - a.css\n  ---\n  no-hex:\n    - message: "Bad hex"\n      line: 3\n      column: 5\n  ...\n';
  assert.equal(reasonOf(listed), 'a.css:3:5: Bad hex');
  const unsaid =
    "1..1\nnot ok 1 - sums\n  ---\n    details:\n      Difference: |-\n        - 41\n    message: ''\n  ...\n";
  assert.match(reasonOf(unsaid), /^sums: Difference.*\n- 41$/);
});

test('a long place, name and message are each folded, and all three stay', () => {
  const messages = [{ ...problem(4), ruleId: `rule-${'n'.repeat(400)}`, message: `Said ${'m'.repeat(900)}` }];
  const reason = reasonOf(JSON.stringify([{ filePath: `${'deep/'.repeat(90)}a.js`, messages }]), 1);
  assert.ok(reason.length <= 300);
  assert.match(reason, /^\[…\d+ chars\].*a\.js:4:1 rule-n+\[…\d+ chars\]: Said m+\[…\d+ chars\] \[exit 1\]$/);
});

test("a report's excerpt lists the other failures, and counts those that it leaves out", () => {
  const text = summaryOf(lintReport(...times(50, (at) => problem(at + 1))), 600);
  const listed = text.match(/^src\/a\.js:\d+:1 semi: Missing at \d+\.$/gm);
  assert.deepEqual([listed[0], text.match(/Missing at 1\./g).length], ['src/a.js:2:1 semi: Missing at 2.', 1]);
  assert.ok(text.includes('49 more failures]') && text.includes(`, ${49 - listed.length} failures left out\n`), text);
});

test("a log's excerpt does not repeat the failure above it, and counts those that it leaves out", () => {
  const faults = times(20, (at) => `Error: the ${'abcdefghijklmnopqrst'[at].repeat(5)} service is gone`);
  const text = summaryOf(faults.map((fault) => failingLog(fault).replace('FAILED test_total\n', '')).join(''), 700);
  const shown = faults.filter((fault) => text.includes(fault));
  assert.ok(shown.length > 1 && shown.every((fault) => text.split(fault).length === 2), text);
  assert.ok(text.includes('19 more failures]') && text.includes(`, ${20 - shown.length} failures left out\n`), text);
});
