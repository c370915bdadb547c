import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shorten } from '../support/shorten.ts';

const repeated = (line) => Array.from({ length: 900 }, (_, at) => `${line(at)}\n`).join('');
const TEXTS = {
  log: repeated((at) => (at === 400 ? 'Error: the disk is full' : `step ${at} done`)),
  listing: repeated((at) => `src/part${at}/index.ts`),
  json: repeated((id) => JSON.stringify({ id })),
  protected: `--- a/x\n+++ b/x\n@@ -0,0 +1,900 @@\n${repeated((at) => `+line ${at}`)}`,
};

test('a stated family overrules every guess', () => {
  for (const [guess, text] of Object.entries(TEXTS)) {
    assert.equal(shorten(text, { budgetChars: 900 }).family, guess);
    for (const family of Object.keys(TEXTS)) {
      const result = shorten(text, { budgetChars: 900, family });
      assert.equal(result.family, family, guess);
      assert.equal(result.text === text, family === 'protected');
      if (family === 'json') for (const line of result.text.trimEnd().split('\n')) JSON.parse(line);
    }
  }
});

test('a stated family cuts a file read, but not restored text or a skipped tool', () => {
  const familyWith = (hints) => shorten(TEXTS.log, { budgetChars: 900, family: 'log', ...hints }).family;
  assert.equal(familyWith({ command: 'cat a.py' }), 'log');
  assert.equal(familyWith({ tool: 'restore_result' }), 'protected');
  assert.equal(familyWith({ tool: 'query', skipTools: ['query'] }), 'protected');
});
