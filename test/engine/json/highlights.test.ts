import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gradeOf } from '../../../lib/engine/signals/values.ts';
import { failures, kinds, outliers, paging, rareKeys, rareValues } from '../../../lib/reduce/json/highlights.ts';
import { meaningOfKey } from '../../../lib/engine/signals/keys.ts';
import { Profiler } from '../../../lib/reduce/json/profile.ts';
import { GRADE } from '../../../lib/reduce/json/weights.ts';
import { list, shorten } from './support.ts';

/** The scalars that one detector points to, as written. */
function pointedTo(detector, value) {
  const text = JSON.stringify(value);
  const profiler = new Profiler({ maxDepth: 99, checkTime() {} }, undefined);
  profiler.read(text, 0);
  const profile = profiler.finish();
  const highlightsOf = (field, parent) => [
    ...detector(field, parent),
    ...field.children.flatMap((child) => highlightsOf(child, field)),
  ];
  return highlightsOf(profile.root).flatMap(({ offsets }) =>
    offsets.map((offset) => /^[^,}\]]*/.exec(text.slice(offset))[0]),
  );
}

const grade = (member) => {
  const [, key, token] = /^("[^"]*"):(.*)$/s.exec(member);
  return gradeOf(token, meaningOfKey(key), false);
};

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
    failed.filter((member) => grade(member) !== GRADE.failure),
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
    fine.filter((member) => grade(member) !== GRADE.none),
    [],
  );
});

test('failures: found among more distinct messages than the table holds', () => {
  const words = (at) => at.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  const records = list(3000, (at) => ({ msg: at === 2900 ? 'error: disk full' : `saved ${words(at)}` }));
  assert.deepEqual(pointedTo(failures, records), ['"error: disk full"']);
});

test('paging: fields that stand once, not those of each record', () => {
  const value = { rows: list(9, (count) => ({ count })), meta: { nextPageToken: 'abc', total: 90 } };
  assert.deepEqual(pointedTo(paging, value), ['"abc"', '90']);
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

test('kinds: one record for each usual status', () => {
  assert.deepEqual(
    pointedTo(
      kinds,
      list(90, (at) => ({ state: at < 50 ? 'open' : 'merged' })),
    ),
    ['"open"', '"merged"'],
  );
});

test('a table that fills up is named', () => {
  const varied = list(120, (outer) => ({
    [`k${outer}`]: Object.fromEntries(list(120, (at) => [`k${outer}-${at}`, at])),
  }));
  const { text, tablesFilled } = shorten(JSON.stringify(varied), 2000);
  assert.equal(tablesFilled.length, 1);
  assert.ok(text.includes(tablesFilled[0]));
});
