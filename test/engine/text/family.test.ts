import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toBytes } from '../../../lib/base/bytes.ts';
import { compressStream } from '../../../lib/operations/compress.ts';
import { assertHolds, assertLacks, chatter, requestFor, shorten, textOf, times, word } from '../../support/shorten.ts';

test('a green run is known by its closing line, with no hints', () => {
  const closings = [
    'All 600 checks passed',
    '[INFO] BUILD SUCCESS',
    '480 examples, 0 failures',
    '    Finished `dev` profile in 3.9s',
    'Successfully installed a-1.0',
    '[100%] Built target app',
  ];
  for (const closing of closings) {
    const { family, text } = shorten(
      textOf(
        times(600, (at) => `working on ${word(at)} in ${at}ms`),
        closing,
      ),
    );
    assert.ok(family === 'log' && text.length < 400, text);
    assertHolds(text, closing);
  }
});

test('rows stay a listing although they have times, error rates or a failed status', () => {
  const listings = [
    times(140, (at) => `2025-03-01T12:10:${10 + (at % 50)}Z step ${at} loss=0.${900 - at}`),
    times(140, (at) => `Epoch ${at}: train error: ${at % 20}% test error: ${at % 30}%`),
    times(160, (at) => `would delete stack ${word(at)}  status ${at % 9 ? 'READY' : 'FAILED'}`),
    ['usage: tool [option]', times(140, (at) => `${word(at)}: error: shown when the ${word(at + 1)} is not there`)],
  ];
  for (const text of listings.map((lines) => textOf(lines))) {
    assert.ok(text.length > 5000);
    assert.equal(shorten(text).text, text);
  }
});

test('a shortened listing keeps its times, and a log loses those of any runner', () => {
  const series = times(2000, (at) => `12:${10 + (at % 50)}:00 reading ${at}`);
  assertHolds(shorten(textOf(series)).text, `\n${series[0]}\n`);

  const stamps = [
    '2026-01-02T03:04:05.1234567Z ',
    'unit\tRun tests\t2026-01-02T03:04:05.1234567Z ',
    '2026-01-02T03:04:05.123456Z 01O ',
    '[2026-01-02T03:04:05.123Z] ',
    '[2026-01-02 03:04:05] ',
    '2026-01-02T03:04:05.123+00:00 ',
    '03:04:05 ',
    '[03:04:05]i: ',
    '\x1b_bk;t=1700000001000\x07',
  ];
  for (const stamp of stamps) {
    const { text } = shorten(textOf([...chatter(300), 'error: gave up', ...chatter(300)].map((line) => stamp + line)));
    assertHolds(text, `\n${stamp.startsWith('unit') ? 'unit\tRun tests\t' : ''}error: gave up\n`);
    assertLacks(text, '03:04', '_bk');
  }
});

test('a failure that is no row makes a log of what began as a listing', () => {
  const rows = times(400, (at) => `aws_bucket.${word(at)}: Refreshing state... [id=${at}]`);
  const { family, text } = shorten(
    textOf(rows, '╷', '│ Error: Invalid value', '│ ', '│   on main.tf line 11, in resource "a":', '╵'),
  );
  assert.equal(family, 'log');
  assertHolds(text, 'Error: Invalid value', 'main.tf line 11');
});

test('a line that differs from all others in one word is kept', () => {
  const events = times(900, (at) => `event: {"i":${at},"type":"${at === 450 ? 'reset' : 'delta'}"} .`);
  assertHolds(shorten(textOf(events), { budgetChars: 700 }).text, events[450]);
});

const QUOTING_ERRORS = {
  'a document': times(60, (at) => [
    `## When ${word(at)} breaks`,
    '',
    '```',
    `Error: ${word(at)} failed`,
    `    at run (src/${word(at)}.js:3:1)`,
    '```',
    '',
  ]),
  "a chart's values": times(100, (at) => [
    `${word(at)}:`,
    '  onError: FAIL',
    '  logLevel: ERROR',
    `  failureThreshold: ${at}`,
  ]),
  'an environment': times(300, (at) => `${word(at).toUpperCase()}_LOG_LEVEL=${at % 3 ? 'ERROR' : 'FATAL'}`),
  'a search of logs': times(120, (at) => `logs/${word(at)}.txt:${at}:ERROR connection refused: exit code 1`),
};

for (const [name, lines] of Object.entries(QUOTING_ERRORS)) {
  test(`failure words do not make a log of ${name}`, () => {
    for (const hints of [{ exitCode: 0 }, { exitCode: 0, command: 'bash -lc "./show.sh"' }]) {
      assert.equal(shorten(textOf(lines), hints).family, 'listing');
    }
  });
}

test('a command that shows something gives a log only if it broke', () => {
  const crash = textOf(
    chatter(300),
    'Traceback (most recent call last):',
    '  File "<stdin>", line 3, in f',
    'KeyError: 7',
  );
  const command = "python3 - <<'EOF'\nlatest = load()\nEOF";
  assert.equal(shorten(crash, { command, exitCode: 1 }).family, 'log');
  assert.equal(shorten(crash, { command, exitCode: 0 }).family, 'listing');
});

test('what the agent bounded or filtered itself gets the largest budget', () => {
  const run = textOf(chatter(320), '320 passed');
  assert.equal(shorten(run, { command: 'npm test' }).status, 'shortened');
  for (const command of ['npm test 2>&1 | tail -400', 'npm test | grep step'])
    assert.equal(shorten(run, { command }).text, run);
});

test('an exit code that comes only with the end of the output decides too', async () => {
  for (const [exitCode, family] of [
    [0, 'listing'],
    [3, 'log'],
  ]) {
    async function* run() {
      yield toBytes(textOf(chatter(900)));
      return exitCode;
    }
    assert.equal((await compressStream(run(), requestFor(), undefined)).family, family);
  }
});

test("an issue that quotes a CI runner's marks is a listing, and a job's log that was fetched is not", () => {
  const marks = ['##[group]Run make', '##[error]Process completed with exit code 2.'];
  const comments = times(80, (at) => [
    `author:\t${word(at)}`,
    'edited:\tfalse',
    'status:\tnone',
    '--',
    marks[at % 2],
    '--',
  ]);
  assert.equal(shorten(textOf(comments), { command: 'gh issue view 7 --comments', exitCode: 0 }).family, 'listing');
  assert.equal(
    shorten(textOf(marks[0], chatter(300), marks[1]), { command: 'curl -sL "$JOB"', exitCode: 0 }).family,
    'log',
  );
});
