import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { assertCopied, forgiven, frameOf, REF, reduce, scansWhole, shorten } from './support.ts';

const RUNS = { seed: 8, numRuns: 150 };
const PARTS = [
  'a',
  ' ',
  'é',
  '😀',
  '\\n',
  '\\\\',
  '\\"',
  '\\u00e9',
  '\\ud83d\\ude00',
  '\\ud800',
  'ERROR: ',
  'failed',
  '[',
  '}',
];
const string = fc
  .tuple(fc.array(fc.constantFrom(...PARTS), { maxLength: 9 }), fc.constantFrom(1, 1, 1, 40))
  .map(([parts, times]) => `"${parts.join('').repeat(times)}"`);
const bare = fc.constantFrom('0', '-0', '1.10', '1E+400', '503', '18392746515224323201', 'true', 'false', 'null');
const key = fc.oneof(fc.constantFrom('"id"', '"status"', '"error"', '"msg"', '"total"', '"__proto__"', '""'), string);
const space = fc.constantFrom('', ' ', '\t');
const { container } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, bare, string, tie('container')),
  container: fc.oneof(
    fc
      .tuple(fc.array(tie('value'), { maxLength: 6 }), fc.constantFrom(1, 1, 8))
      .map(([items, times]) => `[${Array(times).fill(items).flat().join(',')}]`),
    fc
      .array(fc.tuple(key, space, tie('value')), { maxLength: 6 })
      .map((members) => `{${members.map(([name, gap, value]) => `${name}:${gap}${value}`).join(',')}}`),
  ),
}));
const document = fc.oneof(container, container, string, bare);
const records = fc
  .array(
    container.map((value) => `{"v":${value}}`),
    { minLength: 2, maxLength: 8 },
  )
  .map((lines) => `${lines.join('\n')}\n`);
const budgets = fc.array(fc.oneof(fc.integer({ min: 1, max: 200 }), fc.integer({ min: 200, max: 5000 })), {
  minLength: 5,
  maxLength: 5,
});

function check(source, budgets, valuesOf) {
  const reduction = reduce(source);
  for (const budget of budgets) {
    const { text, kept } = reduction.fit(frameOf(budget));
    assert.ok(text.length <= budget && text.isWellFormed(), text);
    for (const value of valuesOf(text)) JSON.parse(value);
    if (kept.length > 0) assertCopied(text, source);
    if (text.includes('[trc') && budget >= 40) assert.equal(text.split(REF).length, 2, text);
  }
}

test('a document stays JSON within every budget, made of its own scalars, with the ref once', () => {
  fc.assert(
    fc.property(document, budgets, (source, some) => check(source, some, (text) => [text])),
    RUNS,
  );
});

test('JSON Lines stay one record a line within every budget', () => {
  fc.assert(
    fc.property(records, budgets, (source, some) => check(source, some, (text) => text.trimEnd().split('\n'))),
    { ...RUNS, numRuns: 25 },
  );
});

test('documents that are glued, labelled or cut off give JSON within every budget, or are read as lines', () => {
  const glued = fc.array(fc.oneof(container, container, fc.constantFrom('200', 'body: ')), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.property(glued, fc.nat(40), budgets, (parts, cut, some) => {
    const source = parts
      .join('')
      .slice(0, -cut || undefined)
      .toWellFormed();
    const reduction = reduce(source);
    if (reduction.family !== 'json') return;
    for (const budget of some) {
      const { text } = reduction.fit(frameOf(budget));
      assert.ok(text.length <= budget, text);
      JSON.parse(text);
    }
  });
  fc.assert(property, { ...RUNS, numRuns: 80 });
});

test('every budget from 1 gives JSON', () => {
  const source = JSON.stringify({ log: '😀\n'.repeat(200), items: Array.from({ length: 90 }, (_, id) => ({ id })) });
  check(
    source,
    Array.from({ length: 400 }, (_, at) => at + 1),
    (text) => [text],
  );
});

test('chunking changes nothing', () => {
  const property = fc.property(fc.oneof(document, records), fc.integer({ min: 1, max: 99 }), (source, chunk) =>
    assert.deepEqual(shorten(source, 700, { chunk }), shorten(source, 700)),
  );
  fc.assert(property, { ...RUNS, numRuns: 25 });
});

test('the scanner accepts what JSON.parse does, and besides only a last comma and a tab in a string', () => {
  const parses = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  const tokens = fc.constantFrom(...'[]{}:," \n\\-.e01'.split(''), '"a"', '"a":', 'null', '\\u12', '\t');
  const property = fc.property(fc.array(tokens, { maxLength: 7 }), (parts) => {
    for (const text of [parts.join(''), `[${parts.join('')}]`, `{${parts.join('')}}`]) {
      assert.equal(scansWhole(text), parses(forgiven(text)), text);
    }
  });
  fc.assert(property, { ...RUNS, numRuns: 5000 });
});
