import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { storeOf } from './one-original.ts';

test('a value comes back as it was written', async () => {
  const source = '\ufeff{"id": 12345678901234567890, "a/b": {"m~n": [1.10, "\\u00e9\\"]"]},\r\n "\\u006b": { }, "": 0}';
  const { text } = storeOf(source, 3);
  const wanted = {
    '/id': '12345678901234567890',
    '/a~1b/m~0n/0': '1.10',
    '/a~1b/m~0n/1': '"\\u00e9\\"]"',
    '/k': '{ }',
    '/': '0',
    '': source.slice(1),
  };
  for (const [pointer, value] of Object.entries(wanted)) assert.equal(await text({ pointer }), value, pointer);
});

test('of a repeated key the last wins', async () => {
  assert.equal(await storeOf('{"a":{"b":1},"a":{"b":2}}').text({ pointer: '/a/b' }), '2');
});

test('in JSON Lines the record index comes first', async () => {
  const { text } = storeOf('{"n":1}\n\n{"n":[2]}\r\n7');
  assert.equal(await text({ pointer: '/1/n' }), '[2]');
  assert.equal(await text({ pointer: '/2' }), '7');
  await assert.rejects(text({ pointer: '/n' }), /JSON Lines, so start with the index/);
});

test('a miss says whether the value or the JSON is missing', async () => {
  for (const pointer of ['/a/2', '/a/01', '/a/-', '/a/0/x', '/constructor']) {
    await assert.rejects(storeOf('{"a":[1,2]}').text({ pointer }), /names no value/);
  }
  await assert.rejects(storeOf('{"a":[1,2]}').text({ pointer: '/a/9' }), /the list there has 2 items, from 0$/);
  await assert.rejects(storeOf('{"a/b":1}').text({ pointer: '/a/b' }), /write \/ as ~1/);
  for (const source of ['[INFO] started\n', '', 'tests failed\n']) {
    await assert.rejects(storeOf(source).text({ pointer: '/5' }), /needs JSON/);
  }
});

test('depth is no limit', async () => {
  const source = `{"deep":${'['.repeat(100_000)}${']'.repeat(100_000)},"after":true}`;
  assert.equal(await storeOf(source).text({ pointer: '/after' }), 'true');
});

test('a long value is paged to its end and no further', async () => {
  const value = JSON.stringify('v'.repeat(900));
  const reports = await storeOf(`{"a":${value},"b":1}`).pages({ pointer: '/a', maxChars: 300 });
  assert.equal(reports.map((report) => report.content).join(''), value);
});

test('every pointer into a random document gives its value', async () => {
  function* valuesOf(value, pointer) {
    yield [pointer, value];
    if (typeof value !== 'object' || value === null) return;
    for (const [key, child] of Object.entries(value)) {
      yield* valuesOf(child, `${pointer}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`);
    }
  }
  const documents = fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 });
  const property = fc.asyncProperty(documents, fc.nat(1), async (document, indent) => {
    const { text } = storeOf(JSON.stringify(document, null, indent), 5);
    for (const [pointer, value] of valuesOf(document, '')) {
      assert.equal(JSON.stringify(JSON.parse(await text({ pointer }))), JSON.stringify(value));
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
});
