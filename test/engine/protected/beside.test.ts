import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, keptLinesOf, passes, shorten, testRun, textOf, times, word } from '../../support/shorten.ts';

const run = textOf(passes(300, 500)) + testRun([3]);
const diff = textOf(
  'diff --git a/cart.py b/cart.py',
  'index 5097e9e..3bd07ba 100644',
  '--- a/cart.py',
  '+++ b/cart.py',
  '@@ -1,41 +1,41 @@',
  times(40, (at) => `     total += ${word(at)}  `),
  '-    return total\r',
  '+    return -total\r',
);
const source = textOf(
  times(60, (at) => [`def ${word(at)}():`, `    return "${word(at + 1)}"`, '']),
  '# the end',
);
const yaml = textOf(times(80, (at) => [`${word(at)}:`, `  error: ${word(at + 7)}`]));

function assertBeside(command, before, after, options = {}) {
  const input = before + run + after;
  const { text, family, kept } = shorten(input, { command, exitCode: 1, ...options });
  const body = text.slice(text.indexOf('\n') + 1);
  assert.equal(family, 'log', command);
  assert.ok(body.startsWith(before) && body.endsWith(after), text);
  assert.ok(text.length < before.length + after.length + 4001);
  assertHolds(text, `test_${word(3)}`, '1 failed, 300 passed');
  const lines = keptLinesOf(text, input.slice(0, -1).split('\n'));
  assert.match(text, new RegExp(`^\\[trc: kept ${lines.length} of ${input.split('\n').length - 1} lines`));
  assert.deepEqual(
    kept.flatMap(({ from, to }) => times(to - from + 1, (at) => from + at)),
    lines,
  );
}

test('a diff or a file beside a run stays whole, and the run is shortened', () => {
  assertBeside('git diff; pytest -v', diff, '');
  assertBeside('git diff; pytest -v', '', '');
  assertBeside('pytest -v; git diff', '', diff);
  assertBeside('git diff && ./check.sh; git diff --cached', diff, diff);
  assertBeside('bash -lc "cat cart.py && pytest -v"', source, '');
  assertBeside('cat ci.yml; pytest -v', yaml, '');
  assertBeside('pytest -v; cat cart.py', '', source);
  assertBeside('cat cart.py; git diff; pytest -v', source + diff, '', { budgetChars: 6000 });
});

test('a secret in the diff stays, and one in the run is masked', () => {
  const token = `ghp_${'aB3dE6gH9j'.repeat(4).slice(0, 36)}`;
  const input = `${diff}+token = "${token}"\n${run}FAILED with ${token}\n`;
  const { text } = shorten(input, { command: 'git diff; pytest', exitCode: 1 });
  assertHolds(text, `+token = "${token}"`, 'FAILED with [masked-1]');
});

test('where the border is unsure, all of it stays', () => {
  const quotesLog = `LOG = """\n${run}"""\n${source}`;
  const cases = [
    ['cat test_log.py; pytest -q', `${quotesLog}1 passed in 0.01s\n`, {}],
    ['cat notes.md; ./report', textOf(times(900, (at) => `${word(at)} and ${word(at + 5)}`)), {}],
    ['git diff --word-diff; make', textOf(times(900, (at) => `a [-${word(at)}-]{+b+}`)), {}],
    ['(git diff; pytest -v) | tail -900', diff + run, {}],
    ['trc restore sha256:0123456789abcdef; pytest -v', run, {}],
    ['git diff; TRC_DISABLE=1 pytest -v', diff + run, {}],
    ['git diff; pytest -v', diff + run, { budgetChars: diff.length }],
    ['cat a.py; pytest -v', `[lines 1-9]\n${source}${run}`, {}],
  ];
  for (const [command, input, options] of cases) {
    const { text, family } = shorten(input, { command, ...options });
    assert.equal(family, 'protected', command);
    assert.equal(text, input);
  }
});
