import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { asDisplayed } from '../../../lib/engine/input/terminal.ts';
import { GRADE } from '../../../lib/engine/signals/grade.ts';
import { ALARM, hitsOf, OUTCOME } from '../../../lib/engine/signals/prefilter.ts';
import { traitsOf } from '../../../lib/engine/signals/traits.ts';
import { FAILED_STATES, FAILURE_WORDS, TROUBLE_WORDS } from '../../../lib/engine/signals/words.ts';
import { assertHolds, shorten, times } from '../../support/shorten.ts';

const folder = join(import.meta.dirname, '../../../lib/engine');

test('each alternative of a long pattern matches the example beside it', () => {
  const sources = readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => readFileSync(join(folder, path), 'utf8'));
  const alternatives = sources.flatMap((source) => [...source.matchAll(/^ +\/(\S.*)\/([a-z]*), \/\/ (.*)$/gm)]);
  assert.ok(alternatives.length > 0);
  for (const [, source, flags, example] of alternatives) {
    // A comment cannot end in a space, and shows a tab badly.
    assert.match(example.replaceAll('␣', ' ').replaceAll('⇥', '\t'), new RegExp(source, flags));
  }
});

const ALL_HITS = ALARM | OUTCOME;

function assertPrefilterChangesNothing(line) {
  assert.deepEqual(traitsOf(line, hitsOf(line), []), traitsOf(line, ALL_HITS, []), line);
}

test("the prefilter lets every example of the vocabulary's patterns through", () => {
  const source = readFileSync(join(folder, 'signals/vocabulary.ts'), 'utf8');
  const examples = [...source.matchAll(/, \/\/ (.*)$/gm)];
  assert.ok(examples.length > 50);
  for (const [, example] of examples) assertPrefilterChangesNothing(example);
});

test('a word in the lists is known to logs, to JSON and to redraws alike', () => {
  for (const word of [...FAILURE_WORDS, ...FAILED_STATES, ...TROUBLE_WORDS]) {
    const line = `the job ${word} here`;
    assert.ok(traitsOf(line, hitsOf(line), []).grade >= GRADE.trouble, word);
  }
  for (const word of FAILURE_WORDS.filter((word) => /^[a-z]+$/.test(word))) {
    assert.equal(asDisplayed(`${word}: no disk\r\x1b[K42% done`), `${word}: no disk\r42% done`);
    const records = times(400, (id) => ({ id, status: id === 277 ? word : 'done' }));
    assertHolds(shorten(JSON.stringify(records), { budgetChars: 400 }).text, '"id":277');
  }
});
