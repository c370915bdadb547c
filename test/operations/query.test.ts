import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compress, createCompressor } from '../../lib/index.ts';
import { storeOf } from '../restore/one-original.ts';
import { INVOICES, QUESTION, WANTED } from '../support/invoices.ts';
import { assertHolds, assertLacks, chatter, textOf, times, word } from '../support/shorten.ts';

test('a query keeps the record that is otherwise cut, and the header leads to one', () => {
  const plain = compress(INVOICES, { budgetChars: 1500 }).text;
  assertLacks(plain, WANTED.id);
  const asked = compress(INVOICES, { budgetChars: 1500, query: QUESTION }).text;
  assertHolds(asked, JSON.stringify(WANTED));
  assert.equal(compress(INVOICES, { budgetChars: 1500, query: ' ', fields: [] }).text, plain);
});

test('the header names the query as a way back, and says when nothing matches or fields do not apply', async () => {
  assertHolds((await createCompressor({ restoreTool: 'back' }).compress(INVOICES)).text, ' query=WORDS');
  assertHolds(compress(INVOICES, { query: 'zebra' }).text, 'nothing matches the query');
  assertHolds(compress(textOf(chatter(900)), { fields: ['id'] }).text, 'not JSON');
});

test('fields are chosen however small the input', () => {
  const { text } = compress('[{"id":1,"note":"a"},{"id":2,"note":"b"}]', { fields: ['id'] });
  assert.deepEqual(JSON.parse(text).slice(0, 2), [{ id: 1 }, { id: 2 }]);
});

test('a call with a query is no repeat, and does not make a later call one', async () => {
  const compressor = createCompressor();
  const statuses = [];
  for (const query of [QUESTION, 'in_1005', undefined, undefined, QUESTION]) {
    statuses.push((await compressor.compress(INVOICES, { session: 's', query })).status);
  }
  assert.deepEqual(statuses, ['shortened', 'shortened', 'shortened', 'reused', 'shortened']);
});

test('restore answers with whole records and their pointers', async () => {
  const { text } = storeOf(INVOICES);
  assert.equal(await text({ query: QUESTION }), `/data/617: ${JSON.stringify(WANTED)}\n`);
  const fields = ['amount'];
  assert.equal(await text({ query: QUESTION, fields }), `/data/617: {"amount":${WANTED.amount}}\n`);
  assert.equal(await text({ query: 'zebra' }), '[trc: nothing matches the query]\n');
});

test('many matches come in pages, each record once and whole', async () => {
  const { restore, pages } = storeOf(INVOICES);
  const query = WANTED.customer.city;
  assert.ok((await restore({ query })).text.length <= 8000);
  const reports = await pages({ query, maxChars: 5000 });
  assert.ok(reports.length > 1 && reports.every(({ text }) => text.length <= 5000));
  assert.match(reports[0].text, /\[trc: more matches\. Next: the same call with --from \d+\]\n$/);
  const rows = reports.flatMap(({ content }) => content.trimEnd().split('\n'));
  assert.equal(new Set(rows).size, rows.length);
  for (const row of rows) assertHolds(JSON.stringify(JSON.parse(row.replace(/^\S+ /, ''))), query);
  for (const maxChars of [2, 30, 90]) assert.ok((await restore({ query, maxChars })).text.length <= maxChars);
});

test('among thousands of records that share most words of a question, a late one is found by a value or a key', () => {
  const orders = times(9000, (id) => ({ id, customer: 'Fabrikam', note: 'order shipped', draft: id === 8000 }));
  orders[7001].customer = 'Contoso';
  orders[6002].note = 'order shipped to Malmö';
  orders[5003].note = 'order shipped by customer services';
  for (const input of [JSON.stringify({ orders }), textOf(orders.map((order) => JSON.stringify(order)))]) {
    const answerTo = (query) => compress(input, { budgetChars: 600, query }).text;
    assertHolds(answerTo('Was the order of customer Contoso shipped?'), '"id":7001');
    assertHolds(answerTo('Which shipped order is a draft?'), '"id":8000');
    assertHolds(answerTo('Which order of a customer was shipped to Malmo?'), '"id":6002');
    assertHolds(answerTo('Which order mentions a customer?'), '"id":5003');
  }
});

test('a long table and a long log are searched to the end, whatever the accents', () => {
  const rows = times(30_000, (at) => `${at},order shipped,${at === 25_000 ? 'Malmö' : 'Lund'}`);
  for (const family of ['listing', 'log']) {
    const { text } = compress(textOf('id,state,city', rows), { budgetChars: 600, family, query: 'order to malmo' });
    assertHolds(text, rows[25_000]);
  }
});

test('a row or a definition of a web page comes whole, though each cell has its own line', async () => {
  const rows = times(300, (at) => ['<tr>', `<td>${word(at)}</td>`, `<td>gate ${at}</td>`, '</tr>']);
  const terms = times(300, (at) => [`<dt>--${word(at + 300)}</dt>`, `<dd><p>Sets ${word(at + 600)}.</p></dd>`]);
  const page = storeOf(textOf('<!doctype html>', '<table>', rows, '</table>', '<dl>', terms, '</dl>'));
  assert.equal(await page.text({ query: '150' }), `604:<td>${word(150)}</td>\n605:<td>gate 150</td>\n`);
  const [term, definition] = terms[99];
  assertHolds(await page.text({ query: word(699) }), `1403:${term}\n1404:${definition}\n`);
});

test('a record that holds many others is still found by its own fields together', async () => {
  const cases = (suite) => times(30, (at) => ({ title: `${word(at)} works`, ms: suite + at }));
  const suites = times(40, (at) => ({ host: `host${at % 8}`, shard: `shard${at % 5}`, cases: cases(at) }));
  const found = await storeOf(JSON.stringify({ suites })).text({ query: 'host3 shard2' });
  assert.match(found, /^\/suites\/27: /);
});

test('restore gives rows under one header, and a section under its heading, with line numbers', async () => {
  const rows = times(900, (at) => `${at},${word(at)},${at % 400 === 7 ? 'Bozeman' : 'Helena'}`);
  const table = storeOf(textOf('id,name,city', rows));
  const wanted = [7, 407, 807].map((at) => `${at + 2}:${rows[at]}`);
  const [header, ...found] = (await table.text({ query: 'Who is in Bozeman?' })).trimEnd().split('\n');
  assert.deepEqual([header, found.sort()], ['1:id,name,city', wanted.sort()]);

  const sections = times(200, (at) => [`## ${word(at)}`, '', `Sets ${word(at + 500)}.`, `Default: ${at}`, '']);
  const section = await storeOf(textOf(sections)).text({ query: word(650) });
  assertHolds(section, `751:## ${word(150)}\n`, `753:Sets ${word(650)}.\n754:Default: 150\n`);
});
