import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonLines, list, reduce, shorten } from './support.ts';

const served = (at) => ({ time: 1000 + at, level: 'info', requestId: `r${at}`, msg: 'served' });
const log = (change = () => undefined) => jsonLines(list(2000, (at) => ({ ...served(at), ...change(at) })));
const recordsOf = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test('kept lines and marked gaps add up to the input, in order', () => {
  const source = log((at) => at % 400 === 9 && { level: 'error' });
  const { text, kept } = shorten(source, 2000);
  const [lines, shown] = [source.split('\n'), []];
  let next = 1;
  for (const line of text.trimEnd().split('\n').slice(1)) {
    const gap = /^\{"\[trc\]":"lines? (\d+)(?:-(\d+))?"\}$/.exec(line);
    assert.equal(gap ? Number(gap[1]) : line, gap ? next : lines[next - 1]);
    if (!gap) shown.push(next);
    next = gap ? Number(gap[2] ?? gap[1]) + 1 : next + 1;
  }
  assert.equal(next, 2001);
  assert.deepEqual(
    kept.flatMap(({ from, to }) => list(to - from + 1, (at) => from + at)),
    shown,
  );
});

test('failures that differ in an id stay apart while they fit, and the rest are counted', () => {
  const source = log((at) => at % 100 === 50 && { level: 'error', msg: `order ${at} declined` });
  for (const budget of [4000, 1000]) {
    const { text, failuresLeftOut } = shorten(source, budget);
    assert.equal(recordsOf(text).filter(({ level }) => level === 'error').length, 20 - failuresLeftOut);
    assert.equal(failuresLeftOut > 0, budget === 1000);
  }
});

test('failures that differ only in their time give one example', () => {
  const source = log((at) => at % 4 === 2 && at > 20 && at < 1900 && { level: 'error', requestId: 'none' });
  const { text, failuresLeftOut } = shorten(source, 12_000);
  assert.equal(recordsOf(text).filter(({ level }) => level === 'error').length, 1);
  assert.equal(failuresLeftOut, 0);
  assert.match(text, /469 more failures/);
});

test('the lines that share an id with a failure come with it', () => {
  const source = log((at) => [700, 790, 810].includes(at) && { requestId: 'x1', level: at === 790 ? 'error' : 'info' });
  const times = recordsOf(shorten(source, 900).text)
    .filter(({ requestId }) => requestId === 'x1')
    .map(({ time }) => time);
  assert.deepEqual(times, [1700, 1790, 1810]);
});

test('a record written with spaces is kept as it was', () => {
  const line = '{"level": "error", "tags": ["a", "b"], "msg": "no route"}';
  assert.ok(shorten(`${log()}${line}\n`, 900).text.includes(`\n${line}\n`));
});

test('a little plain text is carried in records, and much makes it a log', () => {
  const records = recordsOf(shorten(`starting\n${log()}panic: nil map\n{"cut":"sho`, 1500).text);
  assert.deepEqual(
    records.flatMap(({ text }) => text ?? []),
    ['starting', 'panic: nil map', '{"cut":"sho'],
  );
  const mixed = log() + '    at frame (a.js:1:1)\n'.repeat(200);
  assert.notEqual(reduce(mixed, { chunk: 5000 }).family, 'json');
});

test('indented values in a row become one record a line', () => {
  const source = list(300, (at) => JSON.stringify({ id: at, ok: at !== 120 }, null, 2)).join('\n');
  const { text, kept } = shorten(source, 900);
  assert.ok(recordsOf(text).some(({ id, ok }) => id === 120 && !ok));
  assert.deepEqual(
    kept.find(({ reason }) => reason === 'failure'),
    { from: 481, to: 484, reason: 'failure' },
  );
});

test('a first record longer than the sample does not hide that the input is JSON Lines', () => {
  const text = shorten(jsonLines([{ blob: 'x'.repeat(1_200_000) }, { error: 'boom' }]), 900).text;
  assert.equal(recordsOf(text).at(-1).error, 'boom');
});

test('--keep, --drop, --head-lines and --tail-lines work on lines', () => {
  const source = log((at) => at === 500 && { level: 'error' });
  const { text } = shorten(source, 2000, { keep: ['"r1234"'], drop: ['error'], headLines: 0, tailLines: 0 });
  assert.deepEqual(
    recordsOf(text).flatMap(({ requestId }) => requestId ?? []),
    ['r0', 'r1234'],
  );
  assert.match(text, /1 line dropped/);
});

test('a late failure survives any number of lines that were once an extreme', () => {
  const source = jsonLines(
    list(30_000, (at) => ({ n: at, pad: 'x'.repeat(200), ...(at === 29_000 && { error: 'boom' }) })),
  );
  const { text, limits } = shorten(source, 2000, { chunk: 1 << 16 });
  assert.ok(text.includes('boom'));
  assert.deepEqual(limits, []);
});

test('a huge record is shortened from inside, however wide a line may be', () => {
  const wide = list(55, () => list(55, () => list(55, () => 1)));
  const { text } = shorten(jsonLines([wide, [1], [2]]), 200_000, { maxLineChars: 1_000_000 });
  assert.deepEqual(recordsOf(text).slice(2), [[1], [2]]);
  assert.match(text, /\[trc: \d+ items/);
});
