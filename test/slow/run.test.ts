import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';

const shell = (script, flags = [], options = {}) => trc(['run', ...flags, '--', 'sh', '-c', script], options);

/** Starts a script, and resolves once it has made the file `ready`. */
async function start(script, env = {}) {
  const home = scratch();
  const options = { cwd: home, env: { ...bareEnv(home), ...env } };
  const child = spawn(process.execPath, [bin, 'run', '--', 'sh', '-c', script], options);
  const seen = { stdout: '', stderr: '' };
  for (const name of Object.keys(seen)) {
    child[name].on('data', (chunk) => {
      seen[name] += chunk;
    });
  }
  const ended = once(child, 'close').then(([status]) => ({ status, ...seen }));
  while (!existsSync(join(home, 'ready')) && child.exitCode === null) await sleep(10);
  return { child, ended };
}

test("the status is the program's, whatever the flags", () => {
  for (const status of [0, 1, 2, 127]) assert.equal(shell(`exit ${status}`).status, status);
  assert.equal(shell('kill -KILL $$').status, 137);
  const strict = shell('seq 9999', ['--strict', '--no-store', '--budget-chars', '300']);
  assert.equal(strict.status, 0);
  assert.match(strict.stderr, /incomplete/);
});

test('a program that is missing gives 127, and one that cannot be executed 126', () => {
  const home = scratch();
  writeFileSync(join(home, 'plain'), 'text');
  const missing = trc(['run', '--', 'no-such-program']);
  assert.deepEqual([missing.status, missing.stdout], [127, '']);
  assert.equal(missing.stderr, 'trc: cannot run "no-such-program": not found\n');
  assert.equal(trc(['run', '--', './plain/inside'], { home }).status, 127);
  assert.equal(trc(['run', '--', './plain'], { home }).status, 126);
});

test('arguments reach the program as typed, with no shell', () => {
  const words = ['$HOME', '*', 'a b', '', '007', '--json', '--', '; true', 'two\nlines'];
  assert.equal(trc(['run', '--', 'printf', '<%s>', ...words]).stdout, words.map((word) => `<${word}>`).join(''));
});

test('stdin is passed on, and short output comes back byte for byte', () => {
  const input = Buffer.from('caf\xe9\r\n\x1b[31mno line end', 'latin1');
  assert.deepEqual(trc(['run', '--', 'cat'], { input }).bytes, input);
});

test('stdout and stderr are merged in order, also through /dev/stderr', () => {
  const script = 'for i in $(seq 100); do echo o$i; echo e$i >&2; echo d$i > /dev/stderr; done';
  const { stdout, stderr } = shell(script);
  assert.equal(stdout, Array.from({ length: 100 }, (_, i) => `o${i + 1}\ne${i + 1}\nd${i + 1}\n`).join(''));
  assert.equal(stderr, '');
});

test('nothing is in the temporary folder while the program runs', () => {
  const folder = scratch();
  assert.equal(shell('echo text; ls -A "$TMPDIR"', [], { env: { TMPDIR: folder } }).stdout, 'text\n');
  assert.deepEqual(readdirSync(folder), []);
});

test('where no pipe can be made, both streams still arrive', () => {
  const { stdout, stderr } = shell('echo out; echo err >&2', [], { env: { TMPDIR: join(scratch(), 'missing') } });
  assert.deepEqual(stdout.split('\n').sort(), ['', 'err', 'out']);
  assert.match(stderr, /may be out of order/);
});

test('long output is shortened with the status in its header, and restores', () => {
  const home = scratch();
  const { stdout, status } = shell('seq 50000; exit 3', ['--budget-chars', '500'], { home });
  assert.equal(status, 3);
  assert.ok(stdout.length <= 500);
  assert.match(stdout, /^\[trc: .*exit 3/);
  const restored = trc(['restore', /sha256:\w+/.exec(stdout)[0]], { home });
  assert.equal(restored.stdout, Array.from({ length: 50_000 }, (_, index) => `${index + 1}\n`).join(''));
});

test('a bad flag, setting or pattern is refused before the program starts', () => {
  const home = scratch();
  const calls = [[['--budget-chars', '0']], [['--keep', '(']], [[], { TRC_MIN_CHARS: 'x' }], [[], { TRC_STORE: 'x' }]];
  for (const [flags, env] of calls) {
    const { status, stdout } = shell('touch started', flags, { home, env });
    assert.deepEqual([status, stdout], [2, '']);
  }
  assert.equal(existsSync(join(home, 'started')), false);
  assert.match(trc(['run']).stderr, /needs a program/);
});

test('a signal stops the program, and what it had printed is shown', async () => {
  for (const [signal, status] of Object.entries({ SIGTERM: 143, SIGINT: 130, SIGHUP: 129 })) {
    const { child, ended } = await start('echo so far; : > ready; exec sleep 60');
    child.kill(signal);
    assert.deepEqual(await ended, { status, stdout: 'so far\n', stderr: '' });
  }
});

test('a program that handles a signal keeps its last words and its status', async () => {
  const { child, ended } = await start('trap "echo tidied; exit 7" TERM; : > ready; while :; do sleep 0.05; done');
  child.kill('SIGTERM');
  assert.deepEqual(await ended, { status: 7, stdout: 'tidied\n', stderr: '' });
});

test('output is shown even while the program ignores the signal', async () => {
  const { child, ended } = await start('trap "" TERM; echo early; : > ready; read line; echo late; exit 5');
  child.kill('SIGTERM');
  await once(child.stdout, 'data');
  child.stdin.end('\n');
  const { status, stdout, stderr } = await ended;
  assert.deepEqual([status, stdout], [5, 'early\n']);
  assert.match(stderr, /has not stopped.*\nlate\n$/);
});

test('what follows an ignored signal is shortened and masked too', async () => {
  const late = 'echo DB_PASSWORD=hunter2; seq 50000; echo "error: last words"';
  const { child, ended } = await start(`trap "" TERM; echo early; : > ready; read line; ${late}; exit 5`);
  child.kill('SIGTERM');
  await once(child.stdout, 'data');
  child.stdin.end('\n');
  const { status, stdout, stderr } = await ended;
  assert.deepEqual([status, stdout], [5, 'early\n']);
  assert.match(stderr, /\n\[trc: .*exit 5, 1 secret masked.*sha256:.*error: last words\n$/s);
  assert.ok(stderr.length < 13_000 && !stderr.includes('hunter2'));
});

test('a process that is left holding the pipe is not waited for', () => {
  const home = scratch();
  const { status, stdout, stderr } = shell('sleep 300 & echo $! > pid; echo done; exit 4', [], { home });
  process.kill(Number(readFileSync(join(home, 'pid'), 'utf8')));
  assert.deepEqual([status, stdout], [4, 'done\n']);
  assert.match(stderr, /left behind/);
});

test('a server that the program left behind can go on printing', async () => {
  const home = scratch();
  const server = 'while [ ! -f go ]; do sleep 0.05; done; seq 100000; echo $? > status.new; mv status.new status';
  assert.equal(shell(`(${server}) & echo started`, [], { home }).stdout, 'started\n');
  writeFileSync(join(home, 'go'), '');
  while (!existsSync(join(home, 'status'))) await sleep(20);
  assert.equal(readFileSync(join(home, 'status'), 'utf8'), '0\n');
});

test('a closed stdout ends a program that passes through, as it would without us', async () => {
  const { child, ended } = await start(': > ready; exec yes', { TRC_DISABLE: '1' });
  child.stdout.destroy();
  const { status, stderr } = await ended;
  assert.deepEqual([status, stderr], [141, '']);
});

const hasScript = process.platform === 'linux' && spawnSync('script', ['--version']).status === 0;

test('a terminal sees progress, which is erased and never reaches stdout', { skip: !hasScript }, () => {
  const home = scratch();
  const line = `"${process.execPath}" "${bin}" run -- sh -c 'echo working; sleep 1' > out`;
  const terminal = spawnSync('script', ['-qec', line, '/dev/null'], {
    cwd: home,
    env: bareEnv(home),
  }).stdout.toString();
  assert.match(terminal, /trc: \d+ s, 1 line {2}working/);
  assert.ok(terminal.endsWith('\x1b[J'));
  assert.equal(readFileSync(join(home, 'out'), 'utf8'), 'working\n');

  // A prompt is on the cursor's row. So each drawing must be on the next row, with the cursor saved and put back.
  const onCursorRow = terminal.replace(/\x1bD\x1bM\x1b7\x1bE[^\r\n]*?\x1b8/g, '').replaceAll('\x1b[J', '');
  assert.equal(onCursorRow, '');
});

test('a whole command line as the program points to sh -c', () => {
  const { status, stderr } = trc(['run', '--', 'git status']);
  assert.match(stderr, /^trc: cannot run "git status": not found; .*sh -c/);
  assert.equal(status, 127);
});
