import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toResult } from '../../lib/api/to-result.ts';
import { documentOf, failingLog, pack, times } from '../support/pack.ts';

const resultOf = (output, exitCode) => toResult({ id: 'a', tool: 'shell', output, exitCode });
const textOf = ({ sections }, wanted) => sections.find(({ kind }) => kind === wanted)?.text;

test('the exit code gives the status, and none means unknown', () => {
  const statuses = [0, 1, -9, undefined, null].map((exitCode) => resultOf('all good', exitCode).status);
  assert.deepEqual(statuses, ['succeeded', 'failed', 'failed', 'unknown', 'unknown']);
});

test('the top failure lines are required, and the whole output is evidence', () => {
  const result = resultOf(failingLog(), 1);
  assert.match(textOf(result, 'failure'), /AssertionError: expected 41 to equal 42/);
  assert.equal(textOf(result, 'evidence'), failingLog());
  assert.equal(textOf(resultOf(failingLog(), 0), 'failure'), undefined);
});

test('with no exit code, failure lines are kept and totals are not called a failure', () => {
  assert.match(textOf(resultOf(failingLog()), 'failure'), /AssertionError/);
  assert.equal(textOf(resultOf('test a ... ok\ntest b ... ok\n2 passed, 0 failed\n'), 'failure'), undefined);
});

test('a failure has a reason of at most 300 characters whatever was printed', () => {
  for (const output of [
    'nope',
    'Zugriff verweigert\r\n',
    '🙂'.repeat(5000),
    `Error: ${'x'.repeat(9000)}`,
    'a\n'.repeat(900),
  ]) {
    const reason = textOf(resultOf(output, 1), 'failure');
    assert.ok(reason.length > 0 && reason.length <= 300 && reason.isWellFormed());
    assert.equal(pack(documentOf(resultOf(output, 1))).status, 'fail');
  }
});

test('a JSON reply gives the fields of its failure, and an excerpt that is JSON', () => {
  const items = times(500, (id) => (id === 321 ? { id, error: 'disk quota exceeded' } : { id, state: 'ready' }));
  const result = resultOf(JSON.stringify({ items }), 1);
  assert.equal(textOf(result, 'failure'), '[in items.321] "error":"disk quota exceeded" [exit 1]');
  assert.match(textOf(result, 'identifier'), /"id":321$/);
  const { text } = pack(documentOf(result), { budgetChars: 700, evidence: 'excerpt' }).compressed;
  assert.ok(JSON.parse(text.split('```')[1]).items.some(({ id }) => id === 321));
});

test('JSON that is nested too deeply is read as lines', () => {
  const deep = `${'[\n'.repeat(600)}"Error: no space left"${'\n]'.repeat(600)}`;
  assert.match(textOf(resultOf(deep, 1), 'failure'), /no space left/);
});

test('the reason for a silent failure is its exit code, and a silent success passes', () => {
  assert.equal(textOf(resultOf(' \x1b[0m\n', 137), 'failure'), '[exit 137, no output]');
  assert.equal(pack(documentOf(resultOf(' \n', 1))).status, 'fail');
  assert.equal(pack(documentOf(resultOf('', 0))).status, 'pass');
});

test('a bad field is named', () => {
  for (const [option, value] of [
    ['id', ''],
    ['tool', undefined],
    ['output', 7],
    ['exitCode', '1'],
    ['exitcode', 1],
  ]) {
    assert.throws(() => toResult({ id: 'a', tool: 't', output: '', [option]: value }), { code: 'BAD_OPTION', option });
  }
  assert.throws(() => toResult(), { code: 'BAD_OPTION' });
});

test('twenty calls share one budget, and the one that failed gets the room', () => {
  const faults = times(12, (index) => `FAILED test_${'abcdefghijkl'[index]}\nError: no rate for zone ${index}`).join(
    '\n',
  );
  const results = times(20, (index) =>
    index === 13
      ? toResult({ id: 'call-13', tool: 'shell', output: failingLog(faults), exitCode: 1 })
      : toResult({ id: `call-${index}`, tool: 'shell', output: `built module ${index}\n`.repeat(40), exitCode: 0 }),
  );
  for (const budgetChars of [1500, 3000]) {
    const { text } = pack(documentOf(...results), { budgetChars, evidence: 'excerpt' }).compressed;
    assert.ok(text.length <= budgetChars);
    assert.equal(text.match(/^call-\d+ shell: /gm).length, 20);
    assert.match(/^call-13 .*^call-14 /ms.exec(text)[0], /excerpt of evidence output.*no rate for zone 4/s);
  }
});
