import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, shorten } from '../../support/shorten.ts';
import { list, reduce } from './support.ts';

const replyOf = (count) => ({
  data: list(count, (id) => ({ id, status: id === 277 ? 'payment_failed' : 'paid' })),
  has_more: true,
});
const [compact, indented] = [JSON.stringify(replyOf(400)), JSON.stringify(replyOf(400), null, 2)];

for (const [title, input, fact] of [
  ['HTTP headers', `HTTP/1.1 207 Multi-Status\r\nvary: accept\r\n\r\n${compact}`, 'HTTP/1.1 207 Multi-Status'],
  ['a warning before it', `npm warn using --force\n${indented}\n`, 'npm warn using --force'],
  ['a line after it', `${indented}\ncurl: (18) transfer closed\n`, 'curl: (18) transfer closed'],
  ['a warning, and an end past the sample', `slow query\n${JSON.stringify(replyOf(40_000))}\n`, 'slow query'],
]) {
  test(`a document with ${title} keeps that text, its failure and its paging`, () => {
    const { text, family } = shorten(input, { budgetChars: 1200 });
    assert.equal(family, 'json');
    for (const line of text.trimEnd().split('\n')) JSON.parse(line);
    assertHolds(text, fact, '{"id":277,"status":"payment_failed"}', '"has_more":true');
  });
}

test('the lines of a record that is cut are not counted as kept', () => {
  assert.match(shorten(`note\n${indented}\n`, { budgetChars: 1200 }).text, /kept 2 of 1606 lines/);
});

test('a log that merely holds a document is a log', () => {
  const steps = (count) => 'a step of the build\n'.repeat(count);
  for (const text of [`${steps(30)}${compact}\n`, `${steps(2)}${compact}\n${steps(30)}`, `${steps(9)}{"a":1}\n`]) {
    assert.equal(reduce(text).handedOver, text);
  }
});

test('a pattern does not drop a whole document because text stands beside it', () => {
  assertHolds(shorten(`note\n${indented}\n`, { budgetChars: 1200, drop: ['"paid"'] }).text, '"has_more": true');
});

test('brackets that only look deep leave a log a log', () => {
  for (const start of ['[[[['.repeat(300), `note\n${'{"a":'.repeat(600)}`]) {
    const text = `${start}\n${'a step of the build\n'.repeat(30)}`;
    assert.equal(reduce(text).handedOver, text);
  }
});
