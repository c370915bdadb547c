import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Query } from '../../../lib/engine/query/query.ts';
import { wordsOf } from '../../../lib/engine/query/terms.ts';
import { reduceText } from '../../../lib/engine/reduce.ts';
import { textOf, times } from '../../support/shorten.ts';

const found = (question, text) => new Query(question).hitsIn(text).map(({ start, end }) => text.slice(start, end));

/** The lines that match, the best first. */
function rank(query, lines) {
  const { matches } = reduceText(textOf(lines), { query, family: 'log', largestBudget: 2000 });
  return times(matches.count, (nth) => matches.unit(nth, 2000).lines[0].text);
}

test('a date, a version, a path and an id are each one word', () => {
  assert.deepEqual(wordsOf('Was v1.25.0 of src/App.ts, SKU-0171, out on 2026-11-03?'), [
    ...['Was', 'v1.25.0', 'of', 'src/App.ts', 'SKU-0171', 'out', 'on', '2026-11-03'],
  ]);
});

test('a term is found in any case and form, and only as a whole', () => {
  for (const [question, text, hits] of [
    ['Which retries failed?', 'RETRY after failing; retro failover', ['RETRY', 'failing']],
    ['timeout', 'fetchTimeoutMs read_timeouts notimeout', ['Timeout', 'timeouts']],
    ['server', 'HTTPServer observer', ['Server']],
    ['build 812', '0.812 1812 a812f 8120 #812', ['812']],
    ['v1.2', '1.2.3 11.2 tool-1.2 v1.2', ['1.2', '1.2']],
    ['on 2026-11-03', '2026-11-30 11/03 2026-11-03T10:00', ['2026-11-03']],
    ['3rd of November, 2026', 'at 2026-11-03', ['2026', '2026-11-03']],
    ['commit d9f0551', 'd9f05512169d70bb', ['d9f0551']],
    ['quota', String.raw`"over\nquota"`, ['quota']],
    ['Где заказы?', 'ЗАКАЗОВ нет', ['ЗАКАЗОВ']],
    ['Zurich', 'ZÜRICH, Zürich', ['ZÜRICH', 'Zürich']],
    ['Łódź', 'Lodz', ['Lodz']],
    ['İzmir', 'IZMIR', ['IZMIR']],
    ['Zambia', 'Zambian Zambezi', ['Zambian']],
    ['configuration', 'conf config confirm', ['config']],
    ['Pub/Sub', 'pubsub_v1', ['pubsub']],
    ['maxRetries', 'retry_limit', ['retry']],
    ['PostgreSQL', 'PostgreSQL postgres', ['PostgreSQL', 'postgres']],
    ['2026-11-03', 'Nov  3, 03/Nov/2026, Nov 30, 13/Nov/2026', ['Nov  3', '03/Nov/2026']],
    ['on Sept 14', '2026-09-14 2026-09-15', ['09-14', '14']],
    ['transaction port', 'transatlantic import httpPort', ['Port']],
    ['2 markets', '03-02', []],
    ['a.b (c', 'axb a.b', ['a.b']],
    ['?!', 'anything?!', []],
  ]) {
    assert.deepEqual(found(question, text), hits, question);
  }
});

test('scripts without spaces match inside a sentence', () => {
  for (const [question, wanted, other] of [
    ['上海的订单在哪里？', '订单已发往上海仓库', '订单已发往北京仓库'],
    ['大阪の在庫は？', '大阪倉庫の在庫は十分です', '東京倉庫の在庫は十分です'],
    ['สาขาเชียงใหม่', 'ส่งไปเชียงใหม่แล้ว', 'ส่งไปภูเก็ตแล้ว'],
    ['부산에서', '부산은 정상', '서울은 정상'],
  ]) {
    assert.deepEqual(rank(question, [...times(20, () => other), wanted]), [wanted]);
  }
});

test('a rare word outweighs common ones, and words together outweigh words apart', () => {
  const invoices = times(200, (at) => `invoice ${at} of customer ${at === 150 ? 'Contoso' : 'Fabrikam'}`);
  assert.deepEqual(rank('Which invoice of customer Contoso?', invoices), [invoices[150]]);
  const options = [...times(20, () => 'other'), 'fetch with no timeout', 'the fetch-timeout one'];
  assert.equal(rank('fetch timeout', options)[0], 'the fetch-timeout one');
  assert.deepEqual(rank('zebra', invoices), []);
});

test('a late match is found among any number of weak ones', () => {
  const lines = times(50_000, (at) => `GET request ${at % 977} took ${at % 89} ms`);
  lines[43_210] = 'GET request rid=11bbe6d7ff95b893';
  const best = rank('What did request 11bbe6d7ff95b893 get?', lines);
  assert.deepEqual(best, [lines[43_210]]);
});

test('a word that is common at first and rare in the end still wins', () => {
  const lines = [...times(300, () => 'alpha'), ...times(100, () => 'beta x'), ...times(20_000, () => 'beta x')];
  assert.equal(rank('alpha beta', lines)[0], 'alpha');
});

test('a question about trouble is known as one', () => {
  const questions = ['Which pod is not ready?', 'what failed', 'Who wrote the notes?'];
  assert.deepEqual(
    questions.map((question) => new Query(question).isAboutTrouble),
    [true, true, false],
  );
});

test('the word itself outranks its kin, and a rare form of a common word is not rare', () => {
  const filler = times(20, () => 'other');
  assert.equal(rank('config', [...filler, 'configuration', 'config'])[0], 'config');
  const texts = [...times(50, () => 'product list'), 'production list', 'product Oslo', 'product Oslo'];
  assert.deepEqual(rank('product Oslo', texts), ['product Oslo', 'product Oslo']);
});
