import assert from 'node:assert/strict';
import { test } from 'node:test';
import { check, summarize } from '../../lib/pack/pack.ts';
import { documentOf, packSettings, section, stoppedClock, succeeded, times } from '../support/pack.ts';

/** The summary of some long evidence, with excerpts from `within`. */
function excerptedBy(within, sections, budgetChars) {
  const document = documentOf(
    succeeded('a', ...times(sections, (n) => section('evidence', `s${n}`, 'x'.repeat(9000)))),
  );
  const checked = check(document, packSettings({ budgetChars, evidence: 'excerpt' }), { clock: stoppedClock });
  return summarize(checked, {
    excerpterFor: () => () => (room) => ({ text: within(room), failuresLeftOut: 0, masks: 0 }),
  }).report.compressed.text;
}

test('an excerpt that grows when it is escaped is asked for again, shorter', () => {
  const text = excerptedBy((room) => `${'\x01'.repeat(room - 1)}\n`, 1, 1000);
  assert.ok(text.length <= 1000 && text.length > 900);
});

test('with little room, a few sections get a useful excerpt', () => {
  const text = excerptedBy((room) => `${'y'.repeat(room - 1)}\n`, 20, 1700);
  assert.equal(text.match(/^y{200,}$/gm).length, 2);
});

test('room that no text can use is not offered to every section', (t) => {
  const within = t.mock.fn(() => '');
  excerptedBy(within, 300, 1000);
  assert.equal(within.mock.callCount(), 20);
});
