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
  ['a status code glued to its end', `${compact}502`, '"502"'],
  ['a label on its line', `Response body: ${compact}\n`, 'Response body:'],
  ['a line of progress in brackets', `[1/2] fetching\n${compact}\n`, '[1/2] fetching'],
  ['a warning, and an end past the sample', `slow query\n${JSON.stringify(replyOf(40_000))}\n`, 'slow query'],
]) {
  test(`a document with ${title} keeps that text, its failure and its paging`, () => {
    const { text, family } = shorten(input, { budgetChars: 1200 });
    assert.equal(family, 'json');
    JSON.parse(text);
    assertHolds(text, fact, '{"id":277,"status":"payment_failed"}', '"has_more":true');
  });
}

const FAILED = '{"id":277,"status":"payment_failed"}';

test('values that are glued together become the items of an array, which pointers can follow', () => {
  const pages = [0, 100, 200, 300].map((from) => replyOf(400).data.slice(from, from + 100));
  for (const parts of [pages, pages.map((data) => ({ data })), pages.flat()]) {
    const { text } = shorten(parts.map((part) => JSON.stringify(part)).join(''), { budgetChars: 1200 });
    assert.ok(Array.isArray(JSON.parse(text)));
    assertHolds(text, FAILED, 'JSON in parts');
  }
});

test('JSON that is cut off at any place keeps its failure, and says that it breaks off', () => {
  for (const source of [compact, indented]) {
    for (let cut = 900; cut < 960; cut += 1) {
      const { text } = shorten(source.slice(0, -cut), { budgetChars: 1200 });
      JSON.parse(text);
      assertHolds(text, FAILED, 'breaks off');
    }
  }
});

test('a number that may have lost digits is not shown as a value', () => {
  const { text } = shorten(`${compact.slice(0, -1)},"total":12`, { budgetChars: 1200 });
  assert.deepEqual(Object.keys(JSON.parse(text)[0]), ['data', 'has_more']);
});

test('NaN is copied, and stands out among numbers', () => {
  const steps = list(900, (step) => `{"step":${step},"loss":${step === 611 ? 'NaN' : 1 / (step + 1)}}`);
  assertHolds(shorten(`[${steps}]`, { budgetChars: 700 }).text, '{"step":611,"loss":NaN}');
});

test('the kept lines are those of the input', () => {
  const input = `note\n\n${indented}\n`;
  const line = input.split('\n').findIndex((text) => text.includes('failed')) + 1;
  const { kept } = shorten(input, { budgetChars: 1200 });
  assert.equal(kept.find(({ from, to }) => from <= line && line <= to).reason, 'failure');
});

test('a log that merely holds a document is a log', () => {
  const steps = (count) => 'a step of the build\n'.repeat(count);
  for (const text of [`${steps(30)}${compact}\n`, `${steps(2)}${compact}\n${steps(30)}`, `${steps(9)}{"a":1}\n`]) {
    assert.notEqual(reduce(text).family, 'json');
  }
});

test('a pattern does not drop a whole document because text stands beside it', () => {
  assertHolds(shorten(`note\n${indented}\n`, { budgetChars: 1200, drop: ['"paid"'] }).text, '"has_more":true');
});

test('brackets that only look deep leave a log a log', () => {
  for (const start of ['[[[['.repeat(300), `note\n${'{"a":'.repeat(600)}`]) {
    const text = `${start}\n${'a step of the build\n'.repeat(30)}`;
    assert.notEqual(reduce(text).family, 'json');
  }
});
