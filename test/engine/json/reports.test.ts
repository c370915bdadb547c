import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertCopied, jsonLines, list, shorten } from './support.ts';

const RARE = { 131: 'unsafe-cast', 160: 'lost-lock', 161: 'lost-lock', 187: 'dead-branch' };
const COMMON = ['long-line', 'tab-indent', 'quote-style'];
const RULES = [...new Set([...COMMON, ...Object.values(RARE)])];
const ruleAt = (at) => RARE[at] ?? COMMON[Math.floor(at / 70)];

const finding = (at) => ({
  engine: 'style-checker',
  fingerprint: `f${at * 7919}`.padEnd(160, 'e'),
  span: { end: { line: at + 5000, column: 9 }, start: { line: at + 1000, column: 2 } },
  ruleId: ruleAt(at),
  severity: 'error',
  file: `src/part${at}.c`,
  message: `Statement ${at} breaks a convention`,
});
const recordsOf = (text) => JSON.parse(text).filter((item) => typeof item === 'object');
const lost = (facts, text) => facts.filter((fact) => !text.includes(fact));

test('a report gives one record for each rule before any second one', () => {
  const source = JSON.stringify(list(200, finding));
  const { text } = shorten(source, 1500);
  const rules = recordsOf(text).map(({ ruleId }) => ruleId);
  assert.deepEqual(rules.toSorted(), RULES.toSorted(), text);
  assert.match(text, /194 more failures/);
  assertCopied(text, source);
});

test('the rarest rules come first, with message, file and line before other fields', () => {
  const records = recordsOf(shorten(JSON.stringify(list(200, finding)), 700).text);
  assert.deepEqual(
    records.map(({ ruleId, message, file, span, fingerprint }) => [
      ruleId,
      message,
      file,
      span.start.line,
      fingerprint,
    ]),
    [131, 187].map((at) => [ruleAt(at), finding(at).message, finding(at).file, at + 1000, undefined]),
  );
});

const job = (at) => ({ id: at, state: 'failed', error: { type: ruleAt(at), message: `in ${'xyz'.repeat(at % 37)}` } });
const LAYOUTS = {
  'JSON Lines': () => jsonLines(list(200, finding)),
  'a map': () => JSON.stringify(Object.fromEntries(list(200, (at) => [`item-${at}`, finding(at)]))),
  'jobs with errors in many wordings': () => JSON.stringify({ jobs: list(200, job) }),
  'keys in another language': () => JSON.stringify(list(200, (at) => ({ nr: at, ok: false, regel: ruleAt(at) }))),
};
for (const [name, source] of Object.entries(LAYOUTS)) {
  test(`every kind of failure is kept in ${name}`, () => {
    assert.deepEqual(lost(RULES, shorten(source(), 2000).text), []);
  });
}

test('a rare level still marks its record out in a report', () => {
  const findings = list(200, (at) => ({ ...finding(at), severity: at === 50 ? 'fatal' : 'error' }));
  assert.deepEqual(lost(['"fatal"', 'src/part50.c'], shorten(JSON.stringify(findings), 700).text), []);
});

test('rare rules that only warn do not crowd out those that fail', () => {
  const findings = list(200, (at) => ({ ...finding(at), ...(at < 20 && { severity: 'note', ruleId: `hint-${at}` }) }));
  assert.deepEqual(lost(RULES, shorten(JSON.stringify(findings), 1700).text), []);
});

test('a report shows no more failures than allowed', () => {
  const { text } = shorten(JSON.stringify(list(200, finding)), 4000, { errorLines: 2 });
  assert.equal(recordsOf(text).length, 2);
});

test('a folded failure finishes the line that it would cut near its end', () => {
  const frames = list(30, (at) => `    at step${at} (/srv/shop/source/billing/invoice.js:${at + 10}:7)`);
  const error = ['RangeError: the total of an invoice is below zero', ...frames].join('\n');
  const { text } = shorten(JSON.stringify([{ error }]), 1000, { maxLineChars: 130 });
  assert.match(text, /invoice\.js:10:7\)\[trc/);
});
