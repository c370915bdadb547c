import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shorten, times } from '../support/shorten.ts';
import { storeOf, TOOL } from './one-original.ts';

const LINES = times(60, (at) => `line ${at + 1} é\n`).join('');
const issue = (id) => ({
  id,
  title: `é ${id}`,
  user: { login: `u${id}`, url: 'x' },
  labels: [{ name: 'bug', hue: 1 }],
});
const ISSUES = times(30, issue);
const REPLY = JSON.stringify({ id: 'page-1', data: { total: 30, nodes: ISSUES } }, null, 2);
const JSON_LINES = ISSUES.map((record) => `${JSON.stringify(record)}\r\n`).join('');
const rowsOf = async (original, selection) => (await storeOf(original, 7).text(selection)).trimEnd().split('\n');

test('several ranges come in order, joined where they touch, with a marker between them', async () => {
  assert.deepEqual(await rowsOf(LINES, { lines: '59:, 3:4,5,4-5,900:901' }), [
    ...['line 3 é', 'line 4 é', 'line 5 é', '[lines 6-58]', 'line 59 é', 'line 60 é'],
  ]);
  assert.match(await storeOf(LINES).text({ lines: '70:71,80' }), /nothing there: the original has 60 lines/);
  await assert.rejects(storeOf(LINES).text({ lines: '3:9,' }), { code: 'BAD_OPTION', option: 'lines' });
});

test('a star gives every member with its pointer, as it is written', async () => {
  const logins = await rowsOf(REPLY, { pointer: '/data/nodes/*/user/login' });
  assert.deepEqual([logins.length, logins[29]], [30, '/data/nodes/29/user/login: "u29"']);
  assert.equal((await rowsOf(JSON_LINES, { pointer: '/*/labels/*' }))[2], '/2/labels/0: {"name":"bug","hue":1}');
  const odd = '\ufeff{"a/b": 12345678901234567890, "x\\ny": [1.10, "a b"]}';
  assert.deepEqual(await rowsOf(odd, { pointer: '/*' }), ['/a~1b: 12345678901234567890', '"/x\\ny": [1.10,"a b"]']);
  await assert.rejects(rowsOf(REPLY, { pointer: '/data/nodes/*/none' }), { code: 'BAD_OPTION', option: 'pointer' });
});

test('records are read past a line of other text, which is counted', async () => {
  assert.deepEqual(await rowsOf('{"id":1}\n{"id":2}\nKilled\n{"id":3}\n', { fields: ['id'] }), [
    ...['/0: {"id":1}', '/1: {"id":2}', '/2: {"id":3}', '[trc: 1 line of the original is not JSON]'],
  ]);
});

test('a key that is named * is only that key', async () => {
  const original = '{"paths": {"*": {"a": 1, "b": 2}, "other": {"a": 3}}}';
  assert.deepEqual(await rowsOf(original, { pointer: '/paths/*' }), ['{"a": 1, "b": 2}']);
  assert.deepEqual(await rowsOf(original, { pointer: '/paths/*/*' }), ['/paths/*/a: 1', '/paths/*/b: 2']);
});

test('fields are taken from each record of the main list, or from those at the pointer', async () => {
  const fields = ['id', 'user.login', 'labels.name'];
  const third = '{"id":2,"user":{"login":"u2"},"labels":[{"name":"bug"}]}';
  for (const [original, pointer, label] of [
    [REPLY, undefined, '/data/nodes/2'],
    [REPLY, '/data/nodes', '/data/nodes/2'],
    [REPLY, '/data/nodes/*', '/data/nodes/2'],
    [JSON.stringify(ISSUES), undefined, '/2'],
    [JSON_LINES, undefined, '/2'],
    [JSON.stringify(Object.fromEntries(ISSUES.map(({ id }) => [`k${id}`, issue(id)]))), undefined, '/k2'],
  ]) {
    const rows = await rowsOf(original, { pointer, fields });
    assert.deepEqual([rows.length, rows[2]], [30, `${label}: ${third}`]);
  }
  assert.deepEqual(await rowsOf(REPLY, { pointer: '/data/nodes/2', fields }), [`/data/nodes/2: ${third}`]);
  assert.deepEqual(await rowsOf('[{"a.b": 1, "c": 2}, {"c": 3}]', { fields: ['a.b'] }), ['/0: {"a.b":1}', '/1: {}']);
});

test('fields that no record has, or of what is not JSON, are refused by name', async () => {
  for (const [original, selection] of [
    [REPLY, { fields: ['nobody'] }],
    [LINES, { fields: ['id'] }],
    [LINES, { fields: ['id'], query: 'line' }],
    [REPLY, { fields: ['id'], find: 'id' }],
  ]) {
    await assert.rejects(storeOf(original).text(selection), { code: 'BAD_OPTION', option: 'fields' });
  }
});

test('pages of several parts stay within the limit, and join to the whole', async () => {
  for (const [original, selection] of [
    [LINES, { lines: '3:20,40:52' }],
    [REPLY, { pointer: '/data/nodes/*' }],
    [REPLY, { fields: ['title'] }],
  ]) {
    const { text, pages } = storeOf(original);
    for (const maxChars of [40, 160]) {
      const reports = await pages({ ...selection, maxChars });
      assert.ok(reports.length > 1 && reports.every((report) => report.text.length <= maxChars));
      assert.equal(reports.map(({ content }) => content).join(''), await text(selection));
    }
  }
});

test('the blanks that a model fills in select nothing', async () => {
  const { text } = await storeOf(LINES).restore({ query: '', fields: [], lines: '2' }, TOOL);
  assert.equal(text, 'line 2 é\n');
});

test('fields are found in the list of each page, and in a list five keys deep', async () => {
  const pages = JSON.stringify([1, 2].map((page) => ({ page, items: ISSUES.slice(2 * page, 2 * page + 2) })));
  assert.deepEqual(await rowsOf(pages, { fields: ['id'] }), [
    ...['/0/items/0: {"id":2}', '/0/items/1: {"id":3}', '/1/items/0: {"id":4}', '/1/items/1: {"id":5}'],
  ]);
  const deep = JSON.stringify({ data: { viewer: { repository: { issues: { nodes: ISSUES } } } } });
  assert.equal((await rowsOf(deep, { fields: ['id'] }))[29], '/data/viewer/repository/issues/nodes/29: {"id":29}');
});

test('the pointer that a query prints is one that can be restored, also among JSON Lines with a NaN', async () => {
  const original = `{"id":"first","loss":NaN}\nwarming up\n${JSON_LINES}`;
  const [pointer, record] = (await rowsOf(original, { query: 'u17' }))[0].split(/: (.*)/);
  assert.deepEqual(JSON.parse(record), ISSUES[17]);
  assert.deepEqual(await rowsOf(original, { pointer }), [record]);
});

test('a last comma and a tab in a string do not change what a pointer names', async () => {
  const original = '{"items":[{"a":"x\ty"},{"a":2},],"next":"c_2",}';
  assert.deepEqual(await rowsOf(original, { pointer: '/items/1' }), ['{"a":2}']);
  assert.deepEqual(await rowsOf(original, { pointer: '/next' }), ['"c_2"']);
  assert.equal(JSON.parse(shorten(original, { fields: ['a'] }).text).items[0].a, 'x\ty');
});
