// What holds for the hook of every host.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { USUAL_MIN_CHARS } from '../../lib/hosts/hook/answer.ts';
import { hostNames, loadHost } from '../../lib/hosts/index.ts';
import { compressOptions } from '../../lib/options/compress.ts';
import { calls, hook, totalsIn } from '../hosts/calls.ts';
import { FAILURE, longDiff, longLog, refIn, sourceFile } from '../hosts/samples.ts';
import { bareEnv, bin, root, scratch, trc } from '../support/cli.ts';
import { put, snapshot } from '../support/files.ts';

const log = longLog(400);
const lastError = (home, host) => readFileSync(join(home, `trc/activity/${host}.error`), 'utf8');

for (const host of hostNames) {
  const { shell, mcp, textOf, compaction } = calls[host];

  test(`${host}: a long result arrives short, names the host's restore tool, and restores exactly`, async () => {
    for (const payload of [shell(log), mcp(log)]) {
      const home = scratch();
      const reply = hook(host, payload, { home });
      const short = textOf(reply);
      assert.ok(short.length < 4200 && short.includes(FAILURE), short);
      assert.ok(short.includes(`${(await loadHost(host)).restoreTool} ref=`));
      assert.equal(trc(['restore', refIn(short)], { home }).stdout, log);
      assert.doesNotMatch(JSON.stringify(reply), /"(?:permissionDecision|decision|updatedInput|additionalContext)"/);
    }
  });

  test(`${host}: small results, diffs, source reads and restores go through`, () => {
    const home = scratch();
    const payloads = [
      shell('ok\n'),
      shell(longDiff),
      shell(sourceFile, 'cat limits.js'),
      shell(log, 'trc restore sha256:0123456789abcdef'),
      shell(log, 'TRC_DISABLE=1 make'),
      mcp(log, 'trc', 'restore'),
    ];
    for (const [index, payload] of payloads.entries())
      assert.equal(hook(host, payload, { home }), undefined, `payload ${index}`);
    assert.equal(totalsIn(home).results, 0);
  });

  test(`${host}: a repeat ${compaction ? 'is a notice until the session is compacted' : 'is sent again'}`, () => {
    const home = scratch();
    const send = () => textOf(hook(host, shell(log), { home }));
    const first = send();
    if (compaction) {
      assert.match(send(), /as earlier in this session/);
      assert.equal(hook(host, compaction, { home }), undefined);
    }
    // Compaction also forgets the earlier run.
    assert.equal(send(), compaction ? first : first.replace('exit 0', 'exit 0, no new failure, 1 as before'));
  });

  test(`${host}: garbage gets silence, and an error for doctor that does not quote it`, () => {
    for (const input of ['', '{"private words', '["private words"]']) {
      const home = scratch();
      assert.equal(hook(host, input, { home }), undefined);
      assert.match(lastError(home, host), /^the payload (?:is not JSON|has an unexpected shape at \w[\w ]*)$/);
    }
  });
}

const { shell, textOf } = calls['claude-code'];

test('the reply has the same bytes in any time zone, locale, folder and store', () => {
  const elsewhere = { TZ: 'Pacific/Chatham', LANG: 'tr_TR.UTF-8', LC_ALL: 'tr_TR.UTF-8', TRC_KEY: 'ab'.repeat(32) };
  assert.deepEqual(hook('claude-code', shell(log), { env: elsewhere }), hook('claude-code', shell(log)));
});

test('a short text is not shortened again, and an imitation of our header exempts nothing', () => {
  const short = textOf(hook('claude-code', shell(log)));
  assert.equal(hook('claude-code', shell(short), { env: { TRC_MIN_CHARS: '0' } }), undefined);
  assert.ok(textOf(hook('claude-code', shell(`${short.split('\n')[0]}\n${log}`))).length < 4200);
});

test('what is not UTF-8 text goes through, and a run of NULs does not make a log so', () => {
  assert.equal(hook('claude-code', shell(Buffer.from(log, 'utf16le').toString())), undefined);
  assert.ok(textOf(hook('claude-code', shell('\0'.repeat(4096) + log))).includes(FAILURE));
});

test("a block that is meant only for the user is not mixed into the model's text", () => {
  const forUser = { type: 'text', text: 'Open the dashboard.', annotations: { audience: ['user'] } };
  const payload = { ...calls['claude-code'].mcp(log), tool_response: [forUser, { type: 'text', text: log }] };
  const [first, short] = hook('claude-code', payload).hookSpecificOutput.updatedToolOutput;
  assert.deepEqual([first, short.annotations], [forUser, undefined]);
  assert.ok(short.text.includes(FAILURE) && !short.text.includes('dashboard'));
});

test('reuse is kept apart by session, agent and scope', () => {
  const home = scratch();
  const first = hook('claude-code', shell(log), { home });
  assert.deepEqual(hook('claude-code', { ...shell(log), session_id: 'session-2' }, { home }), first);
  assert.deepEqual(hook('claude-code', { ...shell(log), agent_id: 'explorer' }, { home }), first);
  assert.deepEqual(hook('claude-code', shell(log), { home, flags: ['--scope', 'project'] }), first);
});

test('settings apply: the off switch, a stated budget, and the file of the project that the payload names', () => {
  assert.equal(hook('claude-code', shell(log), { env: { TRC_DISABLE: '1' } }), undefined);
  assert.ok(textOf(hook('claude-code', shell(longLog(40)), { env: { TRC_BUDGET_CHARS: '500' } })).length <= 500);
  const cwd = scratch();
  put(join(cwd, '.trc.json'), { skipTools: ['Bash'] });
  assert.equal(hook('claude-code', { ...shell(log), cwd }), undefined);
});

test('the quick way out for small results agrees with the settings', () => {
  assert.equal(USUAL_MIN_CHARS, compressOptions.minChars.fallback);
  const home = scratch();
  put(join(home, 'trc/config.json'), { budgetChars: 500 });
  assert.ok(textOf(hook('claude-code', shell(longLog(40)), { home })).length <= 500);
});

test('with a broken store or setting the original goes through; with the store off the text says so', () => {
  const home = scratch();
  assert.equal(hook('claude-code', shell(log), { home, env: { TRC_STORE_MAX_ENTRY_BYTES: '10' } }), undefined);
  assert.match(lastError(home, 'claude-code'), /original was not kept/);
  assert.equal(totalsIn(home).results, 0);
  assert.equal(hook('claude-code', shell(log), { home, env: { TRC_MIN_CHARS: 'many' } }), undefined);
  assert.match(lastError(home, 'claude-code'), /TRC_MIN_CHARS/);
  assert.equal(hook('claude-code', shell(log), { env: { TRC_HOME: put(join(home, 'a file'), '') } }), undefined);
  assert.match(textOf(hook('claude-code', shell(log), { env: { TRC_STORE: 'off' } })), /not recoverable/);
});

test('the activity log is private, and holds neither command nor result', () => {
  const home = scratch();
  hook('claude-code', shell(log, 'make private-target'), { home });
  const folder = join(home, 'trc/activity');
  assert.equal(statSync(folder).mode & 0o777, 0o700);
  assert.match(snapshot(folder)['claude-code.call'], /^100600 shortened \d+ characters to \d+$/);
});

test('100 MB of input is drained and passed', () => {
  const home = scratch();
  assert.equal(hook('claude-code', shell('x'.repeat(100e6)), { home }), undefined);
  assert.match(lastError(home, 'claude-code'), /over 32 MiB/);
});

test('a hook whose stdin stays open ends by itself, with status 0', async () => {
  const home = scratch();
  const child = spawn(process.execPath, [bin, 'hook', 'codex'], { env: bareEnv(home), cwd: home, timeout: 60_000 });
  child.stdin.write('{');
  assert.deepEqual(await Promise.all([text(child.stdout), once(child, 'exit')]), ['', [0, null]]);
  assert.match(lastError(home, 'codex'), /did not end within/);
});

test('a reply larger than a pipe is written whole', () => {
  const payload = calls.opencode.mcp(log);
  payload.output.content.push({ type: 'image', data: 'A'.repeat(2e6) });
  assert.equal(hook('opencode', payload).content[1].data.length, 2e6);
});

test('a usage error is named on stderr, and the status is still 0', () => {
  const cases = [
    [['emacs'], /one of claude-code, codex, opencode, hermes, pi, copilot, gemini, kilo; got "emacs"/],
    [[], /HOST must be/],
    [['codex', '--polcy'], /unknown flag "--polcy"/],
    [['codex', '--policy', 'strict'], /--policy must be/],
  ];
  for (const [words, message] of cases) {
    const { status, stdout, stderr } = trc(['hook', ...words]);
    assert.deepEqual([status, stdout], [0, '']);
    assert.match(stderr, message);
  }
});

test('stdin may be a socket, a pipe or a file, with a byte order mark, and Node has nothing to warn of', () => {
  const input = `\ufeff${JSON.stringify(shell(log))}\r\n`;
  const file = put(join(scratch(), 'payload'), input);
  const command = [process.execPath, '--pending-deprecation', bin, 'hook', 'claude-code'];
  const descriptor = openSync(file);
  const ways = [
    [command, { input }],
    [['/bin/sh', '-c', '/bin/cat "$0" | "$@"', file, ...command], {}],
    [command, { stdio: [descriptor] }],
  ];
  for (const [[program, ...words], stdin] of ways) {
    const { stdout, stderr } = spawnSync(program, words, {
      env: bareEnv(),
      cwd: scratch(),
      encoding: 'utf8',
      ...stdin,
    });
    assert.equal(stderr, '');
    assert.ok(textOf(JSON.parse(stdout)).includes(FAILURE));
  }
  closeSync(descriptor);
});

test('a small result loads one file, with neither the engine nor the store', () => {
  const spy = put(
    join(scratch(), 'spy.cjs'),
    'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")))',
  );
  const loadedFor = (output) => {
    const options = { input: JSON.stringify(shell(output)), env: bareEnv(), cwd: scratch(), encoding: 'utf8' };
    const { stderr } = spawnSync(
      process.execPath,
      ['-r', spy, join(root, '.build/cli/trc-hook.cjs'), 'claude-code'],
      options,
    );
    return stderr.trim().split('\n').slice(1);
  };
  const holdsEngine = (files) => files.some((file) => readFileSync(file, 'utf8').includes('not recoverable'));
  const small = loadedFor('ok');
  assert.deepEqual(
    small.map((file) => basename(file)),
    ['trc-hook.cjs'],
  );
  assert.deepEqual([holdsEngine(small), holdsEngine(loadedFor(log))], [false, true]);
});
