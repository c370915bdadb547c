// Failed and odd units come first and whole, each under its own heading.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, assertLacks, shorten, textOf, times, withPrefixes, word } from '../../support/shorten.ts';

const cut = (lines, command, budgetChars = 2000) => shorten(textOf(lines), { command, exitCode: 0, budgetChars });

test('failed rows are shown or counted before any healthy one', () => {
  const row = (at) =>
    `${word(at).padEnd(14)}port/app:2.4   ${at % 10 === 3 ? 'Exited (137) 2 hours ago' : 'Up 3 days'}`;
  const { text, status } = cut(['NAMES         IMAGE          STATUS', times(1000, row)], 'docker ps -a');
  const shown = text.split('Exited').length - 1;
  assert.equal(shown + Number(/(\d+) more failures/.exec(text)[1]), 100);
  assert.ok(shown > 5 * (text.split('Up 3').length - 1));
  assert.equal(status, 'incomplete');
});

test('a failed element comes with the child that names it', () => {
  const element = (at) => [
    `<Test Status="${at % 40 === 9 ? 'failed' : 'passed'}">`,
    `  <Name>${word(at)}</Name>`,
    '  <Time>1</Time>',
    '</Test>',
  ];
  const { text } = cut(['<?xml version="1.0"?>', '<Site>', times(200, element), '</Site>'], 'cat build/Test.xml');
  assertHolds(text, ...times(5, (nth) => `<Test Status="failed">\n  <Name>${word(40 * nth + 9)}</Name>`));
});

test('the one record with another host comes with its name', () => {
  const record = (at) => [
    `${word(at)}@^1.0.0:`,
    `  version "1.0.${at}"`,
    `  resolved "https://${at === 333 ? 'mirror.example.net' : 'packages.example.com'}/${word(at)}.tgz"`,
    '',
  ];
  assertHolds(cut(times(500, record), 'cat yarn.lock').text, `${word(333)}@^1.0.0:`, 'mirror.example.net');
});

test('a row never stands under the heading of another folder', () => {
  const folder = (at) => [
    ['', `    Directory: /srv/${word(at)}`, '', 'Mode     Size Name', '----     ---- ----'],
    times(3 + (at % 9), (nth) => `-a---    ${10 + nth} in-${word(at)}-${nth}.cs`),
  ];
  let heading = '';
  let rows = 0;
  for (const line of withPrefixes(cut(times(60, folder), 'Get-ChildItem -Recurse', 6000).text).split('\n')) {
    heading = /Directory: \/srv\/(\w+)/.exec(line)?.[1] ?? heading;
    const owner = / in-([a-z]+)-/.exec(line)?.[1];
    if (owner) assert.equal(owner, heading, `row ${++rows}`);
  }
  assert.ok(rows > 10);
});

test('a tree shows every top-level branch, also from a build tool', () => {
  const branch = (at) => [
    `+--- org.${word(at)}:core:1.0`,
    times(30, (nth) => `|    +--- org.dep:${word(nth)}:2.${at}`),
  ];
  assertHolds(
    cut(times(20, branch), './gradlew build dependencies').text,
    ...times(20, (at) => `org.${word(at)}:core`),
  );
});

test('prose that mentions totals is no green run', () => {
  const paragraph = (at) => [`We found that the ${times(12, (nth) => word(at * 12 + nth)).join(' ')} was sound.`, ''];
  const { family } = shorten(textOf(times(120, paragraph), '412 passed, 3 skipped in 38.20s'), { exitCode: 0 });
  assert.equal(family, 'listing');
});

test('a Python dict keeps its failed record as it was written', () => {
  const record = (at) => `{'id': ${at}, 'status': '${at === 250 ? 'failed' : 'ok'}', 'paid': True, 'note': None}`;
  assertHolds(cut([`{'rows': [${times(500, record).join(', ')}]}`]).text, "'id': 250, 'status': 'failed'");
});

test('rows that a carriage return ends are data', () => {
  const { text } = cut([times(900, (at) => `${word(at)},${at},ok`).join('\r')]);
  assertHolds(text, `${word(0)},0,ok`, `${word(1)},1,ok`);
  assertLacks(text, 'redraw');
});

test('a query finds text beside a script, in a footer and with decomposed accents', () => {
  const paragraphs = times(200, (at) => `<p>The ${word(at)} is an ordinary thing.</p>`);
  const page = textOf(
    ['<!doctype html>', '<html><body>', paragraphs, '<script>', 'var a;', '</script><p>A warranty of seven years</p>'],
    [paragraphs, '<p>Le cafe\u0301 ferme</p>', paragraphs, '<footer>', '<p>Phone: 555-0199</p>', '</footer>'],
  );
  const answers = { warranty: 'seven years', café: 'ferme', phone: '555-0199' };
  for (const [query, fact] of Object.entries(answers))
    assertHolds(shorten(page, { query, budgetChars: 600 }).text, fact);
});
