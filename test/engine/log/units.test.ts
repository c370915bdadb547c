import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chatter, passes, shorten, textOf, times, word } from '../../support/shorten.ts';

/** Each layout gives one failure's lines from its name, message and place. No rule knows any of them. */
const LAYOUTS = {
  'title, then indented fields': (name, message, place) => [
    `FAILED check ${name}`,
    `    why: ${message}`,
    `    where: ${place}`,
  ],
  'plain heading over a labelled message': (name, message, place) => [
    `scenario ${name}`,
    `  error: ${message}`,
    `  at ${place}`,
  ],
  'banner and blank lines': (name, message, place) => [
    `#### ${name} ####`,
    '',
    `AssertionError: ${message}`,
    '',
    `    at ${place}`,
    '',
  ],
  'flat paragraphs': (name, message, place) => [`Case: ${name}`, `Error: ${message}`, `File: ${place}`, ''],
  'flat records with nothing between': (name, message, place) => [
    `Case: ${name}`,
    `Error: ${message}`,
    `File: ${place}`,
  ],
  'verdict last': (name, message, place) => [
    `CHECK ${name}`,
    `  detail: ${message}`,
    `  source: ${place}`,
    '  result: FAILED',
  ],
  'numbered captions': (name, message, place, at) => [`  ${at + 1}) ${name}`, `     ${message}`, `     # ${place}`, ''],
  'place before the message': (name, message, place) => [`>> ${name}`, `   ${place}`, `   Fehler: ${message}`],
  'a drawn box': (name, message, place) => [`┌ ${name} `, `│ error: ${message}`, `└ ${place}`],
  'status before the message': (name, message, place) => [
    `test: ${name}`,
    'status: failed',
    `message: ${message}`,
    `file: ${place}`,
  ],
  'a level on every line': (name, message, place) =>
    [`check ${name} failed`, `  ${message}`, `  at ${place}`].map((line) => `12:00:10 ERROR ${line}`),
  'cross marks': (name, message, place) => [` ✗ ${name}`, `   ${message}`, `   ${place}`],
  'flat lines under a title': (name, message, place) => [`[FAIL] ${name}`, `reason -> ${message}`, `see ${place}`],
  'no failure word but the comparison': (name, message, place) => [`probe ${name}`, `   ${message}`, `   in ${place}`],
};

const MESSAGES = {
  similar: (at) => `expected ${at + 100} but got ${at + 300}`,
  different: (at) => `expected the ${word(at + 500)} to hold ${word(at + 700)} but got ${word(at + 900)}`,
};

for (const [layout, linesOf] of Object.entries(LAYOUTS)) {
  for (const [sort, messageOf] of Object.entries(MESSAGES)) {
    for (const spacing of [0, 5]) {
      test(`60 failures, ${layout}, ${sort} messages, ${spacing} lines between: whole, named or counted`, () => {
        const failures = times(60, (at) => [
          `${word(at)} handles ${word(at + 200)}`,
          messageOf(at),
          `suite/${word(at)}.chk:${at + 11}`,
        ]);
        const body = failures.map((parts, at) => [linesOf(...parts, at), passes(spacing, at * spacing)]);
        const { text } = shorten(textOf(chatter(80), '', body, '', 'ran 900 checks'), {
          budgetChars: 4000,
          exitCode: 1,
        });

        const shown = failures.map((parts) =>
          parts.map((part) => text.includes(`${part}\n`) || text.includes(`${part} `)),
        );
        const whole = shown.filter((parts) => parts.every(Boolean)).length;
        assert.ok(whole >= 10, text);
        const named = shown.filter(([name, ...details]) => name && !details.some(Boolean)).length;
        assert.equal(shown.filter((parts) => parts.some(Boolean)).length, whole + named, text);
        assert.equal(Number(/(\d+) more failure/.exec(text)?.[1] ?? 0), 60 - whole - named, text);
        // Names come before more detail.
        assert.ok(whole === 10 || whole + named === 60, text);
      });
    }
  }
}
