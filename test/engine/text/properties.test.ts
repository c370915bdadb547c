import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { toBytes } from '../../../lib/base/bytes.ts';
import { compressStream } from '../../../lib/operations/compress.ts';
import { reportOf } from '../../../lib/operations/outcome.ts';
import { memoryStore } from '../../../lib/store/memory.ts';
import { keptLinesOf, requestFor, shorten, textOf, times, word } from '../../support/shorten.ts';

const FORMS = [
  (n) => `step ${n}: copied`,
  (n) => `test_${word(n)} PASSED`,
  (n) => `FAIL ${word(n)}`,
  (n) => `  Error: ${word(n)} broke 💥`,
  (n) => `    at run (src/${word(n)}.js:${n}:1)`,
  (n) => `____ ${word(n)} ____`,
  (n) => `E   assert ${n} == 0`,
  (n) => `  ${n}) ${word(n)}`,
  (n) => `src/${word(n)}.c:${n}:1: warning: unused`,
  (n) => `${n} passed, 1 failed`,
  (n) => `${'😀'.repeat(n * 9)} error: ${'é語'.repeat(n * 20)}`,
  (n) => `./${word(n % 5)}/${word(n)}.ts`,
  (n) => `${n},${word(n)},${word(n % 2)}`,
  (n) => `src/shop/${word(n >> 4)}.ts${n % 3 ? `-${n}-` : `:${n}:`}${n % 7 ? word(n) : ''}`,
  (n) => `worker-${n % 2}  | ${['[prefix]', '[line 3]', '', 'up'][n % 4]}`,
  (n) => `## ${word(n)}`,
  (n) => `${['- name', '  kind', '  spec', '    state'][n % 4]}: ${word(n)}`,
  (n) => `[prefix ${word(n)}]`,
  (n) => `[lines ${n}-${n + 9}]`,
  () => '[trc: kept 1 of 1 lines]',
  () => 'Traceback (most recent call last):',
  () => 'Caused by: a.BException: c',
  () => '##[error]Process completed with exit code 1.',
  () => '',
];
const run = fc
  .tuple(fc.constantFrom(...FORMS), fc.nat(60), fc.constantFrom(1, 1, 1, 2, 40))
  .map(([form, n, count]) => times(count, (at) => form(n + at)));
const anyLine = fc.string({ unit: 'grapheme', maxLength: 40 }).map((line) => [line.replaceAll('^[', '')]);
const lines = fc
  .array(fc.oneof({ weight: 9, arbitrary: run }, { weight: 1, arbitrary: anyLine }), {
    minLength: 5,
    maxLength: 60,
    size: 'max',
  })
  .map((runs) => ['start', ...runs.flat()]);
const options = fc.record(
  {
    budgetChars: fc.oneof(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 5000 })),
    exitCode: fc.nat(1),
    maxLineChars: fc.integer({ min: 1, max: 400 }),
    errorLines: fc.nat(5),
    family: fc.constantFrom('log', 'listing'),
    query: fc.constantFrom('error 😀', `why is ${word(7)} not ${word(20)}?`, 'copied'),
  },
  { requiredKeys: ['budgetChars'] },
);
const check = (property, numRuns) => fc.assert(property, { seed: 20, numRuns });

test("within budget, well-formed, and every line a marker or the input's own in order", () => {
  check(
    fc.property(lines, options, (input, chosen) => {
      const { text, status, kept, findings } = shorten(textOf(input), chosen);
      assert.deepEqual(
        findings.filter(({ ruleId }) => ruleId === 'internal-error'),
        [],
      );
      assert.ok(text.length <= chosen.budgetChars);
      assert.ok(text.isWellFormed());
      if (status === 'unchanged' || kept.length === 0) return;
      assert.deepEqual(
        kept.flatMap(({ from, to }) => times(to - from + 1, (at) => from + at)),
        keptLinesOf(text, input),
      );
    }),
    400,
  );
});

test('shortening twice equals shortening once, with a budget and without', () => {
  check(
    fc.property(lines, fc.oneof(options, fc.constant({})), (input, chosen) => {
      const once = shorten(textOf(input, input), chosen).text;
      assert.equal(shorten(once, chosen).text, once);
    }),
    120,
  );
});

test('neither the chunks that it comes in, nor CRLF, a byte order mark or colours change what is kept', async () => {
  await check(
    fc.asyncProperty(lines, fc.integer({ min: 1, max: 9000 }), async (input, size) => {
      const chosen = { budgetChars: 700 };
      fc.pre(textOf(input).length > 700);
      const bytes = toBytes(`\ufeff${input.map((line) => `\x1b[31m${line}\x1b[0m\r\n`).join('')}`);
      const chunks = times(Math.ceil(bytes.length / size), (at) => bytes.subarray(at * size, (at + 1) * size));
      const dressed = reportOf(await compressStream(chunks, requestFor(chosen), undefined));
      assert.equal(dressed.text, shorten(textOf(input), chosen).text);
    }),
    60,
  );
});

test('the ref restores the very bytes, whatever they are', async () => {
  const store = memoryStore();
  await check(
    fc.asyncProperty(lines, fc.uint8Array({ maxLength: 300, size: 'max' }), async (input, junk) => {
      const bytes = Buffer.concat([toBytes(textOf(input)), junk]);
      fc.pre(bytes.toString().length > 200);
      const { ref, output } = await compressStream([bytes], requestFor({ budgetChars: 200 }), store);
      assert.ok(output.includes(ref.slice(0, 23)));
      const restored = [];
      for await (const chunk of (await store.read(ref)).chunks()) restored.push(chunk);
      assert.deepEqual(Buffer.concat(restored), bytes);
    }),
    60,
  );
});

const TAGS = [
  '<item>',
  '</item>',
  '<name>é😀</name>',
  '<p>some words. ',
  '<h2>Title</h2>',
  '<script>a<b',
  '</script>',
  '\n',
  '\r\n',
];
const markup = fc
  .tuple(
    fc.constantFrom('<?xml version="1.0"?>', '<!DOCTYPE html>'),
    fc.array(fc.tuple(fc.constantFrom(...TAGS, '😀', '<![CDATA[', ']]>'), fc.constantFrom(1, 1, 1, 3, 350)), {
      minLength: 20,
      maxLength: 80,
    }),
  )
  .map(([start, runs]) => start + runs.map(([tag, count]) => tag.repeat(count)).join(''));

test('markup that is cut inside its lines accounts for every character, whatever chunks it comes in', async () => {
  await check(
    fc.asyncProperty(
      markup,
      options,
      fc.integer({ min: 1, max: 2000 }),
      async (input, { family, maxLineChars, ...chosen }, size) => {
        const { text, status, kept } = shorten(input, chosen);
        assert.ok(text.length <= chosen.budgetChars && text.isWellFormed());
        if (status === 'unchanged' || kept.length === 0) return;
        keptLinesOf(text, input.replace(/\r?\n$/, '').split(/\r?\n/));
        const bytes = toBytes(input);
        const chunks = times(Math.ceil(bytes.length / size), (at) => bytes.subarray(at * size, (at + 1) * size));
        assert.equal(reportOf(await compressStream(chunks, requestFor(chosen), undefined)).text, text);
      },
    ),
    100,
  );
});
