import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { shorten } from '../support/shorten.ts';

test('the worked example gives what its page shows', () => {
  const page = readFileSync(new URL('../../lib/reduce/README.md', import.meta.url), 'utf8');
  const [input, output] = [...page.matchAll(/```text\n([^`]*)```/g)].map(([, block]) => block);
  const budgetChars = Number(/budget of (\d+)/.exec(page)[1]);
  assert.equal(shorten(input, { exitCode: 1, budgetChars }).text, output);
});
