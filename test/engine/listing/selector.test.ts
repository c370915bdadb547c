import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, shorten, textOf, times, word } from '../../support/shorten.ts';

const HARMLESS = {
  'a dry run': times(
    160,
    (at) => `would delete build/cache/${word(at)}/${at % 7 ? 'chunk' : 'error'}-${at}.failed.log`,
  ),
  'training metrics': times(
    100,
    (at) =>
      `epoch ${at} | loss ${(1 / (at + 1)).toFixed(4)} | val_error: 0.${900 - at} | error: 0.0${at} | lr 3e-4 | 12.${at}s`,
  ),
  'a CSV': [
    'id,owner,status,amount',
    times(260, (at) => `${at},${word(at)},${at % 50 ? 'OK' : 'FAILED'},${at * 13}.50`),
  ],
  'a help page': [
    'Usage: fetch [options] <url>',
    times(90, (at) => `  --${word(at)} <value>    Fail with an error if the ${word(at + 99)} cannot be read`),
  ],
  'search hits for a failure word': times(
    110,
    (at) => `src/${word(at)}.ts:${at}:    throw new TypeError('failed: no ${word(at)}');`,
  ),
  'a table of pods': [
    'NAME          READY   STATUS    RESTARTS   AGE',
    times(150, (at) => `${word(at)}-7d9f   1/1     ${at % 40 ? 'Running' : 'Error  '}   0          ${at}m`),
  ],
  prose: times(50, (at) => [
    `## On the ${word(at)}`,
    '',
    `When the ${word(at)} fails it is wise to read the error that it gives, as one cannot know more without it.`,
    at === 9 ? 'Error: this is how one looks' : '',
    '',
  ]),
};

for (const [name, lines] of Object.entries(HARMLESS)) {
  test(`${name} passes unchanged with default settings`, () => {
    const text = textOf(lines);
    assert.ok(text.length > 5000 && text.length < 12_000, String(text.length));
    const { status, family } = shorten(text);
    assert.deepEqual([status, family], ['unchanged', 'listing']);
  });
}

test('search hits cover every file, however many hits the others have', () => {
  const hits = (file, count) =>
    times(count, (at) => `${file}:${at + 1}:  const ${word(at)} = getSetting('${word(at + 9)}');`);
  const log = textOf(
    hits('api/legacy.ts', 3000),
    hits('web/flags1.ts', 1),
    hits('web/flags2.ts', 1),
    hits('worker/all.ts', 3000),
  );
  assertHolds(
    shorten(log, { budgetChars: 900 }).text,
    'api/legacy.ts',
    'web/flags1.ts',
    'web/flags2.ts',
    'worker/all.ts',
  );
});

test('paths cover every top folder, and a line of another shape is kept', () => {
  const paths = (folder, count) => times(count, (at) => `./${folder}/${word(at % 40)}/${word(at)}.ts`);
  const log = textOf(paths('api', 2000), './infra/main.tf', 'the walk skipped one mount', paths('web', 2000));
  assertHolds(
    shorten(log, { budgetChars: 900 }).text,
    './api/',
    './infra/main.tf',
    './web/',
    'the walk skipped one mount',
  );
});

test('a table keeps its head and each row of a rare value, in words that mean nothing to us', () => {
  const rows = times(
    20_000,
    (at) =>
      `${at},${word(at)}${word(at >> 3)},${[7001, 15_002, 15_003].includes(at) ? 'zurück' : ['offen', 'bezahlt'][at % 2]},${at * 3}.10`,
  );
  assertHolds(
    shorten(textOf('id,kunde,stand,betrag', rows), { budgetChars: 900 }).text,
    'id,kunde,stand,betrag',
    rows[7001],
    rows[15_002],
    rows[15_003],
  );
});

test('a row of a table that tells of trouble is kept, in a column of free text too', () => {
  const rows = times(
    600,
    (at) => `${word(at)}    ${at}    ${at === 333 ? 'was refused' : word(at + 9)} ${word(at + 1)} ${word(at + 2)}`,
  );
  assertHolds(shorten(textOf(rows), { budgetChars: 500 }).text, rows[333]);
});

test('a warning is kept, also where it is too frequent to be a rare line', () => {
  const entries = times(900, (at) =>
    at > 300 && at < 800 && at % 9 === 0 ? `WARN pool at ${at}` : `INFO served ${at}`,
  );
  assertHolds(shorten(textOf(entries), { budgetChars: 500 }).text, 'WARN pool');
});

test('a row whose amount dwarfs the others is kept', () => {
  const rows = times(900, (at) => `${at === 444 ? '46M' : `${8 + (at % 40)}K`}\t./data/${word(at % 30)}/${word(at)}`);
  assertHolds(shorten(textOf(rows), { budgetChars: 500 }).text, rows[444]);
});

test('prose keeps its start, every heading and the first line under each, in whole lines', () => {
  const paragraph = (at) => `It is said of the ${word(at)} that ${times(60, (n) => word(at + n)).join(' ')}.`;
  const sections = times(12, (at) => [`## The ${word(at)}`, '', times(8, (n) => [paragraph(at * 8 + n), ''])]);
  assertHolds(
    shorten(textOf(sections)).text,
    paragraph(1),
    ...times(12, (at) => `## The ${word(at)}\n\n${paragraph(at * 8)}\n`),
  );
});

test('a rare row comes with the heading of its section, and a record with its first line', () => {
  const status = textOf(
    'Staged:',
    times(400, (at) => `\tmodified: src/${word(at)}.ts`),
    'Unmerged:',
    '\t(mark it)',
    '\tboth added: src/pay.ts',
    'New:',
    times(400, (at) => `\tsrc/${word(at)}.md`),
  );
  assertHolds(shorten(status, { budgetChars: 900 }).text, 'Unmerged:\n', 'both added: src/pay.ts');

  const commits = times(300, (at) => [
    `commit ${word(at)}0`,
    'Date: today',
    '',
    at === 200 ? '    revert the whole migration' : '    update the notes',
    '',
  ]);
  assertHolds(
    shorten(textOf(commits), { budgetChars: 900 }).text,
    `commit ${word(200)}0\nDate: today\n\n    revert the whole migration`,
  );
});

test('one line that floods a listing is shown once, with its count', () => {
  const { text } = shorten(
    textOf(
      times(3000, () => 'waiting for the lock'),
      'got it',
    ),
  );
  assert.match(text, /^\[trc: .*\]\n\[×3000\] waiting for the lock\n\[lines 2-3000\]\ngot it\n$/);
});
