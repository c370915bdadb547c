import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { storeOf, TOOL } from './one-original.ts';

const offsetsIn = (text) => [...text.matchAll(/:\[byte (\d+)\]/g)].map((match) => Number(match[1]));

test('matches carry line numbers, and the text is never a pattern', async () => {
  const { text } = storeOf('a.c\r\nabc\nlast a.c');
  assert.equal(await text({ find: 'a.c' }), '1:a.c\n3:last a.c\n');
  assert.equal(await text({ grep: '^a.c$' }), '1:a.c\n2:abc\n');
  assert.equal(await text({ grep: '(?i)LAST' }), '3:last a.c\n');
  assert.equal(await text({ find: 'ABC' }), '[trc: no match]\n');
});

test('context lines are shown once, and groups stand apart', async () => {
  const { text } = storeOf('a\nb\nX\nc\nX\nd\ne\nf\nX\ng\nh\nX\n');
  assert.equal(await text({ find: 'X', context: 1 }), '2-b\n3:X\n4-c\n5:X\n6-d\n--\n8-f\n9:X\n10-g\n11-h\n12:X\n');
});

test('a line is found as it was shown, and by what a redraw hid', async () => {
  const { text } = storeOf('\x1b[31merror\x1b[0m TS2322: bad\nstep 1\rstep 2\n');
  assert.equal(await text({ find: 'error TS2322' }), '1:error TS2322: bad\n');
  assert.equal(await text({ find: 'step 1' }), '2:step 1\rstep 2\n');
});

test('a match in a huge line is a window with its exact byte offset', async () => {
  const filler = Buffer.from('\xc3\xa9\xff\xe2\x82 \x1b[1m'.repeat(60_000), 'latin1');
  const original = Buffer.concat([Buffer.from('top\n'), filler, Buffer.from('NEE\x1b[0mDLE'), filler]);
  for (const selection of [{ find: 'NEEDLE' }, { grep: 'NE+DLE' }]) {
    const text = await storeOf(original).text(selection);
    assert.match(text, /^2:\[byte 600004\] ….{100,300}NEEDLE.{100,300}…\n$/);
  }
});

test('a match is found once wherever it lies in a huge line', async () => {
  for (const at of [0, 229_373, 245_757, 245_760, 262_141, 262_144, 475_133, 599_994]) {
    const original = `${'x'.repeat(at)}NEEDLE${'x'.repeat(599_994 - at)}`;
    assert.deepEqual(offsetsIn(await storeOf(original, 50_001).text({ find: 'NEEDLE' })), [at]);
  }
});

test('anchors match only at the ends of a huge line', async () => {
  const { text } = storeOf(`b${'a'.repeat(300_000)}!`);
  assert.equal(await text({ grep: '^a|a$' }), '[trc: no match]\n');
  assert.deepEqual(offsetsIn(await text({ grep: '^b|!$' })), [0, 300_001]);
});

test('a pattern that would backtrack for ever ends', async () => {
  assert.equal(await storeOf(`${'a'.repeat(50_000)}!`).text({ grep: '(a+)+$' }), '[trc: no match]\n');
});

test('every match of a long line is whole in some window', async () => {
  const ids = Array.from({ length: 300 }, (_, index) => `id-${1000 + index}`);
  const text = await storeOf(ids.map((id, index) => id + ' '.repeat(index)).join('')).text({ grep: 'id-\\d+' });
  for (const id of ids) assert.ok(text.includes(id), id);
});

test('a huge line is cut as a neighbour, and keeps its neighbours as a match', async () => {
  const { text } = storeOf(`before\n${'x'.repeat(400_000)}HIT\nafter\n`);
  assert.match(await text({ find: 'after', context: 1 }), /^2-\[byte 7\] x{500}…\n3:after\n$/);
  assert.match(await text({ find: 'HIT', context: 1 }), /^1-before\n2:\[byte 400007\] …x+HIT\n3-after\n$/);
});

test('a cut list of matches names the argument to go on with', async () => {
  const { restore } = storeOf('a match here\n'.repeat(100));
  const { text, next } = await restore({ find: 'match', maxChars: 200 }, TOOL);
  assert.ok(text.endsWith('9:a match here\n[trc: more matches. Next: the same call with from=117]\n'), text);
  assert.deepEqual(next, { find: 'match', maxChars: 200, from: 117 });
});

test('pages of matches stay within any limit and reach every matching line', async () => {
  const lines = fc.array(fc.constantFrom('hit', 'miss', '', `${'🙂'.repeat(90)} hit`), { maxLength: 40, size: 'max' });
  const property = fc.asyncProperty(
    lines,
    fc.nat(2),
    fc.integer({ min: 1, max: 500 }),
    async (all, context, maxChars) => {
      const reports = await storeOf(all.join('\n'), 64).pages({ find: 'hit', context, maxChars });
      for (const { text } of reports) assert.ok(text.length <= maxChars && text.isWellFormed());
      if (maxChars < 70) return;
      const shown = reports.flatMap(({ content }) =>
        [...content.matchAll(/^(\d+):.*hit/gm)].map((row) => Number(row[1])),
      );
      const wanted = all.flatMap((line, index) => (line.includes('hit') ? [index + 1] : []));
      assert.deepEqual(shown, wanted);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 200 });
});
