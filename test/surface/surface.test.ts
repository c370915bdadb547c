import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { findSurface } from './find.ts';

/** A heading ends in a colon, and its names follow on indented lines. */
function entriesIn(record) {
  return [...record.matchAll(/^([^\s#].*):\n((?: .*\n)+)/gm)].flatMap(([, heading, names]) =>
    names.match(/\S+/g).map((name) => `${heading}: ${name}`),
  );
}

const recorded = new Set(entriesIn(readFileSync(new URL('surface.txt', import.meta.url), 'utf8')));
const found = new Set(
  Object.entries(await findSurface()).flatMap(([heading, names]) => names.map((name) => `${heading}: ${name}`)),
);
const lacking = (wanted, present) => [...wanted].filter((entry) => !present.has(entry));

test('nothing that users rely on is removed or renamed', () => {
  assert.deepEqual(lacking(recorded, found), []);
});

test('whatever is added to the public surface is recorded in surface.txt', () => {
  assert.deepEqual(lacking(found, recorded), []);
});
