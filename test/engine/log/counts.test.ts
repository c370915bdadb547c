// A failure counts once, and the count agrees with the runner's own or is not given.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reduceText } from '../../../lib/engine/reduce.ts';
import { assertHolds, passes, shorten, textOf, times, word } from '../../support/shorten.ts';

const reductionOf = (...lines) => reduceText(textOf(lines), { command: 'make test', exitCode: 1, largestBudget: 4000 });
const countIn = (...lines) => reductionOf(lines).failures;

const trace = ['Traceback (most recent call last):', '  File "/app/test_a.py", line 9, in test_a', '    check()'];
const unittest = (name) => [
  '='.repeat(70),
  `FAIL: ${name} (test_a.A.${name})`,
  '-'.repeat(70),
  trace,
  'AssertionError: 1 != 2',
  '',
];
const nodeTest = (indent, name) => [
  `${indent}✖ ${name} (0.8ms)`,
  `${indent}  Error: pool is closed`,
  `${indent}      at run (/app/a.test.js:3:9)`,
  '',
];

test('totals, progress lines and closing lists add no failure', () => {
  assert.equal(
    countIn(
      'test_a (test_a.A.test_a) ... FAIL',
      '',
      unittest('test_a'),
      'Ran 9 tests in 0.1s',
      '',
      'FAILED (failures=1)',
    ),
    1,
  );
  const names = ['gives up after 5s', 'gives up after 30s'];
  assert.equal(
    countIn(
      '▶ retries',
      names.map((name) => nodeTest('  ', name)),
      '✖ retries (2.1ms)',
      ['ℹ tests 9', 'ℹ pass 7', 'ℹ fail 2', '', '✖ failing tests:', ''],
      names.map((name) => ['test at a.test.js:3:1', nodeTest('', name)]),
    ),
    2,
  );
});

test('the parents of subtests are no failures', () => {
  const subtest = (name) => [
    `    --- FAIL: TestSum/${name} (0.00s)`,
    `        sum_test.go:9: got 1, want 2 for ${name}`,
  ];
  assert.equal(
    countIn('--- FAIL: TestSum (0.00s)', subtest('empty'), subtest('large'), 'FAIL', 'FAIL\tshop/sum\t0.01s'),
    2,
  );
});

test('errors that passing tests log are no failures', () => {
  const logged = [
    'Error: sync failed, using the cache',
    '    at sync (/app/lib.js:4:29)',
    '  ✔ survives a failed sync',
  ];
  const failed = [
    '  1) cart',
    '       adds:',
    '     AssertionError: expected 1 to equal 2',
    '      at t (/app/a.js:3:9)',
  ];
  assert.equal(countIn(logged, '', '  8 passing (9ms)', '  1 failing', '', failed), 1);
});

test('the total of the runner holds where not every failure is printed', () => {
  assert.equal(countIn(unittest('test_a'), 'Ran 90 tests in 0.1s', '', 'FAILED (failures=5, errors=2)'), 7);
});

test('errors that nothing names or counts get no number', () => {
  assert.equal(countIn('error: could not read the lock', 'fatal: giving up'), undefined);
});

test('a duration in a name tells two tests apart between runs', () => {
  const idsOf = (name) => reductionOf(nodeTest('', name), 'ℹ fail 1').failureIds();
  assert.notDeepEqual(idsOf('gives up after 5s'), idsOf('gives up after 30s'));
});

test('failures with one message are one whole failure and a count', () => {
  const input = textOf(
    passes(200),
    times(67, (at) => unittest(`test_${word(at)}`)),
    'FAILED (failures=67)',
  );
  const { text } = shorten(input, { command: 'python -m unittest', exitCode: 1, budgetChars: 1500 });
  assertHolds(text, '[×67 failures] AssertionError: 1 != 2');
  assert.equal(text.split('AssertionError').length, 2);
});

test('like errors are the message once and then places, and another type is never hidden', () => {
  const error = (file, line, type) =>
    `src/${word(file)}.py:${line}: error: Argument 1 to "fee" has incompatible type "${type}"; expected "int"  [arg-type]`;
  const input = textOf(
    times(24, (file) => times(4, (line) => error(file, line + 1, file === 17 && line === 2 ? 'Decimal' : 'str'))),
    'Found 96 errors in 24 files (checked 30 source files)',
  );
  const { text } = shorten(input, { command: 'mypy src', exitCode: 1, budgetChars: 3000 });
  assertHolds(text, '[×95 in 24 files]', error(17, 3, 'Decimal'), ...times(24, (file) => `src/${word(file)}.py`));
});

test('an error with its place on the next line is shown in each file', () => {
  const error = (file, line) => [
    'error[E0609]: no field `weight` on type `&Ship`',
    ` --> src/${word(file)}.rs:${line}:7`,
    '  |',
    `${line} |     s.weight`,
    '  |       ^^^^^^ unknown field',
    '',
  ];
  const input = textOf(times(6, (file) => times(8, (line) => error(file, line + 1))));
  const { text } = shorten(input, { command: 'cargo check', exitCode: 101, budgetChars: 1500 });
  assertHolds(text, '[×48 in 6 files]', ...times(6, (file) => `src/${word(file)}.rs`));
});

test('a fold shows the word in which two long values differ', () => {
  const value = (middle) => `"${times(200, word).join(' ')} ${middle} ${times(200, word).join(' ')}"`;
  const input = textOf(passes(200), 'FAIL renders', `  Expected: ${value('north')}`, `  Received: ${value('south')}`);
  assertHolds(shorten(input, { command: 'jest', exitCode: 1, budgetChars: 1500 }).text, 'north', 'south');
});

test('the reasons for skips and a boxed message are kept', () => {
  const skips = textOf(
    passes(300),
    'SKIPPED [2] tests/test_a.py:9: needs a GPU',
    '=== 300 passed, 2 skipped in 1.0s ===',
  );
  assertHolds(shorten(skips, { command: 'pytest -rs', exitCode: 0 }).text, 'needs a GPU');
  const box = ['╷', '│ Error: Invalid index', '│', '│   on main.tf line 4', '│', '│ The list has no elements.', '╵'];
  assertHolds(shorten(textOf(passes(300), box), { exitCode: 1, budgetChars: 700 }).text, 'The list has no elements.');
});
