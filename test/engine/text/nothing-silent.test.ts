// Carriage returns, NULs, other encodings and huge lines: where text could go without a marker.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { asDisplayed } from '../../../lib/engine/input/terminal.ts';
import { compressStream } from '../../../lib/operations/compress.ts';
import { reportOf } from '../../../lib/operations/outcome.ts';
import { restoreText } from '../../../lib/operations/restore.ts';
import { memoryStore } from '../../../lib/store/memory.ts';
import {
  assertHolds,
  chatter,
  keptLinesOf,
  passes,
  requestFor,
  shorten,
  textOf,
  times,
  word,
} from '../../support/shorten.ts';
import { noise } from '../../support/store.ts';

const CURL_START = '  0     0    0     0    0     0      0      0 --:--:-- --:--:-- --:--:--     0';
const CURL_END = '100 44000  100 44000    0     0  28512      0  0:00:01  0:00:01 --:--:-- 28509';
const prose = (words, from = 0) => times(words, (at) => word(from + at)).join(' ');

async function stored(bytes, options = {}) {
  const store = memoryStore();
  const report = reportOf(await compressStream([bytes], requestFor(options), store));
  return { ...report, restore: (selection) => restoreText(store, report.ref, selection, { kind: 'shell' }) };
}

test('a state that the next one replaces goes', () => {
  const lines = [
    ['travis_time:end:0a1b:duration=5', '\x1b[0Knpm test'],
    ['Receiving objects:  70% (1676/2393), 1.2 MiB | 3 MiB/s', 'Receiving objects: 100% (2393/2393), done.  '],
    ['Unpacking:  11% (1/9)', 'Unpacking:  82% (8/9)', 'remote: Total 9'],
    ['(Reading database ... ', '(Reading database ... 5%', '(Reading database ... 100%'],
    ['0% [Waiting for headers]', '                        ', 'Hit:1 stable InRelease'],
    ['[1/9] Generating undo.h', '[2/9] Linking nvim'],
    ['    opens a window: \x1b[2K', '  1) closes it'],
    ['===( 1;0  0/? )==========', '===( 2;0  1/? )==========', '     ', 't1.sh ... ok'],
    ['collecting 9 items', '\x1b[Kcollecting 11 items'],
    ['⠋ resolving', '⠙ resolving', 'resolving: done'],
    ['Executed 5 of 90 (1 FAILED)', '\x1b[2KExecuted 6 of 90 (2 FAILED)'],
    [CURL_START, CURL_END],
  ];
  for (const states of lines) assert.equal(asDisplayed(states.join('\r')), asDisplayed(states.at(-1)));
});

test('any other text before a carriage return stays', () => {
  const lines = [
    "cp: cannot stat 'build/app.tar\r': No such file",
    '/bin/sh: 1: ./build.sh: /bin/bash\r: bad interpreter',
    'ERROR: disk full\rprogress 50%',
    'test_3 FAILED [ 10%]\rtest_4 FAILED [ 11%]',
    'job 5 failed\rjob 6 failed',
    '    Test.run (node:test_runner/test:796:25)\r    Test.start (node:test_runner/test:702:17)',
    'id,name\r1,Ada\r2,Grace',
    '1,2,3\r1,2,30',
    '1,item 1,7%\r2,item 2,14%\r3,item 3,21%',
    '1;item 1;7\r2;item 2;14',
    '1\titem 1\t7\r2\titem 2\t14',
    'coverage is 85% in cart.ts\rwritten to out/',
    `${CURL_START}<html>the body\r${CURL_END}and its end`,
  ];
  for (const line of lines) assert.equal(asDisplayed(line), line);
  assert.equal(asDisplayed('    Expected 2000\r    \r    to be 1999'), '    Expected 2000\r    to be 1999');
  assert.equal(asDisplayed("grep: 'a\r\x1b[m\x1b[K' is absent"), "grep: 'a\r' is absent");
  assert.equal(asDisplayed(`${prose(100)}\r\x1b[Kdone`), `${prose(100)}\rdone`);
});

test("a body that curl's meter interrupts is shown, or inside a marker", () => {
  const line = `${CURL_START}${prose(5000)}\r${CURL_END}${prose(400, 7)}`;
  const { text } = shorten(`  % Total    % Received\n\r${CURL_START}\r${line}\n`, { command: 'curl example.test' });
  assert.match(text, /^\[trc: 2 lines, 1 in part, 1 redraw removed/);
  keptLinesOf(text, ['  % Total    % Received', line]);
});

test('a log with CR line ends keeps each failure and its totals', () => {
  const failures = times(5, (at) => `tests/test_cart.py::test_${at} FAILED`);
  for (const count of [40, 400]) {
    const log = [
      ...failures.flatMap((failure, at) => [...passes(count, at * count), failure]),
      ...passes(count),
      '5 failed',
    ];
    assertHolds(shorten(`${log.join('\r')}\r`, { exitCode: 1 }).text, ...failures, '5 failed');
  }
});

test('a failure among redraws is kept, and the redraws are counted', () => {
  for (const count of [300, 3000]) {
    const { text } = shorten([...chatter(count), 'ERROR: it broke', ...chatter(count)].join('\r\x1b[K'));
    assertHolds(text, `${2 * count - 1} redraws removed`, 'ERROR: it broke');
  }
  assertHolds(shorten(textOf(chatter(300), 'fetching\rERROR: disk full\r50%', chatter(300))).text, 'ERROR: disk full');
});

test('a run of NULs, a block of binary or another encoding does not hide a log', async () => {
  const error = 'ERROR: connection refused';
  const log = Buffer.from(textOf(chatter(400), error, chatter(400)));
  const gbk = Buffer.from(`${'d5fdd4dab1e0d2ebc4a3bfe9'.repeat(3)}0a`.repeat(300), 'hex');
  for (const parts of [
    [Buffer.alloc(4096), log],
    [Buffer.alloc(200_000), log],
    [Buffer.alloc(70_000, '\n'), log],
    [noise(9000), log],
    [gbk, `${error}\n`, gbk],
  ]) {
    assertHolds((await stored(Buffer.concat(parts.map((part) => Buffer.from(part))))).text, `\n${error}\n`);
  }
  assertHolds(shorten(textOf(chatter(400), '\0'.repeat(4096) + error)).text, '4096 NULs removed', `\n${error}\n`);
});

test('no cut in a long line leaves half an escape code behind', () => {
  const link = '\x1b]8;;https://example.com/9\x1b\\';
  const coloured = (count, code) => times(count, (at) => `${code}${word(at)}`).join('');
  const bodyOf = (text) => text.slice(text.indexOf('\n')).replace(/\[…\d+ chars\]/g, '');
  for (const shift of times(12, (at) => 'a'.repeat(3 * at))) {
    // Read in slices.
    const sliced = shift + coloured(2000, link);
    keptLinesOf(shorten(`${sliced}\n`, { budgetChars: 600 }).text, [asDisplayed(sliced)]);

    // Only the head and tail, of one line and of several.
    for (const lines of [[sliced + shift], [sliced, 'b', sliced + shift]]) {
      const { text } = shorten(textOf(lines), { budgetChars: 600, maxInputBytes: 1000 });
      assertHolds(text, 'head and tail only');
      assert.match(bodyOf(text).replace('[line 2]', ''), /^[a-z\n]{50,}$/);
    }

    // Split into parts for a query.
    const huge = `${shift}${coloured(30, '\x1b[38;5;9m')}needle${coloured(900, '\x1b[38;5;9m')}\n`;
    assert.match(bodyOf(shorten(huge, { budgetChars: 2500, query: 'needle' }).text), /^[a-z\n]{50,}$/);
  }
});

test('of binary data the readable parts are shown, within the budget', async () => {
  const message = 'curl: (18) transfer closed with 5 bytes remaining';
  for (const size of [20_000, 1_500_000]) {
    const bytes = Buffer.concat([noise(size), Buffer.from(`\x01${message}\n`)]);
    const { text } = await stored(bytes);
    assertHolds(text, 'not text', 'not screened for secrets', message);
    keptLinesOf(text, bytes.toString().slice(0, -1).split('\n'));
  }
  const bytes = Buffer.concat([noise(9000), Buffer.from(`\n${message}\n`)]);
  for (const budgetChars of [1, 60, 200, 260])
    assert.ok((await stored(bytes, { budgetChars })).text.length <= budgetChars);
});

test('UTF-16 with a byte order mark reads, is screened and is searched like any other text', async () => {
  const token = `ghp_${'MDquOwxu9AVGuSB5K87rAaz2XvPJb9xgLiMz'}`;
  const logWith = (secret) => textOf(chatter(400), `ERROR: 磁盘 is full for ${secret}`, chatter(400));
  const withoutRef = (text) => text.replace(/sha256:\w+/, '');
  const plain = await stored(Buffer.from(logWith(token)));
  for (const inOrder of [(bytes) => bytes, (bytes) => bytes.swap16()]) {
    const encoded = (text) => inOrder(Buffer.from(`\ufeff${text}`, 'utf16le'));
    const { text, restore } = await stored(encoded(logWith(token)));
    assert.equal(withoutRef(text), withoutRef(plain.text));
    assertHolds(text, 'is full for [masked-1]');
    for (const selection of [{ find: '磁盘' }, { query: '磁盘' }, { lines: '400:402' }])
      assert.equal((await restore(selection)).text, (await plain.restore(selection)).text);
  }
});

test('a part that is not text says that it was not screened', async () => {
  const log = textOf(chatter(400), 'ERROR: the disk is full', chatter(400));
  const mixed = Buffer.concat([Buffer.from(log), Buffer.from('appended by PowerShell\n', 'utf16le')]);
  assertHolds((await stored(mixed)).text, 'parts that are not text not screened for secrets');
});

test('a failure is shown wherever it is in a huge line, even after a mere word of trouble', () => {
  const failure = 'ERROR: quota exceeded';
  const places = [
    [45_000, 5500],
    [45_000, 8000],
    [45_000, 11_500],
    [16_375, 30_000],
    [32_760, 100],
    [9000, 9000],
  ];
  for (const [before, after] of places) {
    const line = `a wrong guess ${'word '.repeat(before / 5)}${failure} ${'more '.repeat(after / 5)}`;
    for (const exitCode of [undefined, 1]) {
      const { text } = shorten(line, { exitCode });
      assertHolds(text, failure);
      keptLinesOf(text, [line]);
    }
  }
});

/** Each piece of a line as it is written, and what a reader must get of it. The generator knows; the product must tell. */
const same = (text) => ({ raw: text, shown: text });
const PIECES = [
  (n) => same(prose(1 + (n % 9), n)),
  (n) => same(`ERROR: ${prose(3, n)}`),
  (n) => same(`cannot stat '${word(n)}\r': no such ${word(n + 1)}`),
  (n) => same(times(n, (at) => `${word(at)} ${word(n + 500)}:${word(at + 900)}.`).join('\r')),
  (n) => same(`${prose(n * 40)} Error: 語😀 ${prose(n * 30, n)}`),
  (n) => same(`\ufffd\ufffd ${word(n)}`),
  (n) => ({ raw: `\x1b[31m${word(n)}\x1b[0m`, shown: word(n) }),
  (n) => ({ raw: `${'\0'.repeat(n * 100)}${word(n)}`, shown: word(n), nuls: n * 100 }),
];
const piece = fc.tuple(fc.constantFrom(...PIECES), fc.integer({ min: 1, max: 90 })).map(([make, n]) => make(n));
const line = fc
  .tuple(fc.constantFrom(0, 0, 1, 5, 2000), fc.array(piece, { minLength: 1, maxLength: 3 }), fc.boolean())
  .map(([redraws, pieces, isCrlf]) => ({
    raw: `${times(redraws, (at) => `fetching ${at}%\r\x1b[K`).join('')}${pieces.map(({ raw }) => raw).join(' ')}${isCrlf ? '\r' : ''}`,
    shown: pieces.map(({ shown }) => shown).join(' '),
    redraws,
    nuls: pieces.reduce((sum, { nuls = 0 }) => sum + nuls, 0),
  }));

test("every printable character is shown, inside a marker's range, or of a kind that the header names", () => {
  const options = fc.record({ budgetChars: fc.integer({ min: 600, max: 20_000 }), exitCode: fc.nat(1) });
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 12 }), options, (lines, chosen) => {
    const { text, status } = shorten(textOf(lines.map(({ raw }) => raw)), chosen);
    fc.pre(status !== 'unchanged');
    assert.ok(text.length <= chosen.budgetChars && text.isWellFormed());
    keptLinesOf(
      text,
      lines.map(({ shown }) => shown),
    );
    for (const [kind, note] of [
      ['redraws', /(\d+) redraws? removed/],
      ['nuls', /(\d+) NULs removed/],
    ]) {
      const named = Number(note.exec(text.split('\n')[0])?.[1] ?? 0);
      assert.equal(
        named,
        lines.reduce((sum, each) => sum + each[kind], 0),
        kind,
      );
    }
  });
  fc.assert(property, { seed: 15, numRuns: 120, endOnFailure: true });
});
