import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { assertCopied, frameOf, jsonLines, list, reduce, shorten } from './support.ts';

const unitsOf = ({ matches }, width) => list(matches?.count ?? 0, (nth) => matches.unit(nth, width));
const CITIES = ['Lyon', 'Porto', 'Graz', 'Ghent', 'Turin', 'Malmö', 'Split'];
const parcel = (id) => ({
  id,
  city: id === 731 ? 'Reykjavík' : CITIES[id % 7],
  state: id === 410 ? 'failed' : 'sent',
  fragile: id === 55,
  returned_at: id === 620 ? '2026-03-01' : null,
  links: { self: `https://example.test/parcels/${id}` },
});
const PARCELS = list(1000, parcel);
const LAYOUTS = {
  'an array': [JSON.stringify(PARCELS), '/731'],
  'an envelope': [JSON.stringify({ 'a/b': PARCELS, has_more: true }, null, 2), '/a~1b/731'],
  'a map': [JSON.stringify(Object.fromEntries(PARCELS.map((item) => [`p${item.id}`, item]))), '/p731'],
  'JSON Lines': [`\n${jsonLines(PARCELS)}`, '/731'],
  'glued pages': [
    list(10, (page) => JSON.stringify({ data: PARCELS.slice(100 * page, 100 * page + 100) })).join(''),
    '/7/data/31',
  ],
};
const unitsFor = (source, query, width = 2000, options = {}) => unitsOf(reduce(source, { query, ...options }), width);

for (const [name, [source, pointer]] of Object.entries(LAYOUTS)) {
  test(`in ${name}, the record that a query asks for is whole, and has its pointer`, () => {
    const query = 'What is the state of the parcel to Reykjavík?';
    const whole = JSON.stringify(parcel(731));
    const { text } = shorten(source, 900, { query });
    assert.ok(text.includes(whole), text);
    assert.equal(text.includes('has_more'), source.includes('has_more'));
    assert.deepEqual(unitsFor(source, query)[0], { pointer, text: whole });
  });
}

const [ARRAY] = LAYOUTS['an array'];
const idsFor = (query) => unitsFor(ARRAY, query).map(({ text }) => JSON.parse(text).id);

test('a key counts only where it sets its record apart', () => {
  assert.deepEqual(idsFor('fragile'), [55]);
  assert.deepEqual(idsFor('what was returned?'), [620]);
});

test('a key that few records have counts whatever its value, however far into a map it is', () => {
  const flags = (city) =>
    Object.fromEntries(list(400, (at) => [city === 'Graz' && at === 300 ? 'nightBus' : `${city}${at}`, false]));
  const source = JSON.stringify(Object.fromEntries(CITIES.map((city) => [city, flags(city)])));
  assert.equal(unitsFor(source, 'Who has nightBus?')[0].pointer, '/Graz/nightBus');
  assert.match(shorten(source, 600, { query: 'Who has nightBus?' }).text, /"Graz":.*"nightBus":false/s);
});

test('a query that matches nothing changes no choice', () => {
  const reduction = reduce(ARRAY, { query: 'zeppelin' });
  assert.equal(reduction.matches.count, 0);
  assert.equal(reduction.fit(frameOf(900)).text, shorten(ARRAY, 900).text);
});

test('a question about trouble gets the failure, though every record has its words', () => {
  assert.equal(idsFor('which parcels did not arrive?')[0], 410);
  assert.ok(shorten(ARRAY, 600, { query: 'which parcels did not arrive?' }).text.includes('"id":410'));
});

test('a question about trouble gets each reason before any repeat', () => {
  const step = (id) => ({ id, state: 'failed', reason: id === 37 ? 'the disk is full' : 'it was called off' });
  const source = JSON.stringify([...list(40, step), ...list(200, (id) => ({ id: id + 40, state: 'done' }))]);
  assert.ok(shorten(source, 500, { query: 'why did it fail' }).text.includes('the disk is full'));
});

test('text that is written with escapes matches', () => {
  const source = ARRAY.replaceAll('í', '\\u00ed');
  assert.equal(unitsFor(source, 'reykjavík')[0].pointer, '/731');
});

test('a test is found by the name of its suite', () => {
  const suite = (name) => ({ name, tests: list(40, (at) => ({ title: at === 9 ? 'rounds up' : `case ${at}` })) });
  assert.equal(unitsFor(JSON.stringify(CITIES.map(suite)), 'rounding in Graz')[0].pointer, '/2/tests/9');
});

test('a record that is too long is folded around what matches, and stays JSON', () => {
  const filler = 'Nothing to report today. '.repeat(400);
  const notes = list(20, (id) => ({ id, body: id === 7 ? `${filler}The gate code is 4471. ${filler}` : filler }));
  const source = JSON.stringify(notes);
  const [{ text }] = unitsFor(source, 'gate code', 600);
  assert.ok(text.length <= 600 && JSON.parse(text).body.includes('gate code is 4471'), text);
  assert.ok(shorten(source, 900, { query: 'gate code' }).text.includes('gate code is 4471'));
});

test('a match in a document under HTTP headers has its pointer', () => {
  const source = `HTTP/2 200\n\n${JSON.stringify(PARCELS, null, 2)}`;
  assert.equal(unitsFor(source, 'Reykjavík')[0].pointer, '/731');
});

test('a late match in JSON Lines is found past many weaker ones, however the input is chunked', () => {
  const event = (at) => ({ level: 'info', msg: at === 19_000 ? 'password reset by Marisol' : `password check ${at}` });
  const source = jsonLines(list(20_000, event));
  const { text } = shorten(source, 700, { query: 'who reset a password?', chunk: 4099 });
  assert.ok(text.includes('Marisol'), text);
});

test('fields are kept in every layout, and the header names them', () => {
  for (const [source] of Object.values(LAYOUTS)) {
    const { text } = shorten(source, 1500, { fields: ['id', 'links.self'] });
    assert.ok(text.includes('{"id":5,"links":{"self":"https://example.test/parcels/5"}}'), text);
    assert.ok(text.includes('only the fields id,links.self') && !text.includes('city'), text);
  }
});

test('a field is found through arrays, with dots in its key, and in a lone record', () => {
  const record = { a: 1, 'b.c': 2, list: [{ x: 1, y: 2 }, { y: 3 }, 4], z: 'z'.repeat(99) };
  const { '[trc]': header, ...kept } = JSON.parse(
    shorten(JSON.stringify(record), 900, { fields: ['b.c', 'list.x'] }).text,
  );
  assert.deepEqual(kept, { 'b.c': 2, list: [{ x: 1 }, {}, 4] });
});

test('fields that no record has are named, and hide nothing', () => {
  assert.match(shorten(ARRAY, 900, { fields: ['weight'] }).text, /"city":"Lyon".*no record has the fields weight/s);
  assert.match(shorten(ARRAY, 900, { fields: ['id', '] x'] }).text, /only 2 fields/);
});

test('a query searches the fields that are not shown', () => {
  for (const [source] of Object.values(LAYOUTS)) {
    assert.equal(unitsFor(source, 'Reykjavík', 99, { fields: ['id'] })[0].text, '{"id":731}');
  }
});

test('with any query and fields, the output is JSON of its own scalars within the budget', () => {
  const key = fc.constantFrom('a', 'b', 'a.b', 'error', 'title', '');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(0, true, null, 'a b', 'failed', 'b": a '.repeat(90)),
      fc.array(tie('value'), { maxLength: 6 }),
      fc.dictionary(key, tie('value')),
    ),
  }));
  const options = fc.record(
    { query: fc.constantFrom('a', 'b failed'), fields: fc.array(key, { minLength: 1 }) },
    { requiredKeys: [] },
  );
  const property = fc.property(fc.array(value), options, fc.integer({ min: 1, max: 3000 }), (items, given, budget) => {
    const source = JSON.stringify(items, null, budget % 2);
    const reduction = reduce(source, given);
    const { text, kept } = reduction.fit(frameOf(budget));
    assert.ok(text.length <= budget);
    JSON.parse(text);
    if (kept.length > 0) assertCopied(text, source);
    for (const unit of unitsOf(reduction, budget)) JSON.parse(unit.text);
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
