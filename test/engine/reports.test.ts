import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { toResult } from '../../lib/api/to-result.ts';
import { describe } from '../../lib/engine/reports/failure.ts';
import { reportedFailures } from '../../lib/engine/reports/index.ts';

const fixture = (name) => readFileSync(new URL(`../fixtures/reports/${name}`, import.meta.url), 'utf8');
const listed = (report) => (reportedFailures(report) ?? []).map((failure) => describe(failure, 300));

const suite = (totals, ...cases) => `<testsuite name="s" ${totals}>${cases.join('\n')}</testsuite>`;
const testcase = (name, body = '') => `<testcase name="${name}">${body}</testcase>`;
const failure = (message, text = '', tag = 'failure') => `<${tag} message="${message}"><![CDATA[${text}]]></${tag}>`;
const saidBy = (...parts) => reportedFailures(suite('', testcase('t', failure(...parts))))[0].message;

test("JUnit: a generic message gives way to the element's text, and no other does", () => {
  for (const message of ['Failed', 'Build error', 'test failure', 'Test failed.', 'exited with error code 1', '']) {
    assert.equal(saidBy(message, 'undefined: Track'), 'undefined: Track');
  }
  assert.equal(saidBy('Failed to connect', 'retrying'), 'Failed to connect');
  assert.equal(saidBy('Failed', '  at pay (cart.js:3:1)'), 'Failed');
  assert.deepEqual(listed(fixture('gotestsum.xml')).slice(1), [
    '/repo/boom/boom_test.go:3 shop/boom TestBoom: panic: assignment to entry in nil map [recovered, repanicked]',
    'cart_test.go:3 shop/cart TestTotal: got 41, want 42',
    'cart_test.go:5 shop/cart TestTax/de: got 7, want 19',
    'shop/cart TestTax: Failed',
  ]);
});

test('JUnit: a failure that says nothing gets the end of what the test printed, or else comes last', () => {
  const printed = testcase('b', `${failure('Failed')}<system-out>1..1\nnot ok 1 - sums</system-out>`);
  assert.deepEqual(listed(suite('', testcase('a', '<error/>'), printed)), ['b: 1..1\nnot ok 1 - sums', 'a']);
});

test('JUnit: a Python traceback gives the exception that ends it', () => {
  const traceback = (last) =>
    `Traceback (most recent call last):\n  File "cart.py", line 3, in pay\n    go()\n${last}\n`;
  const chained = `${traceback('KeyError: 1')}\nDuring handling of it:\n\n${traceback('OSError: no\ndisk')}`;
  assert.equal(saidBy('', chained), 'OSError: no\ndisk');
  assert.equal(saidBy("'id'", traceback("KeyError: 'id'").replace(/^/gm, '      ')), "KeyError: 'id'");
  assert.equal(saidBy('while paying', traceback('OSError: no')), 'while paying\nOSError: no');
  assert.equal(saidBy('', `${traceback('OSError: no')}\nStderr:\n${traceback('KeyError: 1')}`), 'OSError: no');
  assert.deepEqual(listed(fixture('pytest-collect.xml')), [
    "test_bad.py:1 test_bad: ModuleNotFoundError: No module named 'nothere'",
  ]);
});

test('JUnit: a test counts once, through stages, reruns and nested suites', () => {
  const both = testcase('a', failure('41 != 42') + failure('cannot close', '', 'error'));
  const rerun = testcase('b', failure('no card') + failure('no card', '', 'rerunFailure'));
  const inner = suite('failures="2" errors="1"', both, rerun);
  assert.deepEqual(listed(suite('failures="2" errors="1"', inner)), ['a: 41 != 42', 'b: no card']);
});

test("JUnit: the suite's total tells attempts from namesakes, and a linter's findings from assertions", () => {
  const cases = [
    testcase('a', failure('one')),
    testcase('a'),
    testcase('b', failure('two')),
    testcase('b', failure('3')),
  ];
  assert.deepEqual(listed(suite('failures="1"', ...cases)), ['b: 3']);
  assert.equal(listed(suite('failures="3"', ...cases)).length, 3);
  const twice = testcase('a', `${failure('one')}<failure type="warning" message="two"/>`);
  assert.deepEqual(listed(suite('failures="1"', twice)), ['a: one']);
  assert.deepEqual(listed(suite('failures="2"', twice)), ['a: one', 'a: two']);
});

const said = (message, trace = '') =>
  `<failure><message>${message}</message><stack-trace>${trace}</stack-trace></failure>`;
const FRAME = String.raw`   at Shop.Cart.Sums() in C:\repo\Cart.cs:line 27`;
const SUMS = String.raw`C:\repo\Cart.cs:27 Shop.Cart.Sums: Expected: 42`;

test('NUnit: tests count in their order, and a suite only if none of its tests failed', () => {
  const parent = (name, body, message = 'One or more child tests had errors') =>
    `<test-suite name="${name}" result="Failed">${said(message)}${body}</test-suite>`;
  const assertions = '<assertions><assertion result="Failed"><message>Expected: 42</message></assertion></assertions>';
  const cart = `<test-case name="Sums" fullname="Shop.Cart.Sums" result="Failed">${said('Expected: 42', FRAME)}${assertions}</test-case>
    ${parent('Pays', `<test-case name="Pays(2)" result="Failed" label="Error">${said('no card')}</test-case>`)}
    <test-case name="Later" result="Skipped"><reason><message>error to come</message></reason></test-case>
    <test-case name="Slow" result="Failed"><failure/></test-case>`;
  const db = parent('Db', '<test-case name="Opens" result="Passed"/>', 'TearDown : no disk');
  assert.deepEqual(listed(`<test-run result="Failed">${parent('Shop', parent('Cart', cart) + db)}</test-run>`), [
    SUMS,
    'Pays(2): no card',
    'Db: TearDown : no disk',
    'Slow',
  ]);
  assert.equal(listed(fixture('nunit2.xml')).at(-1), 'Shop.DbTests.B: SetUp : System.Exception : no db');
});

test('xUnit.net and TRX', () => {
  const xunit = `<assemblies><assembly name="/repo/Shop.dll" failed="1" errors="1"><collection name="c">
    <test name="Shop.Cart.Sums" type="Shop.Cart" result="Fail">${said('Expected: 42', FRAME)}</test>
    <test name="Shop.Cart.Later" result="Skip"><reason>later</reason></test></collection>
    <errors><error type="test-class-cleanup" name="Shop.Db">${said('no disk')}</error></errors></assembly></assemblies>`;
  assert.deepEqual(listed(xunit), [SUMS, 'Shop.Db: no disk']);

  const trx = `<TestRun name="ci"><Results><UnitTestResult testName="Rows" outcome="Failed"><InnerResults>
    <UnitTestResult testName="Shop.Cart.Sums" outcome="Failed"><Output><StdOut>adding</StdOut>
    <ErrorInfo><Message>Expected: 42</Message><StackTrace>${FRAME}</StackTrace></ErrorInfo></Output></UnitTestResult>
    </InnerResults></UnitTestResult><UnitTestResult testName="Later" outcome="NotExecuted"><Output>
    <ErrorInfo><Message>later</Message></ErrorInfo></Output></UnitTestResult></Results><ResultSummary outcome="Failed">
    <RunInfos><RunInfo outcome="Error"><Text>Shop.Cart.Sums [FAIL]</Text></RunInfo></RunInfos></ResultSummary></TestRun>`;
  assert.deepEqual(listed(trx), [SUMS]);
});

test('JSON: a test that passed in the end is no failure, and a failed one needs no message', () => {
  const retryAttempts = [{ attempt: 1, status: 'failed', message: 'timed out' }];
  const tests = [
    { name: 'a', status: 'passed', retryAttempts },
    { name: 'b', status: 'failed' },
  ];
  assert.deepEqual(listed(JSON.stringify({ results: { tests } })), ['b']);
  assert.deepEqual(listed(JSON.stringify({ services: tests.slice(1) })), []);
});

test('go test -json: a timeout is told by the test that was running', () => {
  const events = [
    { Action: 'run', Test: 'TestSlow' },
    { Action: 'output', Test: 'TestSlow', Output: 'panic: test timed out after 1s\n' },
    { Action: 'output', Output: 'FAIL\tshop\t1.0s\n' },
    { Action: 'fail' },
  ];
  const report = events.map((event) => JSON.stringify({ ...event, Package: 'shop' })).join('\n');
  assert.deepEqual(listed(report), ['shop TestSlow: panic: test timed out after 1s']);
});

const TOOL = {
  driver: {
    rules: [
      { id: 'A1', defaultConfiguration: { level: 'error' }, messageStrings: { m: { text: '{1} hides {0} in {{}}' } } },
      { id: 'A2' },
    ],
    globalMessageStrings: { shared: { text: 'No {0}.' } },
  },
  extensions: [
    {
      name: 'pack',
      rules: [{ id: 'X1', defaultConfiguration: { level: 'error' }, messageStrings: { m: { text: 'x' } } }],
    },
  ],
};
const sarif = (results, more = {}) => JSON.stringify({ version: '2.1.0', runs: [{ tool: TOOL, results, ...more }] });
const result = (more) => ({ ruleId: 'A1', message: { text: 'bad' }, ...more });

test('SARIF: a message is looked up by its id, and its arguments are filled in', () => {
  for (const [message, wanted] of [
    [{ id: 'm', arguments: ['a', '{0}$&'] }, '{0}$& hides a in {}'],
    [{ id: 'shared', arguments: ['key'] }, 'No key.'],
    [{ id: 'm', text: '{{{0}}} from [the form](1)', arguments: ['a'] }, '{a} from the form'],
    [{ text: 'Add {{braces}}' }, 'Add {braces}'],
    [{ text: 'Escape {{ user }}' }, 'Escape {{ user }}'],
    [{ id: 'unknown', arguments: ['a'] }, 'unknown a'],
  ]) {
    assert.deepEqual(listed(sarif([result({ message })])), [`A1: ${wanted}`]);
  }
  const ofExtension = { rule: { index: 0, toolComponent: { index: 0 } }, message: { id: 'm' } };
  assert.deepEqual(listed(sarif([ofExtension])), ['X1: x']);
});

test("SARIF: the level is the result's, the invocation's, the rule's, or else warning", () => {
  const isError = (more, run) => reportedFailures(sarif([result(more)], run))[0].isError;
  for (const more of [{}, { ruleId: undefined, ruleIndex: 0 }, { ruleId: 'A1/part' }, { ruleId: 'X1' }]) {
    assert.equal(isError(more), true);
  }
  for (const more of [{ level: 'note' }, { ruleId: 'A2' }, { ruleId: 'B' }]) assert.equal(isError(more), false);
  const invocations = [
    { ruleConfigurationOverrides: [{ descriptor: { index: 1 }, configuration: { level: 'error' } }] },
  ];
  assert.equal(isError({ ruleId: 'A2', provenance: { invocationIndex: 0 } }, { invocations }), true);
});

test('SARIF: only a present result of kind fail counts, unless its suppression holds', () => {
  const count = (more) => reportedFailures(sarif([result(more)])).length;
  const suppressed = (...statuses) => ({ suppressions: statuses.map((status) => ({ kind: 'external', status })) });
  const kinds = ['pass', 'notApplicable', 'informational', 'review', 'open'].map((kind) => ({ kind }));
  for (const more of [...kinds, { level: 'none' }, { baselineState: 'absent' }, suppressed('accepted')]) {
    assert.equal(count(more), 0, JSON.stringify(more));
  }
  const standing = [suppressed(), suppressed('rejected'), suppressed('accepted', 'underReview')];
  for (const more of [...standing, { kind: 'fail' }, { baselineState: 'unchanged' }]) {
    assert.equal(count(more), 1, JSON.stringify(more));
  }
});

test("SARIF: a file given by its index, and a tool's own error", () => {
  const locations = [{ physicalLocation: { artifactLocation: { index: 0 }, region: { startLine: 4 } } }];
  const toolExecutionNotifications = [{ level: 'error', message: { text: 'Cannot parse b.c' } }];
  const run = {
    artifacts: [{ location: { uri: 'a.c' } }],
    invocations: [{ executionSuccessful: false, toolExecutionNotifications }],
  };
  assert.deepEqual(listed(sarif([result({ locations })], run)), ['Cannot parse b.c', 'a.c:4 A1: bad']);
});

const tap = (...lines) => listed(['TAP version 14', ...lines].join('\n'));

test('TAP: a test with no name is known by its number', () => {
  assert.deepEqual(tap('ok', 'not ok', 'not ok 3', 'not ok 4 -', 'not ok 5 # TODO'), ['test 2', 'test 3', 'test 4']);
  assert.deepEqual(tap('not ok 1', '  ---', '  message: no card', '  ...'), ['test 1: no card']);
});

test('TAP: a directive stands apart from the name, and is not escaped', () => {
  for (const title of ['a # SKIP', 'a #todo b', 'a # Skipped: b', 'bug #12 # TODO', 'a \\\\# todo']) {
    assert.deepEqual(tap(`not ok 1 - ${title}`), [], title);
  }
  for (const title of ['opens https://a.test/b#skip', 'shows #todo-list', 'a # b # todo']) {
    assert.deepEqual(tap(`not ok 1 - ${title}`), [title]);
  }
  assert.deepEqual(tap('not ok 1 - a \\# skip \\\\ b'), ['a # skip \\ b']);
});

test('TAP: what a block of YAML quotes is no test, and comments may hold a traceback', () => {
  const quoted = ['  ---', '  message: |', '    not ok 7 - inner', '    Bail out!', '  ...'];
  assert.deepEqual(tap('not ok 1 - a', ...quoted), ['a: not ok 7 - inner\nBail out!']);
  const traceback = [
    '# Traceback (most recent call last):',
    '#   File "a.py", line 3, in b',
    '#     c()',
    '# OSError: no',
  ];
  assert.deepEqual(tap('not ok 1 - a', ...traceback), ['a.py:3 a: OSError: no']);
});

test('a report whose results are all excused gives no failure', () => {
  const output = sarif([result({ level: 'error', baselineState: 'absent' })]);
  const reasonsOf = (exitCode) => toResult({ id: 'a', tool: 'lint', output, exitCode }).sections.slice(0, -1);
  assert.deepEqual(reasonsOf(undefined), []);
  assert.equal(reasonsOf(2)[0].text, '[exit 2]');
});
