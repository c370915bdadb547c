import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { restoreCallOf, restoreStream } from '../../lib/operations/restore.ts';
import { SHELL, storeOf, TOOL } from './one-original.ts';

const piece = fc.constantFrom('a', 'word ', '\n', '\r\n', 'é', '語', '🙂', '\ufeff', 'x'.repeat(70));
const texts = fc.array(piece, { maxLength: 120, size: 'max' }).map((pieces) => pieces.join(''));
const chunkSizes = fc.integer({ min: 1, max: 300 });
const seeded = { seed: 11, numRuns: 60 };

test('lines count from 1 and include the last, with their own line ends', async () => {
  const { text } = storeOf('one\r\ntwo\n\nfour');
  const wanted = {
    '1:1': 'one\r\n',
    '2:3': 'two\n\n',
    '3:': '\nfour',
    ':2': 'one\r\ntwo\n',
    '4:99': 'four',
    '2-3': 'two\n\n',
    2: 'two\n',
  };
  for (const [lines, part] of Object.entries(wanted)) assert.equal(await text({ lines }), part, lines);
  assert.equal(await text({ lines: '3:3', context: 1 }), 'two\n\nfour');
});

test('bytes count from 0 and exclude the end', async () => {
  const { text } = storeOf('0123456789', 3);
  const wanted = { '2:7': '23456', ':1': '0', '8:': '89', '8:99': '89', '4:4': '' };
  for (const [bytes, part] of Object.entries(wanted)) assert.equal(await text({ bytes }), part, bytes);
});

test('a range past the end says how much there is', async () => {
  assert.match(await storeOf('a\nb\n').text({ lines: '3:4' }), /the original has 2 lines/);
  assert.match(await storeOf('a\nb').text({ lines: '9:' }), /the original has 2 lines/);
  assert.match(await storeOf('a\nb').text({ bytes: '3:' }), /the original has 3 bytes/);
});

test('a bad selection is refused by name', async () => {
  const bad = [
    [{ lines: '0:3' }, /^--lines must be/],
    [{ lines: '5:2' }, /^--lines must be/],
    [{ bytes: '-1:' }, /^--bytes must be/],
    [{ lines: '1:2', find: 'a' }, /^--find cannot be used with --lines/],
    [{ find: '' }, /^--find must be/],
    [{ find: 'a\nb' }, /^--find must be one line/],
    [{ grep: '(?=a)' }, /^--grep must be an RE2 pattern/],
    [{ pointer: 'a' }, /^--pointer must be/],
    [{ from: 3 }, /^--from needs --find/],
    [{ find: 'a', context: 10_001 }, /^--context must be at most 10000/],
    [{ maxChars: 0 }, /^maxChars must be/],
  ];
  for (const [selection, message] of bad) {
    await assert.rejects(storeOf('a').restore(selection), { code: 'BAD_OPTION', message });
  }
});

test('a tool call may leave unused arguments empty', async () => {
  const { text } = await storeOf('a\nb\n').restore({ lines: '2:2', find: '', pointer: '' }, TOOL);
  assert.equal(text, 'b\n');
});

test('any range of lines is that slice of the original, in any chunks', async () => {
  const ends = fc.integer({ min: 1, max: 20 });
  const property = fc.asyncProperty(texts, chunkSizes, ends, ends, async (text, chunk, first, count) => {
    const { content } = await storeOf(text, chunk).restore({ lines: `${first}:${first + count - 1}` });
    const lines = text.split(/(?<=\n)/);
    assert.equal(content, lines.slice(first - 1, first - 1 + count).join(''));
  });
  await fc.assert(property, seeded);
});

test('pages stay within the limit, advance, and join to the selection', async () => {
  const selections = fc.constantFrom({}, { lines: '2:9' }, { bytes: '0:' });
  const limits = fc.integer({ min: 2, max: 400 });
  const property = fc.asyncProperty(texts, chunkSizes, selections, limits, async (text, chunk, selection, maxChars) => {
    const { restore, pages } = storeOf(text, chunk);
    const { content } = await restore(selection);
    const reports = await pages({ ...selection, maxChars });
    assert.equal(reports.map((report) => report.content).join(''), content);
    assert.equal(reports.length === 1, content.length <= maxChars);
    for (const report of reports) assert.ok(report.text.length <= maxChars && report.text.isWellFormed());
  });
  await fc.assert(property, seeded);
});

test('a cut reply says how to go on in the words of its route', async () => {
  const { restore, ref } = storeOf('a line of text\n'.repeat(100));
  const short = ref.slice(0, 23);
  const shell = await restore({ lines: '1:90', maxChars: 300 });
  assert.ok(shell.text.endsWith(`Next: trc restore ${short} --lines 14:90 --max-chars 300]\n`), shell.text);
  const tool = await restore({ maxChars: 300 }, TOOL);
  assert.ok(tool.text.endsWith(`Next: mcp__trc__restore ref=${short} lines=13: maxChars=300]\n`), tool.text);
  assert.equal((await restore({ maxChars: 50 })).text, 'a line of text\n[trc: next --lines 2:]\n');
});

test('one huge line is paged by bytes, up to where the lines asked for end', async () => {
  const line = `${'é🙂x'.repeat(20_000)}\n`;
  const reports = await storeOf(`first\n${line}last\n`).pages({ lines: '2:2', maxChars: 8000 });
  assert.match(reports[0].text, /\n\[trc: cut inside a line\. Next: .* --bytes \d+:140007 /);
  assert.equal(reports.map((report) => report.content).join(''), line);
});

test('pages of invalid UTF-8 hold its exact bytes', async () => {
  const original = Buffer.from('a\xff\xe2\x82b\xf0\x9f\x99\x82\x80\xed\xa0\x80'.repeat(30), 'latin1');
  const { store, ref } = storeOf(original, 7);
  const parts = [];
  for (let step = {}; step; ) {
    const selection = { ...step, maxChars: 45 };
    ({ step } = await restoreStream(
      store,
      ref,
      selection,
      restoreCallOf(SHELL, ref),
      (bytes) => parts.push(bytes) > 0,
    ));
  }
  assert.deepEqual(Buffer.concat(parts), original);
});

test('the characters restored are recorded, and the original is closed even after a failure', async () => {
  const { restore, seen, ref } = storeOf('é🙂\nrest', 1);
  await restore({ lines: '1:1' });
  await assert.rejects(restore({ pointer: '/a' }));
  assert.deepEqual(seen, { usages: [{ kind: 'restored', ref, chars: 4 }], closed: 2 });
});
