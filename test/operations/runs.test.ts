import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createCompressor } from '../../lib/api/compressor.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { assertHolds, testRun, times, word } from '../support/shorten.ts';

const FIRST = times(21, (at) => at);

function session(store = memoryStore()) {
  const compressor = createCompressor({ store, budgetChars: 3000 });
  let edits = 0;
  return async (failed, options = { command: 'pytest' }) => {
    const { text } = await compressor.compress(testRun(failed, edits++), {
      session: 'one',
      exitCode: Number(failed.length > 0),
      ...options,
    });
    return { text, header: text.split('\n')[0] };
  };
}

test('a loop of 21, 19, 6 and 3 failures says what changed, whatever the times, addresses and line numbers', async () => {
  const run = session();
  assert.doesNotMatch((await run(FIRST)).header, /new|before|printed/);
  assert.match((await run([...FIRST.slice(3), 40])).header, / 1 new failure, 18 as before, 3 no longer printed/);
  assert.match((await run(FIRST.slice(15))).header, / no new failure, 6 as before, 13 no longer printed/);
  assert.match((await run([20, 41, 42])).header, / 2 new failures, 1 as before, 5 no longer printed/);
  assert.match((await run([])).header, / 3 earlier failures no longer printed/);
  assert.match((await run([20])).header, / 1 new failure\b(?!, \d)/);
});

test('a new failure comes whole though it is printed last, and the others are still named', async () => {
  const [run, fresh] = [session(), session()];
  await run(FIRST);
  const { text } = await run([...FIRST, 40]);
  const place = `tests/test_cart.py:${12 + 9 * 40 + 1}`;
  assertHolds(text, place, ...FIRST.map((at) => `test_${word(at)}`));
  assert.doesNotMatch((await fresh([...FIRST, 40])).text, /test_cart.py:372/);
});

test('many new failures leave room to name the earlier ones', async () => {
  const run = session();
  await run([30, 31, 32]);
  const { text } = await run([...times(16, (at) => at), 30, 31, 32]);
  assertHolds(text, ...[30, 31, 32].map((at) => `test_${word(at)}`), '19 failed');
});

test('a run is compared with its own command, and with no command with the latest that shares a failure', async () => {
  const run = session();
  await run([1, 2], { command: 'pytest  tests' });
  assert.doesNotMatch((await run([2, 3], { command: 'pytest -x' })).header, /before/);
  assert.match((await run([1], { command: 'pytest tests' })).header, /no new failure, 1 as before, 1 no longer/);
  assert.match((await run([3, 4], {})).header, /1 new failure, 1 as before, 1 no longer/);
  assert.doesNotMatch((await run([9], {})).header, /new|before/);
});

test('another session, a forgotten one and a store with no history of runs compare nothing', async () => {
  const store = memoryStore();
  const run = session(store);
  await run([1, 2]);
  assert.doesNotMatch((await run([1], { command: 'pytest', session: 'two' })).header, /before/);
  await store.forgetSession('one');
  assert.doesNotMatch((await run([1])).header, /before/);

  const broken = { earlier: () => Promise.reject(new Error('down')), note: () => Promise.reject(new Error('down')) };
  for (const runs of [undefined, broken]) {
    const without = session({ ...memoryStore(), runs });
    await without([1, 2]);
    assert.match((await without([1])).header, /^\[trc: kept \d+ of \d+ lines, exit 1\. Rest: /);
  }
});
