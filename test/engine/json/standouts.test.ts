import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readJson } from '../../../lib/engine/read/json/index.ts';
import { scanJson } from '../../../lib/engine/read/json/layout.ts';
import { withDefaults } from '../../../lib/engine/reduce.ts';
import { kinds, outliers, paging, rareKeys, rareValues, trouble } from '../../../lib/engine/score/standouts.ts';
import { GRADE } from '../../../lib/engine/signals/grade.ts';
import { list, shorten } from './support.ts';

const options = withDefaults({ largestBudget: 2000 });
const treeOf = (text) => readJson(scanJson(text, options.checkTime), options);

/** The scalars that one detector points to, as written. */
function pointedTo(detector, value) {
  const tree = treeOf(JSON.stringify(value));
  return (detector === rareKeys ? rareKeys(tree) : tree.columns.flatMap(detector)).flatMap(({ offsets }) =>
    offsets.map((offset) => tree.at(offset).written),
  );
}

const grade = (member) => treeOf(`{${member}}`).root.members[0].grade;

test('a failure is known by its key and its value together', () => {
  const failed = [
    '"status":"FAILED"',
    '"reason":"ImagePullBackOff"',
    '"lastError":"boom"',
    '"isError":true',
    '"ok":false',
    '"exitCode":1',
    '"statusCode":503',
    '"level":50',
    String.raw`"log":"a\nFATAL b"`,
  ];
  assert.deepEqual(
    failed.filter((member) => grade(member) !== GRADE.label),
    [],
  );
  const fine = [
    '"error":null',
    '"error":""',
    '"errors":0',
    '"exit_code":0',
    '"status":200',
    '"amount":503',
    '"allow_failure":true',
    '"title":"throws Error: x"',
    '"status":"NO_ERROR"',
    '"path":"src/error.ts"',
    '"msg":"9 passed, 0 failed"',
    '"draft":false',
  ];
  assert.deepEqual(
    fine.filter((member) => grade(member) !== 0),
    [],
  );
});

test('trouble: found among more distinct messages than the table holds', () => {
  const words = (at) => at.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  const records = list(3000, (at) => ({ msg: at === 2900 ? 'error: disk full' : `saved ${words(at)}` }));
  assert.deepEqual(pointedTo(trouble, records), ['"error: disk full"']);
});

test('paging: fields that stand once, not those of each record', () => {
  const value = { rows: list(9, (count) => ({ count })), meta: { nextPageToken: 'abc', total: 90 } };
  const offers = paging(treeOf(JSON.stringify(value)));
  assert.deepEqual(
    offers.map(({ units }) => units[0].written),
    ['"abc"', '90'],
  );
});

test('rareValues: a rare word, phrase or null, but no id and no end of a range', () => {
  const record = (at) => ({
    id: at === 90 ? null : `id-${at}`,
    zone: at === 70 ? 'eu' : 'us',
    note: at === 80 ? 'cache cleared' : `took ${at} ms`,
    ms: at === 60 ? 9 : at % 8,
  });
  assert.deepEqual(pointedTo(rareValues, list(200, record)), ['null', '"eu"', '"cache cleared"']);
});

test('rareValues: the members of a map are compared as those of an array are', () => {
  const map = Object.fromEntries(list(300, (at) => [`k${at}`, { zone: at === 5 || at === 250 ? 'eu' : 'us' }]));
  assert.deepEqual(pointedTo(rareValues, map), ['"eu"', '"eu"']);
});

test('rareKeys: a key that few records have', () => {
  assert.deepEqual(
    pointedTo(
      rareKeys,
      list(50, (id) => ({ id, ...(id % 2 && { a: 1 }), ...(id === 7 && { b: 2 }) })),
    ),
    ['2'],
  );
});

test('outliers: numbers far from the rest, and none in an even spread', () => {
  assert.deepEqual(
    pointedTo(
      outliers,
      list(900, (at) => ({ 400: 9000, 700: -3 })[at] ?? 20 + (at % 80)),
    ),
    ['9000', '-3'],
  );
  assert.deepEqual(
    pointedTo(
      outliers,
      list(900, (at) => at),
    ),
    [],
  );
});

test('outliers: amounts are compared across their units, in either case', () => {
  for (const [usual, far] of [
    [(at) => `${200 + at}kB`, '3MB'],
    [(at) => (at % 2 ? `${900 + at}kB` : `1.${at % 4}MB`), '40MB'],
    [(at) => `${200 + at}mb`, '9.5gb'],
    [(at) => `${200 + at}B`, '9kB'],
    [(at) => `${200 + at}ms`, '30s'],
    [(at) => `${200 + at}m`, '16'],
  ]) {
    const amounts = list(90, (at) => (at === 40 ? far : usual(at)));
    assert.deepEqual(pointedTo(outliers, amounts), [`"${far}"`]);
  }
});

test('kinds: one record for each usual status', () => {
  assert.deepEqual(
    pointedTo(
      kinds,
      list(90, (at) => ({ state: at < 50 ? 'open' : 'merged' })),
    ),
    ['"open"', '"merged"'],
  );
});

test('a flood of failures that is not counted to its end is named', () => {
  const { text, limits } = shorten(JSON.stringify(list(10_001, (id) => ({ id, ok: false }))), 2000);
  assert.deepEqual(limits, ['too many failures to count']);
  assert.match(text, /over \d+ more failures, too many failures to count/);
});
