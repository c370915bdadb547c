// A query on logs and listings: the units that match best come first and whole.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toBytes } from '../../../lib/base/bytes.ts';
import { reduceText } from '../../../lib/engine/reduce.ts';
import { compressStream } from '../../../lib/operations/compress.ts';
import { reportOf } from '../../../lib/operations/outcome.ts';
import {
  assertHolds,
  assertLacks,
  chatter,
  passes,
  requestFor,
  shorten,
  textOf,
  times,
  word,
} from '../../support/shorten.ts';

/** The answer, after checking that the same budget without the question does not hold `fact`. */
function ask(lines, query, fact, options = {}) {
  const input = textOf(lines);
  assertLacks(shorten(input, { budgetChars: 1500, ...options }).text, fact);
  const { text } = shorten(input, { budgetChars: 1500, ...options, query });
  assert.ok(text.length <= 1500);
  assertHolds(text, fact);
  return text;
}

const sentence = (seed) => `It is said of the ${word(seed)} that the ${times(9, (at) => word(seed + at)).join(' ')}.`;
const row = (at) =>
  `${at}\t${word(at)}\t${['Oslo', 'Lima', 'Pune'][at % 3]}\t2026-0${1 + (at % 9)}-1${at % 7}\t${at * 7}.50`;
const TABLE = ['id\tcustomer\tcity\tdue\tamount', times(1500, row)];

test('a row comes with its header', () => {
  const text = ask(TABLE, `What amount does the customer ${word(777)} owe?`, row(777));
  assertHolds(text, 'id\tcustomer\tcity\tdue\tamount');
});

test('the header says when nothing matches, and the budget is spent as usual', () => {
  const { text } = shorten(textOf(TABLE), { budgetChars: 900, query: 'zebra' });
  assert.match(text, /^\[trc: .*nothing matches the query/);
  assertHolds(text, row(0), row(1499));
});

test('a section comes whole, under its headings, also where others mention it', () => {
  const section = (at) => [
    `### ${word(at)}-limit`,
    '',
    `* Default: ${at * 11}`,
    '',
    sentence(at + 500),
    `See ${word(40)}-limit.`,
    '',
  ];
  const lines = ['# Manual', '', '## Settings', '', times(80, section)];
  const text = ask(lines, `What is the default of ${word(40)}-limit?`, section(40).join('\n'));
  assertHolds(text, '# Manual', '## Settings');
});

test('an option of a help page comes with its explanation', () => {
  const option = (at) => [
    `  --${word(at)} N`,
    `        ${sentence(at + 300)}`,
    `        ${at === 70 ? 'Resumes a broken download.' : 'Optional.'}`,
  ];
  ask(
    ['Usage: fetch [options]', '', 'Options:', times(120, option)],
    'how do I resume downloads',
    option(70).join('\n'),
  );
});

const service = (at, state = 'Running') => [
  '- kind: Service',
  '  metadata:',
  `    name: ${word(at)}`,
  `    region: ${['north', 'south', 'east'][at % 3]}`,
  '  spec:',
  `    image: shop:1.${at % 20}.0`,
  `    port: ${8000 + at}`,
  '  status:',
  `    phase: ${state}`,
];

test('the words of a question may lie in several lines of a record, which comes whole', () => {
  ask(
    ['items:', times(60, (at) => service(at))],
    'Which port has the service in the east with image 1.18.0?',
    service(38).join('\n'),
  );
});

test('a question about trouble gets the failed record, which holds no rare word of it', () => {
  const lines = ['items:', times(300, (at) => service(at, at === 211 ? 'CrashLoopBackOff' : 'Running'))];
  const { text } = shorten(textOf(lines), { budgetChars: 700, query: 'Which service is not running?' });
  assertHolds(text, service(211, 'CrashLoopBackOff').join('\n'));
});

test('an XML record comes whole out of one long line', () => {
  const item = (at) =>
    `<item><title>${word(at)} report</title><link>https://example.com/${at}</link><size>${at * 3}</size></item>`;
  ask(
    [`<?xml version="1.0"?><rss><channel>${times(900, item).join('')}</channel></rss>`],
    `link of the ${word(555)} report`,
    item(555),
  );
});

test('a leaf of nested settings is found by the keys above it', () => {
  const block = (at) => [
    `${word(at)}:`,
    times(3, (n) => [
      `  ${['web', 'worker', 'cron'][n]}:`,
      `    memory: ${at * 3 + n}Mi`,
      `    ${word(at + n + 400)}: on`,
    ]),
  ];
  ask(times(150, block), `memory of the ${word(90)} worker`, 'memory: 271Mi', { command: 'helm show values shop' });
});

test('a long paragraph is folded around what matched', () => {
  const filler = (from) => times(60, (at) => sentence(from + at)).join(' ');
  ask(
    [filler(0), `${filler(60)} The ferry leaves at nine. ${filler(120)}`, filler(180)],
    'when does the ferry leave',
    'The ferry leaves at nine.',
  );
});

test('a hit is found anywhere in one huge line of text', () => {
  const filler = times(3000, sentence).join(' ');
  ask(
    [`${filler} The ferry leaves at nine. ${filler}`],
    'when does the ferry leave, it is said',
    'The ferry leaves at nine.',
  );
});

const request = (at) => `2026-03-03 10:00:00 INFO ${at % 9 ? 'GET' : 'PUT'} /orders/${at} by ${word(at % 11)} 200`;

test("a log's hit comes with what stands under it, beside the failures", () => {
  const hit = ['2026-03-03 10:00:01 INFO settings for tenant-77', '    region: north', '    plan: gold'];
  const others = times(40, (at) => [
    `2026-03-03 10:00:01 INFO settings for tenant-${at}`,
    `    region: ${at % 2 ? 'west' : 'north'}`,
    `    plan: ${at % 3 ? 'free' : 'gold'}`,
  ]);
  const lines = [
    times(3000, request),
    others,
    hit,
    others,
    times(3000, request),
    '2026-03-03 10:00:02 ERROR disk full',
  ];
  assertHolds(ask(lines, 'plan of tenant-77', hit.join('\n')), 'ERROR disk full');
});

test('a question about trouble gets the failures, however many lines match it', () => {
  const lines = [
    passes(600),
    'FAIL rounds a refund',
    '  Error: expected 1999 but got 2000',
    passes(600),
    '1 failed, 1200 passed',
  ];
  const { text } = shorten(textOf(lines), { budgetChars: 900, query: 'Which tests have not passed?' });
  assertHolds(text, 'FAIL rounds a refund', 'expected 1999 but got 2000');
});

test('in a log of megabytes a rare term is found, and so are common ones that are rare together', async () => {
  const together = `2026-03-03 10:00:00 INFO PUT /orders/1 by ${word(3)} ${word(4)} 200`;
  const lines = times(45_000, (at) => (at === 33_333 ? together : request(at)));
  const bytes = toBytes(textOf(lines, 'ERROR stopped'));
  for (const [query, fact] of [
    ['who asked for order 41234?', request(41_234)],
    [`PUT by ${word(3)} and ${word(4)}`, together],
  ]) {
    const texts = [];
    for (const size of [bytes.length, 4099]) {
      const chunks = times(Math.ceil(bytes.length / size), (at) => bytes.subarray(at * size, (at + 1) * size));
      texts.push(reportOf(await compressStream(chunks, requestFor({ budgetChars: 900, query }), undefined)).text);
    }
    assertHolds(texts[0], fact);
    assert.equal(texts[0], texts[1]);
  }
});

test('a row is found far past what a listing holds of its start', () => {
  const last = '49000\tZanzibar Ltd\tLima\t2026-01-10\t7.50';
  const lines = ['id\tcustomer\tcity\tdue\tamount', times(50_000, (at) => (at === 49_000 ? last : row(at)))];
  assertHolds(shorten(textOf(lines), { budgetChars: 600, query: 'zanzibar' }).text, last);
});

test('the matching units are given with their line numbers, the best first', () => {
  const unitsOf = (lines, query) => {
    const { matches } = reduceText(textOf(lines), { query, largestBudget: 2000 });
    return times(matches.count, (nth) => matches.unit(nth, 2000));
  };
  assert.deepEqual(unitsOf(TABLE, word(777)), [
    {
      lines: [
        { number: 1, text: TABLE[0] },
        { number: 779, text: row(777) },
      ],
    },
  ]);

  const xml = `<?xml version="1.0"?><all>${times(200, (at) => `<one><id>${word(at)}</id></one>`).join('')}</all>`;
  const [{ lines }] = unitsOf([xml], word(100));
  assert.match(
    lines[0].text,
    new RegExp(`^\\[…21 chars\\]<all>\\[…\\d+ chars\\]<one><id>${word(100)}</id></one>\\[…\\d+ chars\\]$`),
  );

  const [failure] = unitsOf([chatter(500), 'Error: no disk', chatter(500)], 'what went wrong?');
  assert.deepEqual(failure, { lines: [{ number: 501, text: 'Error: no disk' }] });
});
