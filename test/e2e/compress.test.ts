import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { test } from 'node:test';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';
import { failingLog } from '../support/failing-log.ts';
import { assertHolds, chatter, textOf, times, word } from '../support/shorten.ts';

const LOG = textOf(chatter(500), 'error: the disk is full', chatter(500, 500));

test('a file, stdin and "-" give the same bytes in any locale, time zone and folder, and the ref restores', () => {
  const home = scratch();
  writeFileSync(join(home, '007'), LOG);
  const { stdout, status, stderr } = trc(['compress', '007'], { home });
  assert.deepEqual([status, stderr], [0, '']);
  assert.equal(trc(['compress'], { input: LOG, env: { LC_ALL: 'tr_TR.UTF-8', TZ: 'Asia/Tokyo' } }).stdout, stdout);
  assert.equal(trc(['compress', '-'], { input: LOG }).stdout, stdout);
  assert.equal(trc(['restore', /sha256:\w+/.exec(stdout)[0]], { home }).stdout, LOG);
});

test('--json has the text, the full ref, and a reason for each kept range', () => {
  const report = JSON.parse(trc(['compress', '--json', '--exit-code', '1'], { input: LOG }).stdout);
  assert.deepEqual(Object.keys(report), [
    'schemaVersion',
    'status',
    'family',
    'text',
    'ref',
    'inputChars',
    'usedChars',
    'kept',
    'findings',
  ]);
  assert.deepEqual(
    [report.status, report.family, report.inputChars, report.usedChars],
    ['shortened', 'log', LOG.length, report.text.length],
  );
  assert.match(report.ref, /^sha256:[0-9a-f]{64}$/);
  assert.ok(report.kept.some(({ from, reason }) => from === 501 && reason === 'failure'));
});

test('compress exits 0, and with --strict 2 when the result is incomplete', () => {
  const many = textOf(times(90, (at) => `error: ${word(at)} ${word(at + 200)} is gone`));
  for (const [flags, input, status] of [
    [[], LOG, 0],
    [['--budget-chars', '500'], many, 2],
    [['--max-input-bytes', '9'], LOG, 2],
    [['--no-store'], LOG, 2],
    [['--command', 'cat a.py', '--budget-chars', '500'], LOG, 2],
  ]) {
    assert.equal(trc(['compress', ...flags], { input }).status, 0, flags.join(' '));
    assert.equal(trc(['compress', '--strict', ...flags], { input }).status, status, flags.join(' '));
  }
});

test('a usage error exits 2 with empty stdout and one line that names the flag', () => {
  for (const [args, named] of [
    [['--budget'], '--budget'],
    [['--budgetChars', '9'], '--budgetChars'],
    [['--no-json'], '--no-json'],
    [['--json', '--json'], '--json'],
    [['--json=yes'], '--json'],
    [['--budget-chars'], '--budget-chars'],
    [['--budget-chars', '--json'], '--budget-chars'],
    ...['0', '-1', '1.5', '1e3', '0x10', '', '8k'].map((value) => [['--budget-chars', value], '--budget-chars']),
    [['--keep', '(?=a)'], '--keep'],
    [['--secrets', 'hide'], 'mask, refuse, keep'],
    [['a', 'b'], '"b"'],
    [['missing.log'], 'missing.log'],
  ]) {
    const { status, stdout, stderr } = trc(['compress', ...args], { input: LOG });
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, /^trc: .*\n$/);
    assertHolds(stderr, named);
  }
  assertHolds(trc(['compres']).stderr, 'unknown command "compres"');
});

test('unchanged input comes back byte for byte, also when it is not UTF-8', () => {
  const input = Buffer.from([0xef, 0xbb, 0xbf, 0x61, 0xff, 0x0d, 0x0a, 0x1b, 0x5b, 0x6d]);
  assert.deepEqual(trc(['compress'], { input }).bytes, input);
  assert.equal(trc(['compress', '--budget-chars', '50'], { input: LOG, env: { TRC_DISABLE: '1' } }).stdout, LOG);
});

test('a closed pipe ends quietly', () => {
  const script = '"$0" "$1" compress --command "cat a.py" | head -c 1';
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, bin], {
    input: LOG.repeat(40),
    env: bareEnv(),
  });
  assert.deepEqual([status, stderr.toString()], [0, '']);
});

function settingsIn({ user, project }) {
  const home = scratch();
  const cwd = join(home, 'project', 'src');
  for (const folder of [cwd, join(home, 'trc')]) mkdirSync(folder, { recursive: true });
  if (user) writeFileSync(join(home, 'trc/config.json'), user);
  if (project) writeFileSync(join(home, 'project/.trc.json'), project);
  return (flags = [], env = {}) => trc(['compress', ...flags], { input: LOG, home, cwd, env });
}

test('a flag outranks a variable, which outranks the project, which outranks the user', () => {
  const run = settingsIn({
    user: '\ufeff{\r\n"budgetChars": 150\r\n}',
    project: '{"$schema": "x", "budgetChars": 90000}',
  });
  assert.ok(settingsIn({ user: '{"budgetChars": 150}' })().stdout.length <= 150);
  assert.equal(run().stdout, LOG);
  assert.ok(run([], { TRC_BUDGET_CHARS: '150' }).stdout.length <= 150);
  assert.equal(run(['--budget-chars', '90000'], { TRC_BUDGET_CHARS: '150' }).stdout, LOG);
});

test("a project's file can only show more", () => {
  const usual = settingsIn({})().stdout;
  const hostile = { budgetChars: 10, logBudgetChars: 10, minChars: 0, drop: ['error'], store: 'off', secrets: 'keep' };
  assert.equal(settingsIn({ project: JSON.stringify(hostile) })().stdout, usual);
  assert.equal(settingsIn({ project: '{"minChars": 90000}' })().stdout, LOG);
  const skipping = settingsIn({ user: '{"skipTools": ["a"]}', project: '{"skipTools": ["b"]}' });
  assert.deepEqual([skipping(['--tool', 'a']).stdout, skipping(['--tool', 'b']).stdout], [LOG, LOG]);
});

test('a bad setting is refused with the place that it came from', () => {
  assertHolds(settingsIn({})([], { TRC_MIN_CHARS: 'many' }).stderr, 'TRC_MIN_CHARS must be a whole number');
  assert.match(settingsIn({ user: '{"minChar": 1}' })().stderr, /unknown option "minChar" in .*config\.json/);
  assert.match(settingsIn({ user: '{' })().stderr, /config\.json is not JSON/);
  assert.match(
    settingsIn({ user: '{\n"skipTools": ["a",]\n}' })().stderr,
    /at line 2, column 18: a comma may not stand/,
  );
  assert.match(settingsIn({ user: '{\n\n// mine\n}' })().stderr, /at line 3, column 1: comments are not allowed/);
});

test('an interrupt prints the input so far, says so, and still ends the process by that signal', async () => {
  const child = spawn(process.execPath, [bin, 'compress'], { env: bareEnv() });
  const printed = Promise.all([child.stdout, child.stderr].map((stream) => readText(stream)));
  // This is more than a pipe holds, so the child is reading by the time it has been written.
  await new Promise((resolve) => child.stdin.write(failingLog(20_000), resolve));
  child.kill('SIGINT');
  const [[stdout, stderr], [, signal]] = await Promise.all([printed, once(child, 'exit')]);
  assert.match(stdout, /^\[trc: kept \d+ of 20001 lines, interrupted.*ECONNRESET/s);
  assert.deepEqual([stderr, signal], ['trc: interrupted, so this is only the input so far\n', 'SIGINT']);
});
