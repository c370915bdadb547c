import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { test } from 'node:test';
import { compressStream, recordSaving } from '../../lib/operations/compress.ts';
import { compressOptions } from '../../lib/options/compress.ts';
import { settle } from '../../lib/options/option.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { bareEnv, bin, root, scratch, trc } from '../support/cli.ts';
import { runNode } from '../support/processes.ts';
import {
  everythingUnder,
  failingLog,
  filesUnder,
  idOf,
  KEY,
  OTHER_KEY,
  pathsUnder,
  refIn,
  refOf,
} from '../support/store.ts';

const input = failingLog();
const ref = refOf(input);

const entryFile = (home) => join(home, 'trc/store/entries', idOf(ref));
const statsOf = (home) => JSON.parse(trc(['stats', '--json'], { home }).stdout);
const statusOf = (args, options) => JSON.parse(trc(['compress', '--json', ...args], options).stdout).status;

/** Runs `compress` after a line of shell. */
function compressAfter(prelude, home, args = []) {
  const words = ['-c', `${prelude}; exec "$@"`, 'sh', process.execPath, bin, 'compress', ...args];
  return spawnSync('sh', words, { input, cwd: home, env: bareEnv(home), encoding: 'utf8' });
}

function assertNotRecoverable({ status, stdout }, why) {
  assert.equal(status, 0);
  assert.ok(stdout.includes(`not recoverable: ${why}`), stdout);
  assert.equal(refIn(stdout), undefined);
  assert.ok(stdout.includes('assert 41 == 42') && stdout.length <= 4000);
}

function assertNotRestored(options, why) {
  const { status, stdout, stderr } = trc(['restore', ref], options);
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, why);
}

test('one process restores what another shortened, from another folder and with only HOME set', () => {
  const [home, env] = [scratch(), { TRC_HOME: undefined }];
  const bytes = Buffer.concat([Buffer.from(input), Buffer.from([0xff, 0xc3, 0x0d, 0x0a])]);
  const project = scratch();
  const { stdout } = trc(['compress'], { input: bytes, home, env, cwd: project });
  assert.ok(bytes.equals(trc(['restore', refIn(stdout)], { home, env, cwd: scratch() }).bytes));
  assert.deepEqual(pathsUnder(project), []);
  const [keyFile] = filesUnder(home).filter((file) => file.endsWith('/key'));
  assert.deepEqual(filesUnder(dirname(keyFile)), [keyFile]);
});

test('diskStore() is the store of the command line', async () => {
  const home = scratch();
  trc(['compress'], { input, home });
  const script = `const { diskStore } = await import(${JSON.stringify(join(root, 'lib/store/index.ts'))});
    for await (const chunk of (await diskStore().read('${ref}')).chunks()) process.stdout.write(chunk);`;
  const { stdout } = await runNode(['--import', import.meta.resolve('tsx'), '--input-type=module', '-e', script], {
    home,
  });
  assert.equal(stdout, input);
});

test('under umask 000 nothing is open to others, and no result, command or session lies in plain text', () => {
  const home = scratch();
  const args = ['--command', 'pytest -k plum', '--session', '../../pear', '--tool', '../../quince'];
  assert.ok(refIn(compressAfter('umask 000', home, args).stdout));
  for (const path of pathsUnder(home)) assert.equal(statSync(path).mode & 0o077, 0, path);
  assert.doesNotMatch(everythingUnder(home).replaceAll(home, ''), /PASSED|plum|pear|quince/);
});

test('a store that cannot keep the original costs the ref and nothing else', () => {
  assertNotRecoverable(trc(['compress', '--store-max-entry-bytes', '999'], { input }), 'over --store-max-entry-bytes');
  assertNotRecoverable(trc(['compress'], { input, env: { TRC_STORE_MAX_BYTES: '999' } }), 'over --store-max-bytes');
  assertNotRecoverable(trc(['compress'], { input, env: { TRC_KEY: 'hunter2' } }), 'TRC_KEY must be 64 hex digits');
  assertNotRecoverable(trc(['compress'], { input, env: { TRC_HOME: join(bin, 'x') } }), 'a file is where');
  assertNotRecoverable(trc(['compress'], { input, env: { TRC_STORE: 'off' } }), 'storing is off');
  const home = scratch();
  assertNotRecoverable(compressAfter('ulimit -f 8', home), 'the file size limit was reached');
  assert.deepEqual(pathsUnder(join(home, 'trc/store/tmp')), []);
});

test('a miss says which kind it is, and shortening again mends each', () => {
  const home = scratch();
  assertNotRestored({ home }, /unknown ref/);
  for (const [spoil, why] of [
    [() => truncateSync(entryFile(home), 5000), /damaged/],
    [() => utimesSync(entryFile(home), 1e9, 1e9), /expired/],
    [() => writeFileSync(join(home, 'trc/key'), OTHER_KEY), /wrong key/],
    [() => trc(['compress', '--store-max-entries', '1'], { input: failingLog('other'), home }), /evicted/],
  ]) {
    trc(['compress'], { input, home });
    assert.equal(trc(['restore', ref], { home }).stdout, input);
    spoil();
    assertNotRestored({ home }, why);
  }
});

test('a store that is not one is refused, and its value is not shown', () => {
  const { status, stdout, stderr } = trc(['compress'], { input, env: { TRC_STORE: 'redis:/:hunter2@127.0.0.1' } });
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /^trc: TRC_STORE .* must be disk, memory, off, or/);
  assert.doesNotMatch(stderr, /hunter2/);
});

test('with TRC_KEY no key file is made, and the memory store makes no file and no dead ref', () => {
  const home = scratch();
  assertNotRecoverable(trc(['compress'], { input, home, env: { TRC_STORE: 'memory' } }), 'the memory store ends');
  assert.deepEqual(pathsUnder(home), []);
  trc(['compress'], { input, home, env: { TRC_KEY: KEY } });
  assertNotRestored({ home }, /key file is missing/);
  assert.equal(trc(['restore', ref], { home, env: { TRC_KEY: KEY } }).stdout, input);
});

test('the same output again in a session is a notice, whose ref works even if the entry was damaged', () => {
  const [home, args] = [scratch(), ['--session', 'first', '--exit-code', '1']];
  assert.equal(statusOf(args, { input, home }), 'shortened');
  truncateSync(entryFile(home), 5000);
  const { status, text } = JSON.parse(trc(['compress', '--json', ...args], { input, home }).stdout);
  assert.equal(status, 'reused');
  assert.ok(text.length <= 400 && text.includes('exit 1') && /assert 41 == 42|1 failed/.test(text), text);
  assert.equal(trc(['restore', refIn(text)], { home }).stdout, input);
  assert.equal(statsOf(home).totals.reused, 1);
});

test('there is no notice in another session, with none, for other bytes or after a reset', () => {
  const home = scratch();
  for (const args of [['--session', 'first'], ['--session', 'second'], [], []]) {
    assert.equal(statusOf(args, { input, home }), 'shortened');
  }
  assert.equal(statusOf(['--session', 'first'], { input: `${input}\n`, home }), 'shortened');
  trc(['reset'], { home });
  assert.equal(statusOf(['--session', 'first'], { input, home }), 'shortened');
});

test('statistics count what was printed, and a full restore cancels the saving', () => {
  const home = scratch();
  const { stdout } = trc(['compress', '--tool', 'Bash'], { input, home });
  trc(['compress', '--tool', 'Bash'], { input: 'too short to shorten\n', home });
  assert.equal(statsOf(home).totals.charsSaved, input.length - stdout.length);
  trc(['restore', ref], { home });
  const { byTool, held } = statsOf(home);
  const chars = { charsIn: input.length, charsOut: stdout.length, charsRestored: input.length };
  assert.deepEqual(byTool, [
    { tool: 'Bash', results: 1, reused: 0, restores: 1, ...chars, charsSaved: -stdout.length },
  ]);
  assert.deepEqual(held, { entries: 1, bytes: input.length });
  assert.match(trc(['stats'], { home }).stdout, /^Bash +1 +1 /m);
});

test('list shows each original with its tool, size and age, the last used first', () => {
  const home = scratch();
  assert.equal(trc(['list'], { home }).stdout, 'No originals are held.\n');
  trc(['compress', '--tool', 'Bash'], { input, home });
  trc(['compress'], { input: `${input}!`, home });
  const { originals } = JSON.parse(trc(['list', '--json'], { home }).stdout);
  assert.deepEqual(
    originals.map(({ tool, size }) => [tool, size]),
    [
      [null, input.length + 1],
      ['Bash', input.length],
    ],
  );
  const row = `${originals[1].ref.slice(0, 23)} +[\\d.]+ KiB +\\d+ s  Bash`;
  assert.match(trc(['list'], { home }).stdout, new RegExp(`^Ref +Size +Age +Tool\\n.* -\\n${row}\\n$`));
});

test('a huge result earns no more than its host would have sent', async () => {
  const store = memoryStore();
  const request = { settings: settle(compressOptions, {}), clock: () => 0 };
  const outcome = await compressStream([Buffer.from(input.repeat(50))], request, store);
  await recordSaving(store, outcome, undefined, 30_000);
  assert.equal((await store.stats()).totals.charsSaved, 30_000 - outcome.usedChars);
});

test('reset removes all that the store wrote and nothing else, even with the store turned off', () => {
  const home = scratch();
  trc(['compress', '--session', 'first'], { input, home });
  const others = [
    'backups/a.json',
    'config.json',
    'store/entries/mine',
    'store/mine',
    'store/tmp/a.tmp',
    'store/usage/a.log',
  ];
  mkdirSync(join(home, 'trc/backups'));
  for (const path of others) writeFileSync(join(home, 'trc', path), '{}');
  const key = readFileSync(join(home, 'trc/key'));

  assert.match(trc(['stats'], { home, env: { TRC_STORE: 'memory' } }).stdout, /^Held: 1 of/m);
  assert.equal(trc(['reset'], { home, env: { TRC_STORE: 'off' } }).stdout, 'Forgot 1 original and the statistics.\n');
  const left = filesUnder(home).map((file) => relative(join(home, 'trc'), file));
  assert.deepEqual(left.sort(), [...others, 'key'].sort());
  assert.deepEqual(readFileSync(join(home, 'trc/key')), key);
  assertNotRestored({ home }, /unknown ref/);
});
