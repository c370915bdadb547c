// An input that is too large to hold. The thinner is driven directly, so that these inputs can be small.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startOfInput } from '../../../lib/engine/input/lines.ts';
import { Thinner } from '../../../lib/engine/input/thin.ts';
import { reduce, withDefaults } from '../../../lib/engine/reduce.ts';
import { assertHolds, chatter, keptLinesOf, textOf, times, word } from '../../support/shorten.ts';
import { frameOf, jsonLines } from '../json/support.ts';

function thinned(text, stated = {}, piece = text.length) {
  const options = withDefaults({ largestBudget: 2000, ...stated });
  const thinner = new Thinner(startOfInput(text), options);
  for (let at = 0; at < text.length; at += piece) thinner.push(text.slice(at, at + piece));
  const held = thinner.finish();
  assert.ok(held.lines.length < held.totalLines / 2);
  return reduce(held, text.length, options).fit(frameOf(2000));
}

const FAILURE = ['FAIL rounds a refund', '  Error: expected 1999 but got 2000', '    at refund (src/refund.js:7:3)'];
const LOG = textOf(chatter(15_000), FAILURE, chatter(15_000, 15_000), '1 failed, 40 passed');

test('a thinned log keeps its failure, line numbers and counts, and names the limit', () => {
  const { text, limits } = thinned(LOG, { exitCode: 1 });
  assertHolds(text, FAILURE.join('\n'), '1 failed, 40 passed', 'of 30004 lines', 'too large to read every line');
  assert.deepEqual(limits, ['too large to read every line']);
  assert.ok(keptLinesOf(text, LOG.slice(0, -1).split('\n')).includes(15_001));
  assert.match(text, /\[×30000 similar\] step/);
});

test('the pieces in which it comes change nothing', () => {
  assert.deepEqual(thinned(LOG, {}, 4099), thinned(LOG));
});

test('what a query or --keep asks for survives thinning', () => {
  assertHolds(thinned(LOG, { query: 'step 23456' }).text, 'step 23456:');
  const keep = [(line) => (line.startsWith('step 20002:') ? { start: 0, end: 4 } : undefined)];
  assertHolds(thinned(LOG, { keep }).text, 'step 20002:');
});

test('a thinned table keeps its header and its failed row', () => {
  const row = (at) => `pod-${at}\t${at === 17_000 ? 'Evicted' : 'Running'}\t${at % 50}m`;
  assertHolds(thinned(textOf('NAME\tSTATUS\tAGE', times(25_000, row))).text, 'NAME\tSTATUS\tAGE', row(17_000));
});

test('thinned JSON Lines stay valid, and their markers give true line numbers', () => {
  const record = (id) => ({ id, level: id === 17_000 ? 'error' : 'info', msg: `sent to ${word(id % 5)}` });
  const records = thinned(jsonLines(times(25_000, record)))
    .text.trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const next = records.findIndex(({ id }) => id > 16_900);
  assert.ok(records.some(({ id }) => id === 17_000));
  assert.equal(Number(/\d+$/.exec(records[next - 1]['[trc]'])[0]), records[next].id);
});

test('every record of a rare sort is kept, in words of failure or not', () => {
  const record = (id) => ({ id, ok: id % 3000 !== 2999, state: id % 5000 === 4000 ? 'failed' : 'sent' });
  const { text, failuresLeftOut } = thinned(jsonLines(times(40_000, record)));
  assert.deepEqual([text.match(/"ok":false/g).length, text.match(/"failed"/g).length, failuresLeftOut], [13, 8, 0]);
});

test('common terms that are rare together are found', () => {
  const line = (at) => `order ${at} of ${at === 25_000 ? 'north gold' : at % 2 ? 'north free' : 'south gold'}`;
  assertHolds(thinned(textOf(times(30_000, line)), { query: 'north gold' }).text, line(25_000));
});

test('a failed record keeps its name, a match its heading, and a search every large file', () => {
  const pod = (at) => [
    '- kind: Pod',
    '  metadata:',
    `    name: web-${at}`,
    '  spec:',
    times(6, (n) => `    port${n}: ${at}`),
    '  status:',
    `    phase: ${at === 4007 ? 'Failed' : 'Running'}`,
  ];
  assertHolds(thinned(textOf(times(5000, pod))).text, 'name: web-4007');
  const section = (at) => [
    `## Part ${at}`,
    '',
    times(40, (n) => `- It is said of the ${at === 700 && n === 30 ? 'zebra' : 'horse'} that it runs far and wide.`),
    '',
  ];
  assertHolds(thinned(textOf('# Manual', '', times(900, section)), { query: 'zebra' }).text, '## Part 700', 'zebra');
  const hits = textOf(times(60_000, (at) => `src/mod${Math.floor(at / 6000)}.ts:${at}:sent();`));
  assertHolds(thinned(hits, { command: 'rg sent' }).text, ...times(10, (at) => `src/mod${at}.ts`));
});
