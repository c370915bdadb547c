import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { calls, hook } from '../hosts/calls.ts';
import { machine } from '../hosts/machine.ts';
import { copyPackage, put } from '../support/files.ts';

test('every installed command is tried, and the trial counts as neither a call nor a saving', () => {
  const { run } = machine();
  run(['install', 'claude-code', 'opencode', 'hermes', 'pi', 'copilot', 'gemini', 'kilo']);
  const report = run(['doctor']);
  assert.equal(report.match(/ok +the installed command shortens a sample/g).length, 7);
  assert.match(report, /failure trap works in bash/);
  assert.match(report, /^codex: not installed$/m);
  assert.equal(report.match(/last call: none/g).length, 7);
  const { totals, held } = JSON.parse(run(['stats', '--json']));
  assert.deepEqual([totals.results, held.entries], [0, 0]);
});

test('the last real call and the last error are shown', () => {
  const { env, run } = machine();
  run(['install', 'claude-code', '--no-failure-trap']);
  for (const payload of ['garbage', calls['claude-code'].shell('ok')]) hook('claude-code', payload, { env });
  assert.match(run(['doctor']), /trap is off.*\n +last call: 20.*a small result\n +last error: 20.*not JSON/);
});

test('a command whose program is gone is a problem', () => {
  const { folder, run, attempt } = machine();
  run(['install', 'claude-code', 'opencode'], copyPackage(join(folder, 'old')));
  rmSync(join(folder, 'old'), { recursive: true });
  const { status, stdout } = attempt(['doctor', '--json']);
  assert.deepEqual(
    [status, JSON.parse(stdout).healthy, stdout.match(/does not shorten a sample/g).length],
    [1, false, 2],
  );
});

test('Codex is a problem until its hooks are trusted, and code mode is named', () => {
  const { home, run, attempt } = machine();
  run(['install', 'codex']);
  const { status, stdout } = attempt(['doctor']);
  assert.equal(status, 1);
  assert.match(stdout, /ok .*shortens a sample\n +problem .*\/hooks.*\n +warning .*code mode/);
  for (const event of ['post_tool_use', 'session_start', 'pre_compact']) {
    const key = JSON.stringify(`${join(home, '.codex/hooks.json')}:${event}:0:0`);
    appendFileSync(join(home, '.codex/config.toml'), `[hooks.state.${key}]\ntrusted_hash = "sha256:0"\n`);
  }
  assert.match(run(['doctor']), /have a trust record/);
});

test('with no host set up, the next step is named', () => {
  const { home, run } = machine();
  assert.match(run(['doctor']), /No host is set up.*\n.*"trc install HOST".*"trc proxy/);
  mkdirSync(join(home, '.pi/agent'), { recursive: true });
  assert.match(run(['doctor']), /No host is set up.*\nRun "trc install" to set up pi,/);
  run(['install']);
  assert.doesNotMatch(run(['doctor']), /No host is set up/);
});

test('a last call of Codex in code mode is explained', () => {
  const { env, run, attempt } = machine();
  run(['install', 'codex']);
  hook('codex', { ...calls.codex.shell('ok'), tool_use_id: 'exec-1' }, { env });
  assert.match(
    attempt(['doctor']).stdout,
    /last call in code mode.*nothing is being shortened.*\n.*--codex-direct-tools/,
  );
  hook('codex', calls.codex.shell('ok'), { env });
  assert.doesNotMatch(attempt(['doctor']).stdout, /last call in code mode/);
});

test('what switches us off is named: a host setting, a missing server, a broken store, ignored project keys', () => {
  const { home, env, run, attempt, json } = machine({ 'project/.trc.json': { store: 'off' } });
  run(['install', 'claude-code']);
  put(join(home, '.claude/settings.json'), { ...json('.claude/settings.json'), disableAllHooks: true });
  rmSync(join(home, '.claude.json'));
  Object.assign(env, { TRC_DISABLE: '1', TRC_HOME: '/dev/null/trc' });
  const { status, stdout } = attempt(['doctor']);
  assert.equal(status, 1);
  for (const said of [/disableAllHooks/, /no MCP server/, /TRC_DISABLE=1/, /store does not work/, /ignored: "store"/])
    assert.match(stdout, said);
});

test("a project's command is run only if this copy would have written it", () => {
  const { home, project, run, attempt, read } = machine();
  run(['install', 'claude-code', '--scope', 'project']);
  assert.match(run(['doctor']), /project scope\)\n +ok/);
  const settings = 'project/.claude/settings.json';
  put(join(home, settings), read(settings).replace('|| true', '|| true; : > \\"$HOME/project/ran\\"'));
  assert.match(attempt(['doctor']).stdout, /was not run/);
  assert.ok(!existsSync(join(project, 'ran')));
});

test("Codex's trust records are found when its home is a link", () => {
  const { folder, home, env, run } = machine({ 'dotfiles/codex/config.toml': '' });
  const real = join(realpathSync(home), 'dotfiles/codex');
  env.CODEX_HOME = join(folder, 'link');
  symlinkSync(real, env.CODEX_HOME);
  run(['install', 'codex']);
  for (const event of ['post_tool_use', 'session_start', 'pre_compact']) {
    const key = JSON.stringify(`${join(real, 'hooks.json')}:${event}:0:0`);
    appendFileSync(join(real, 'config.toml'), `[hooks.state.${key}]\ntrusted_hash = "sha256:0"\n`);
  }
  assert.match(run(['doctor']), /have a trust record/);
});

test('a Redis that is down is a problem', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const TRC_STORE = `redis://127.0.0.1:${server.address().port}`;
  await once(server.close(), 'close');
  const { status, stdout } = machine({}, { TRC_STORE, TRC_KEY: 'ab'.repeat(32) }).attempt(['doctor']);
  assert.equal(status, 1);
  assert.match(stdout, /problem +the store does not work: .*Redis/);
});

test('under pnpm, the installed commands outlive an upgrade', () => {
  const { folder, run } = machine();
  const link = join(folder, 'global/node_modules/tool-result-compressor');
  const switchTo = (version) => {
    rmSync(join(folder, 'global'), { recursive: true, force: true });
    const real = join(folder, `global/.pnpm/tool-result-compressor@${version}/node_modules/tool-result-compressor`);
    mkdirSync(join(link, '..'), { recursive: true });
    symlinkSync(real, link);
    return copyPackage(real);
  };
  run(['install', 'opencode'], switchTo('1.0.0'));
  assert.match(run(['doctor'], switchTo('1.1.0')), /ok +the installed command shortens a sample/);
});

test('under pnpm 12, whose link is not above the package, they outlive it too', () => {
  const { folder, run } = machine();
  const link = join(folder, 'global/v11/group/node_modules/tool-result-compressor');
  const switchTo = (version) => {
    for (const name of ['global', 'store']) rmSync(join(folder, name), { recursive: true, force: true });
    const real = join(folder, `store/links/${version}/${'0'.repeat(64)}/node_modules/tool-result-compressor`);
    copyPackage(real);
    mkdirSync(join(link, '..'), { recursive: true });
    symlinkSync(real, link);
    return join(link, 'bin/trc.cjs');
  };
  run(['install', 'opencode'], switchTo('1.0.0'));
  assert.match(run(['doctor'], switchTo('1.1.0')), /ok +the installed command shortens a sample/);
});

test('Gemini without read_file is a problem', () => {
  const { run, attempt } = machine({ '.gemini/settings.json': { tools: { exclude: ['read_file'] } } });
  assert.match(run(['install', 'gemini']), /to do: .*takes away read_file/);
  assert.equal(attempt(['doctor']).status, 1);
});
