// What only repeats goes before anything that informs, and nothing goes unmarked.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bestPrefixes, prefixesOf } from '../../../lib/engine/print/prefixes.ts';
import {
  assertHolds,
  chatter,
  keptLinesOf,
  shorten,
  textOf,
  times,
  withPrefixes,
  word,
} from '../../support/shorten.ts';

const bodyOf = (text) => withPrefixes(text.slice(text.indexOf('\n') + 1));
const hits = (count) =>
  times(count, (at) => `packages/server/src/billing/${word(at >> 4)}.ts:${at + 1}:  charge(${word(at)});`);

test('a prefix is a folder, a file or the label of a stream, and never a time or a word', () => {
  assert.deepEqual(prefixesOf('server/src/a.ts:3: x/y'), ['server/', 'server/src/', 'server/src/a.ts']);
  assert.deepEqual(prefixesOf('C:\\work\\a.cs(3,1): x'), ['C:\\work\\', 'C:\\work\\a.cs']);
  assert.deepEqual(prefixesOf('api-1  | started'), ['api-1  | ']);
  assert.deepEqual(prefixesOf('@shop/ui:test: ok'), ['@shop/ui:test: ']);
  assert.deepEqual(prefixesOf('2026/03/03 10:00:00 started'), []);
  assert.deepEqual(prefixesOf('Downloading the index'), []);
});

test('a prefix is used only where it pays for its marker', () => {
  const [long, other] = ['packages/server/src/', 'packages/client/src/'];
  assert.deepEqual(bestPrefixes([[long], [other], [long]]), ['', '', '']);
  assert.deepEqual(bestPrefixes([[], ...times(4, () => [long]), []]), ['', long, long, long, long, '']);
});

test('a listing loses no line where prefixes alone save a fifth, within its budget or a little over', () => {
  for (const count of [100, 250, 435]) {
    const input = textOf(hits(count));
    const { text, status } = shorten(input);
    assert.equal(status, 'shortened');
    assert.match(text, new RegExp(`^\\[trc: all ${count} lines\\. Original `));
    assert.equal(bodyOf(text), input);
    assert.equal(shorten(text).text, text);
  }
});

test('the room that prefixes free is filled, and the budget holds', () => {
  const lines = hits(2000);
  for (const budgetChars of [500, 3000, 9000]) {
    const { text } = shorten(textOf(lines), { budgetChars });
    assert.ok(text.length <= budgetChars && text.length > budgetChars - 120, `${text.length} of ${budgetChars}`);
    keptLinesOf(text, lines);
  }
});

test('a log loses no line where it fits without its colours', () => {
  const lines = [...chatter(100), 'error: gave up'];
  const { text, family } = shorten(textOf(lines.map((line) => `\x1b[1m\x1b[38;5;208m${line}\x1b[39m\x1b[22m`)), {
    exitCode: 1,
  });
  assert.equal(family, 'log');
  assert.equal(bodyOf(text), textOf(lines));
});

test("a line that looks like a prefix marker is labelled as the source's", () => {
  const { text } = shorten(textOf('[prefix src/]', '[prefix]', hits(200)));
  assertHolds(text, '\n[source] [prefix src/]\n[source] [prefix]\n');
});

test('no gap marker is longer than what it hides', () => {
  const lines = times(200, (at) => [
    `FAIL ${word(at)}`,
    `  Error: ${word(at + 1)} broke`,
    ['', 'ok', '}', 'a b'][at % 4],
  ]).flat();
  const { text } = shorten(textOf(lines), { budgetChars: 2000, exitCode: 1 });
  for (const [marker, from, to = from] of text.matchAll(/^\[lines? (\d+)(?:-(\d+))?.*\]$/gm)) {
    assert.ok(lines.slice(from - 1, to).join('\n').length >= marker.length, marker);
  }
  assertHolds(text, `broke\nok\nFAIL`);
});

test('a header never counts a folded line as kept whole', () => {
  const { text } = shorten(textOf('short', 'long '.repeat(9000)));
  assert.match(text, /^\[trc: 2 lines, 1 in part\./);
});

test("a CI job's name stays as a prefix, and the header says that the times are gone", () => {
  const job = (name, lines) => lines.map((line) => `${name}\tRun tests\t2026-01-02T03:04:05.1234567Z ${line}`);
  const log = textOf(
    job('linux', [...chatter(300), 'error: no disk']),
    job('macos', [...chatter(300), 'error: no key', '  in the keychain', '  of this user', '  or of the system']),
  );
  const { text } = shorten(log, { budgetChars: 900 });
  assert.match(text, /^\[trc: .*times removed/);
  assertHolds(
    text,
    '[prefix macos\tRun tests\t]',
    'linux\tRun tests\terror: no disk',
    'macos\tRun tests\terror: no key',
  );
});

test('the times that a command asked for stay in a log', () => {
  const log = textOf(
    [...chatter(400), 'panic: no route', ...chatter(9)].map((line) => `2026-01-02T03:04:05.123456789Z ${line}`),
  );
  const { text, family } = shorten(log, { command: 'kubectl logs api --timestamps' });
  assert.equal(family, 'log');
  assertHolds(text, '2026-01-02T03:04:05.123456789Z panic: no route');
  assert.doesNotMatch(text, /times removed/);
});
