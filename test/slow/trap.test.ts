// The exit trap, run as Claude Code runs it: its code in front of the command, and both streams on one file.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { shellWords } from '../../lib/hosts/common/commands.ts';
import { hook, totalsIn } from '../hosts/calls.ts';
import { FAILURE, longDiff, longLog, refIn, sourceFile } from '../hosts/samples.ts';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';
import { copyPackage, put } from '../support/files.ts';

const log = longLog(400);
const start = { hook_event_name: 'SessionStart', session_id: 'session-1', source: 'startup' };
const read = (...path) => readFileSync(join(...path), 'utf8');

function preludeOf(program) {
  const file = join(scratch(), 'prelude.sh');
  const env = { ...bareEnv(), CLAUDE_ENV_FILE: file };
  spawnSync(process.execPath, [program, 'hook', 'claude-code'], { input: JSON.stringify(start), env, cwd: env.HOME });
  return read(file);
}

/** So that a busy machine cannot fail a test that is not about the deadline. */
const patient = (prelude) => prelude.replace(/sleep [24];/, 'sleep 50;');

test("the trap is added once, after other hooks' lines, and not with --no-failure-trap", () => {
  const home = scratch();
  const env = { CLAUDE_ENV_FILE: put(join(home, 'prelude.sh'), 'export THEIRS=1') };
  hook('claude-code', start, { home, env, flags: ['--no-failure-trap'] });
  assert.equal(read(env.CLAUDE_ENV_FILE), 'export THEIRS=1');
  for (const source of ['startup', 'compact']) hook('claude-code', { ...start, source }, { home, env });
  assert.match(read(env.CLAUDE_ENV_FILE), /^export THEIRS=1\nif .* EXIT; fi\n$/);
});

test('a plain POSIX shell runs the command as if the trap were not there', () => {
  const capture = join(scratch(), 'task.output');
  const { status } = spawnSync('/bin/sh', ['-c', `exec >"$0" 2>&1\n${preludeOf(bin)}echo oops; exit 3`, capture], {
    env: bareEnv(),
  });
  assert.deepEqual([status, read(capture)], [3, 'oops\n']);
});

for (const shell of ['bash', 'zsh']) {
  const isMissing = spawnSync(shell, ['-c', '']).error !== undefined;
  const skip = isMissing && `${shell} is missing`;

  describe(`the exit trap in ${shell}`, { skip }, () => {
    const usualPrelude = patient(preludeOf(bin));

    function run(
      command,
      { prelude = usualPrelude, env = {}, home = scratch(), suffix = ' && pwd -P >| /dev/null' } = {},
    ) {
      put(join(home, 'log'), log);
      const capture = put(join(home, `it's a "$(capture)" é`, 'task.output'), '');
      const output = openSync(capture, 'a');
      const options = {
        cwd: home,
        env: { ...bareEnv(home), CAPTURE: capture, ...env },
        stdio: ['ignore', output, output],
        timeout: 60_000,
      };
      const { status, signal } = spawnSync(shell, ['-c', `${prelude}eval ${shellWords([command])}${suffix}`], options);
      closeSync(output);
      return { status, signal, home, capture, output: read(capture) };
    }

    function assertShortened({ status, output, home }, expectedStatus) {
      assert.equal(status, expectedStatus);
      assert.ok(output.startsWith('[trc: ') && output.includes(FAILURE) && output.length <= 4000, output.slice(0, 300));
      assert.ok(trc(['restore', refIn(output)], { home }).stdout.includes(log));
    }

    const assertUntouched = ({ status, output }, expected) =>
      assert.deepEqual({ status, output }, { output: log, ...expected });

    test('a failure is shortened, restores exactly, and keeps its status', () => {
      const result = run('cat log; exit 3');
      assertShortened(result, 3);
      assert.equal(totalsIn(result.home).charsIn, 10_000);
      assert.equal(trc(['restore', refIn(result.output)], { home: result.home }).stdout, log);
      assertShortened(run('cat log; false'), 1);
      assertShortened(run('cat log; no-such-program'), 127);
    });

    test('a repeat is sent again, since another agent of the session may have had the first', () => {
      const options = { home: scratch(), env: { CLAUDE_CODE_SESSION_ID: 'session-1' } };
      for (const { output } of [run('cat log; exit 3', options), run('cat log; exit 3', options)]) {
        assert.ok(output.includes(FAILURE) && !output.includes('as earlier'), output);
      }
    });

    test('a failure is compared with the last run of its command in the session', () => {
      const home = scratch();
      const headerOf = (command, session) =>
        run(command, { home, env: { CLAUDE_CODE_SESSION_ID: session } }).output.split('\n')[0];
      assert.doesNotMatch(headerOf('cat log; exit 3', 'session-1'), /as before/);
      assert.match(headerOf('cat log; exit 3', 'session-1'), /1 as before/);
      assert.doesNotMatch(headerOf('cat log; exit 3', 'session-2'), /as before/);
      assert.doesNotMatch(headerOf('cat ./log; exit 3', 'session-1'), /as before/);
    });

    test('the header names the restore tool, however long the path of the command beside it', () => {
      const prelude = patient(preludeOf(copyPackage(join(scratch(), 'deep'.repeat(50)))));
      const { output } = run('cat log; exit 3', { prelude });
      assert.match(output, /^\[trc: .*mcp__trc__restore ref=.*, or in the shell: .*deep.* restore sha256:/);
    });

    test('a success, a small failure and a diff are left alone', () => {
      assertUntouched(run('cat log'), { status: 0 });
      assertUntouched(run('echo oops; exit 2'), { status: 2, output: 'oops\n' });
      assertUntouched(run(`cat ${put(join(scratch(), 'diff'), longDiff)}; exit 1`), { status: 1, output: longDiff });
    });

    test('a file read that fails is left alone, and so is a medium output of an unknown command', () => {
      const source = put(join(scratch(), 'limits.js'), sourceFile);
      assertUntouched(run(`cat ${source} missing.js 2>/dev/null`), { status: 1, output: sourceFile });
      const unknown = `${usualPrelude}head -c 9000 log; exit 3\n`;
      assertUntouched(run(':', { prelude: unknown, suffix: '' }), { status: 3, output: log.slice(0, 9000) });
    });

    test('shell options and an ERR trap change neither status nor text', () => {
      const strict = run('set -eux -o pipefail -o noclobber; cat log; exit 3');
      assertShortened(strict, 3);
      assert.doesNotMatch(strict.output, /case|sleep|set \+/);
      assert.match(run('set -x; exit 3').output, /^[^\n]*exit 3\n$/);
      assertShortened(run('trap "echo noise" ERR; IFS=x; cat log; exit 4'), 4);
    });

    test('a death by signal stays one', () => assert.equal(run('cat log; kill -TERM $$; sleep 5').signal, 'SIGTERM'));

    test("a user's file is never written, whatever the command redirects or assigns", () => {
      const commands = [
        'exec > mine; cat log; exit 5',
        'exec > mine 2>&1; cat log; exit 5',
        'cp log mine; capture=mine file=mine CAPTURE=mine; set -- mine mine; exit 5',
        'cp log mine; ln -sf "$PWD/mine" "$CAPTURE"; exit 5',
        'cp log mine; ln -f mine "$CAPTURE"; exit 5',
        'cat log; ln "$CAPTURE" mine; exit 5',
      ];
      for (const command of commands) {
        const { status, home } = run(command);
        assert.deepEqual([status, read(home, 'mine')], [5, log], command);
      }
      assertUntouched(run('cp log mine; mv mine "$CAPTURE"; exit 5'), { status: 5 });
    });

    test("the project's programs, functions and variables are kept out", () => {
      const home = scratch();
      for (const name of ['trc', 'node', 'sh', 'sleep', 'lsof'])
        put(join(home, 'tools', name), '#!/bin/sh\n: > "$HOME/ran"\n', { mode: 0o755 });
      const exported = 'export PATH="$PWD/tools" TRC_HOME="$PWD/other" NODE_OPTIONS=--no-such-flag';
      assertShortened(run(`cat log; sleep() { : > "$HOME/ran"; }; ${exported}; cd /; exit 3`, { home }), 3);
      assert.deepEqual([existsSync(join(home, 'ran')), existsSync(join(home, 'other'))], [false, false]);
    });

    test('nothing is overwritten or counted unless the original is stored', () => {
      for (const env of [
        { TRC_STORE: 'off' },
        { TRC_STORE: 'memory' },
        { TRC_STORE_MAX_ENTRY_BYTES: '10' },
        { TRC_HOME: '/dev/null/trc' },
      ]) {
        const result = run('cat log; exit 3', { env });
        assertUntouched(result, { status: 3 });
        assert.equal(totalsIn(result.home).results, 0);
      }
    });

    test('the output of a process that is still writing is left whole', () => {
      const result = run('sleep 30 & echo $! > pid; cat log; exit 3');
      process.kill(Number(read(result.home, 'pid')));
      assertUntouched(result, { status: 3 });
    });

    test('the off switch works in the environment and in front of the command', () => {
      assertUntouched(run('cat log; exit 3', { env: { TRC_DISABLE: '1' } }), { status: 3 });
      assertUntouched(run('TRC_DISABLE=1 cat log; exit 3'), { status: 3 });
    });

    test("a command's own trap wins, and output on a pipe sets none", () => {
      assertUntouched(run('trap "echo bye" EXIT; cat log; exit 6'), { status: 6, output: `${log}bye\n` });
      const piped = spawnSync(shell, ['-c', `${usualPrelude}trap; exit 3`], { env: bareEnv(), encoding: 'utf8' });
      assert.deepEqual([piped.status, piped.stdout, piped.stderr], [3, '', '']);
    });

    test("another hook's EXIT trap stays, and its other traps and options are no obstacle", () => {
      const after = (theirs) => run('cat log; exit 6', { prelude: `${theirs}\n${usualPrelude}` });
      assertUntouched(after('trap "echo bye" EXIT'), { status: 6, output: `${log}bye\n` });
      assertShortened(after('trap : INT; set -euC'), 6);
    });

    test('a program that hangs, fails or is gone costs nothing but time', () => {
      const copy = join(scratch(), "a user's packages");
      const prelude = preludeOf(copyPackage(copy));
      assertShortened(run('cat log; exit 3', { prelude: patient(prelude) }), 3);
      for (const source of ['for (;;);', 'console.log("noise"); throw 1']) {
        put(join(copy, '.build/cli/trc-trap.cjs'), source);
        assertUntouched(run('set -e; cat log; exit 3', { prelude }), { status: 3 });
      }
      rmSync(copy, { recursive: true });
      assertUntouched(run('set -e; cat log; exit 3', { prelude }), { status: 3 });
    });
  });
}
