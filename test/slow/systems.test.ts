// macOS and Windows, simulated: a preloaded script makes Node behave as it does there.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { machine } from '../hosts/machine.ts';
import { bin, scratch, trc } from '../support/cli.ts';
import { put } from '../support/files.ts';

const preloading = (source) => ({ NODE_OPTIONS: `--require ${put(join(scratch(), 'preload.cjs'), source)}` });

/** libuv on macOS delivers the data of a named pipe, but never its end. */
const macOs = preloading(`
  const { Socket } = require('node:net');
  const { push } = Socket.prototype;
  Socket.prototype.push = function (chunk) {
    return chunk === null && new Error().stack.includes('onStreamRead') ? false : push.call(this, chunk);
  };
  Socket.prototype.read = ((read) => function (size) {
    return /onStreamRead/.test(new Error().stack) && size === 0 ? null : read.call(this, size);
  })(Socket.prototype.read);`);
const windows = preloading(`Object.defineProperty(process, 'platform', { value: 'win32' });`);

test('macOS: run sees the end of the output, and warns only of a process that really holds it', () => {
  const run = (script) => trc(['run', '--budget-chars', '2000000', '--', 'sh', '-c', script], { env: macOs });
  const { stdout, stderr, status } = run('seq 200000; echo last >&2; exit 3');
  const numbers = Array.from({ length: 200_000 }, (_, index) => `${index + 1}\n`).join('');
  assert.deepEqual(
    { isWhole: stdout === `${numbers}last\n`, stderr, status },
    { isWhole: true, stderr: '', status: 3 },
  );
  assert.deepEqual(run('(sleep 0.1; echo late) & echo early').stdout, 'early\nlate\n');
  assert.match(run('sleep 3 & echo early').stderr, /left behind/);
});

test('Windows: run finds npm.cmd, and starts it through cmd.exe with its arguments quoted', () => {
  const folder = scratch();
  put(join(folder, 'npm.cmd'), '', { mode: 0o755 });
  const comspec = put(join(folder, 'cmd.exe'), '#!/bin/sh\necho "$@"\n', { mode: 0o755 });
  const env = { ...windows, PATH: folder, PATHEXT: '.cmd', comspec };
  const { stdout, stderr, status } = trc(['run', '--no-store', '--', 'npm', 'test', 'a&b'], { env });
  assert.deepEqual({ stderr, status }, { stderr: '', status: 0 });
  assert.match(stdout, /^\/d .* \/c ".*\/npm\.cmd" "test" "a&b""\n$/);
});

test('Windows: install refuses by name each host whose hooks need a POSIX shell, and sets up the others', () => {
  const { home, env, project } = machine();
  const args = [bin, 'install', 'claude-code', 'codex', 'copilot', 'gemini', 'pi'];
  const options = { env: { ...env, ...windows, TEMP: scratch() }, cwd: project, encoding: 'utf8' };
  const { status, stderr } = spawnSync(process.execPath, args, options);
  assert.equal(status, 2);
  const refused = [...stderr.matchAll(/^trc: (.*): .* do not work on Windows/gm)].map(([, title]) => title);
  assert.deepEqual(refused, ['Claude Code', 'Codex CLI', 'GitHub Copilot CLI', 'Gemini CLI']);
  assert.deepEqual(readdirSync(home).sort(), ['.pi', 'project']);
  const doctor = spawnSync(process.execPath, [bin, 'doctor'], options);
  assert.match(doctor.stdout, /pi \(user scope\)\n +ok +the installed command shortens a sample/);
});
