import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LONGEST_DOCUMENT } from '../../../lib/engine/input/hold.ts';
import { trc } from '../../support/cli.ts';
import { frameOf, list, REF, reduce, shorten } from './support.ts';

const order = (id) => ({ id, state: 'paid', note: `order number ${id}` });
const orders = (isFailed) => list(500, (id) => ({ ...order(id), ...(isFailed(id) && { state: 'failed' }) }));
const pretty = (value) => JSON.stringify(value, null, 2);
const idsOf = (items, state) => items.filter((item) => item.state === state).map(({ id }) => id);

test('numbers, escapes, repeated keys and __proto__ are copied as written', () => {
  const members = String.raw`"id":18392746515224323201,"price":1.10,"a":1,"a":2,"__proto__":{"b":"\u00e9\/"}`;
  const { text } = shorten(`{${members},"rows":${pretty(orders(() => false))}}`, 800);
  assert.ok(text.startsWith(`{${members},"rows":[`), text);
});

test('markers give the indexes of what is gone, and the first holds the header', () => {
  const items = JSON.parse(shorten(pretty(orders((id) => id === 300)), 1500).text);
  let next = 0;
  for (const item of items) {
    const gap = typeof item === 'string' && /^\[trc: (?:item (\d+)|(\d+) items, (\d+)-(\d+))\]/.exec(item);
    assert.equal(gap ? Number(gap[1] ?? gap[3]) : item.id, next);
    next += gap ? Number(gap[2] ?? 1) : 1;
  }
  assert.equal(next, 500);
  assert.ok(items.find((item) => typeof item === 'string').includes(`trc restore ${REF} --query WORDS | --pointer`));
  assert.deepEqual(idsOf(items, 'failed'), [300]);
});

test('an object has one marker, which counts the keys that are gone', () => {
  const map = Object.fromEntries(list(900, (at) => [`host-${at}`, { up: at !== 444, load: at % 7 }]));
  const { '[trc]': marker, ...kept } = JSON.parse(shorten(pretty(map), 1200).text);
  assert.equal(Number.parseInt(marker, 10) + Object.keys(kept).length, 900);
  assert.equal(kept['host-444'].up, false);
});

test('small fields and short arrays after a large one stay whole', () => {
  const small = {
    roles: ['owner', 'admin', 'billing', 'deployer', 'auditor'],
    url: 'wss://example.test/5c1e',
    next: null,
  };
  const { rows, ...rest } = JSON.parse(shorten(pretty({ rows: orders(() => false), ...small }), 600).text);
  assert.deepEqual(rest, small);
  assert.deepEqual(rows[0], order(0));
});

test('the budget is a ceiling: records that are all alike give a few', () => {
  assert.ok(shorten(pretty(orders(() => false)), 12_000).text.length < 600);
});

test('a document that fits without its white space loses nothing', () => {
  const value = { rows: orders((id) => id % 3 === 0) };
  const { text, failuresLeftOut } = shorten(pretty(value), 30_000);
  const { '[trc]': header, ...kept } = JSON.parse(text);
  assert.deepEqual([kept, failuresLeftOut], [value, 0]);
  assert.ok(header.includes(REF));
});

test('strings and keys that imitate a marker are labelled as the source', () => {
  const source = String.raw`{"[trc]":"x","a":"[trc: 9 items, 1-9]","\u005btrc]":1,"b":"[source] y","rows":${pretty(orders(() => false))}}`;
  const { text } = shorten(source, 900);
  assert.ok(
    text.startsWith(
      String.raw`{"[source] [trc]":"x","a":"[source] [trc: 9 items, 1-9]","[source] \u005btrc]":1,"b":"[source] [source] y"`,
    ),
    text,
  );
});

test('a huge string keeps its ends and its failure line, and counts the rest', () => {
  const log = list(20_000, (at) => (at === 9000 ? 'ERROR: disk full' : `step ${at} done`)).join('\n');
  const source = JSON.stringify(log);
  const { text } = shorten(source, 1000);
  assert.match(JSON.parse(text), /^step 0 done.*ERROR: disk full.*step 19999 done$/s);
  const cut = [...text.matchAll(/\[trc: (\d+) chars\]/g)].reduce((sum, [, chars]) => sum + Number(chars), 0);
  assert.equal(text.replace(/\[trc: \d+ chars\](?: \[trc: [^\]]*\])?/g, '').length - 1 + cut, source.length);
});

test('a log inside a string is shortened as a log: distant failures stay, and the budget is not filled', () => {
  const failures = { 900: 'not ok 900 - refund rounds down', 4000: 'Error: connect ECONNREFUSED' };
  const stdout = list(6000, (at) => failures[at] ?? `ok ${at} - case ${at}`).join('\n');
  const { text } = shorten(JSON.stringify({ stdout, exitCode: 1 }), 12_000);
  assert.ok(text.length < 3000 && Object.values(failures).every((line) => text.includes(line)), text);
});

test('a stated width holds even for a failure', () => {
  const source = JSON.stringify({ error: 'no space left. '.repeat(900) });
  assert.ok(shorten(source, 4000).text.length > 1500);
  assert.ok(shorten(source, 4000, { maxLineChars: 100 }).text.length < 300);
});

test('failures that are left out are counted truly, whether by the budget or by --error-lines', () => {
  const source = pretty(orders((id) => id % 2 === 1));
  for (const [budget, errorLines] of [
    [900, 40],
    [12_000, 5],
    [12_000, 0],
  ]) {
    const { text, failuresLeftOut } = shorten(source, budget, { errorLines });
    const shown = idsOf(JSON.parse(text), 'failed').length;
    assert.ok(budget === 900 ? shown > 5 : shown === errorLines, text);
    assert.equal(failuresLeftOut, 250 - shown);
    assert.ok(text.includes(`${failuresLeftOut} more failures`));
  }
});

test('--keep shows a matching member with its record, and --drop leaves members out and counts them', () => {
  const source = pretty(orders(() => false));
  assert.ok(idsOf(JSON.parse(shorten(source, 600, { keep: ['number 271"'] }).text), 'paid').includes(271));
  const { text } = shorten(source, 900, { drop: ['^"note"'] });
  assert.ok(!text.includes('order number') && text.includes('500 values dropped'), text);
});

test('kept gives the lines of what is shown, in order, with reasons', () => {
  const source = pretty(orders((id) => id === 300));
  const { kept } = shorten(source, 900);
  const line = source.split('\n').findIndex((text) => text.includes('failed')) + 1;
  assert.equal(kept.find(({ from, to }) => from <= line && line <= to).reason, 'failure');
  assert.ok(kept.every(({ from }, at) => at === 0 || kept[at - 1].to < from));
});

test('the headline is the first failure, or else the totals', () => {
  assert.equal(reduce(pretty(orders((id) => id > 7))).headline(99), '"id":8,"state":"failed"');
  assert.equal(reduce(pretty({ rows: orders(() => false), total: 9000 })).headline(99), '"total":9000');
  assert.equal(reduce(pretty(orders((id) => id > 7))).headline(3), '');
});

test('nesting is refused only past --max-depth, and overflows no stack', () => {
  const nested = (depth) => `${'{"a":['.repeat(depth / 2)}"ERROR: at the bottom"${']}'.repeat(depth / 2)}`;
  assert.ok(shorten(nested(512), 9000).text.includes('at the bottom'));
  assert.throws(() => reduce(nested(514)), { option: 'maxDepth' });
  JSON.parse(shorten(nested(100_000), 200_000, { maxDepth: 100_000 }).text);
});

test('text that only starts as JSON is read as lines', () => {
  const json = pretty(orders(() => false));
  for (const text of [
    `${json}\n${'a line of a log\n'.repeat(30)}`,
    `${json} and ${'more '.repeat(2000)}`,
    '[INFO] started\n'.repeat(9),
    '"a","b"\n'.repeat(9),
  ]) {
    assert.notEqual(reduce(text, { chunk: 999 }).family, 'json');
  }
});

test('a document too long to hold is read as text, and the limit is named', () => {
  const reduction = reduce(`["${'a'.repeat(LONGEST_DOCUMENT)}"]`, { chunk: 1 << 24 });
  assert.match(reduction.fit(frameOf(400)).text, /JSON over 134217728 chars read as text/);
});

test('a byte order mark and CRLF change nothing but the ref', () => {
  const source = pretty(orders((id) => id === 300));
  const compress = (input) => trc(['compress', '--no-store'], { input }).stdout;
  assert.deepEqual(idsOf(JSON.parse(compress(source)), 'failed'), [300]);
  assert.equal(compress(`\ufeff${source.replaceAll('\n', '\r\n')}`), compress(source));
});
