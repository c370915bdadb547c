import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse as parseToml } from 'smol-toml';
import { hostNames } from '../../lib/hosts/index.ts';
import { calls } from '../hosts/calls.ts';
import { machine } from '../hosts/machine.ts';
import { FAILURE, longLog } from '../hosts/samples.ts';
import { copyPackage, put, snapshot } from '../support/files.ts';

const SETTINGS = '.claude/settings.json';
const CONFIG = '.codex/config.toml';
const commandOf = (settings, event = 'PostToolUse') => settings.hooks[event][0].hooks[0].command;

for (const scope of ['user', 'project']) {
  test(`${scope} scope: twice equals once, and uninstall removes the files and folders that install made`, () => {
    const { home, project, run } = machine();
    const before = snapshot(home);
    run(['install', ...hostNames, '--scope', scope]);
    const installed = snapshot(home);
    assert.equal(readdirSync(project).length > 0, scope === 'project');
    assert.equal(readdirSync(home).length > 1, scope === 'user');
    assert.equal(run(['install', ...hostNames, '--scope', scope]).match(/nothing to change/g).length, hostNames.length);
    assert.deepEqual(snapshot(home), installed);
    put(join(scope === 'user' ? home : project, '.hermes/plugins/tool-result-compressor/__pycache__/a.pyc'), '');
    run(['uninstall', '--scope', scope]);
    assert.deepEqual(snapshot(home), before);
  });
}

test('with no host named, those are taken whose folder or program is there, and none is run', () => {
  const { home, tools, run, attempt } = machine();
  assert.deepEqual([attempt(['install']).status, readdirSync(home)], [1, ['project']]);
  mkdirSync(join(home, '.hermes'));
  put(join(tools, 'codex'), '#!/bin/sh\n: > "$HOME/ran"\n', { mode: 0o755 });
  assert.deepEqual(run(['install']).match(/^\w+/gm), ['Codex', 'Hermes']);
  assert.deepEqual(readdirSync(home).sort(), ['.codex', '.hermes', 'project']);
});

test('an unknown host is a usage error, and nothing is written', () => {
  const { home, attempt } = machine();
  const { status, stdout } = attempt(['install', 'codex', 'emacs']);
  assert.deepEqual([status, stdout, readdirSync(home)], [2, '', ['project']]);
});

test('--dry-run prints a diff and writes nothing at all', () => {
  const { folder, run } = machine({ [SETTINGS]: { model: 'opus' } });
  for (const [command, sign] of [
    ['install', '+'],
    ['uninstall', '-'],
  ]) {
    const before = snapshot(folder);
    const diff = run([command, 'claude-code', '--dry-run']);
    assert.match(diff, /^--- .*settings\.json"\n\+\+\+ .*settings\.json"\n@@ /m);
    assert.ok(diff.includes(`\n${sign}    "PostToolUse": [`), diff);
    assert.deepEqual(snapshot(folder), before);
    run([command, 'claude-code']);
  }
});

test('each change is backed up first, privately and away from the host', () => {
  const { state, run, read } = machine({ [CONFIG]: 'model = "a"\n' });
  run(['install', 'codex']);
  const installed = read(CONFIG);
  run(['uninstall', 'codex']);
  const backups = Object.entries(snapshot(join(state, 'backups'))).filter(([name]) => name.endsWith('config.toml'));
  assert.deepEqual(
    backups.sort().map(([, content]) => content),
    ['100600 model = "a"\n', `100600 ${installed}`],
  );
  for (const folder of ['backups', 'receipts']) assert.equal(statSync(join(state, folder)).mode & 0o777, 0o700);
});

test('a symlink and the mode of its target are kept', () => {
  const { home, run, read } = machine({ 'dotfiles/claude.json': '{}\n' });
  chmodSync(join(home, 'dotfiles/claude.json'), 0o640);
  mkdirSync(join(home, '.claude'));
  symlinkSync('../dotfiles/claude.json', join(home, SETTINGS));
  const before = snapshot(home);
  run(['install', 'claude-code']);
  assert.match(read('dotfiles/claude.json'), /PostToolUse/);
  assert.equal(snapshot(home)[SETTINGS], before[SETTINGS]);
  run(['uninstall']);
  assert.deepEqual(snapshot(home), before);
});

test('a file of ours that the user has moved behind a link is emptied, and the link stays', () => {
  const { home, run, read } = machine();
  run(['install', 'claude-code']);
  renameSync(join(home, SETTINGS), join(home, 'dotfile'));
  symlinkSync('../dotfile', join(home, SETTINGS));
  run(['uninstall']);
  assert.deepEqual([read(SETTINGS), read('dotfile')], ['{}\n', '{}\n']);
});

test('a file that cannot be edited is refused by name, its host is left whole, and the other hosts go on', () => {
  const cases = [
    ['claude-code', SETTINGS, '{\n"token": "hunter2" oops}', /settings\.json is not valid JSON \(line 2\)/],
    ['claude-code', SETTINGS, '[]', /does not hold a table/],
    [
      'claude-code',
      SETTINGS,
      '{"hooks": {"PostToolUse": "hunter2"}}',
      /unexpected kind of value at hooks\.PostToolUse/,
    ],
    ['claude-code', SETTINGS, Buffer.from('\ufeff{}', 'utf16le'), /is not UTF-8/],
    ['codex', CONFIG, 'token = "hunter2"\ntoken = 2\n', /config\.toml is not valid TOML \(line 2\)/],
    ['hermes', '.hermes/config.yaml', 'token: [hunter2\n', /config\.yaml is not valid YAML/],
    ['hermes', '.hermes/plugins/tool-result-compressor/__init__.py', 'mine = 1\n', /is not ours/],
  ];
  for (const [host, file, content, message] of cases) {
    const { home, attempt } = machine({ [file]: content });
    const before = snapshot(home);
    const { status, stdout, stderr } = attempt(['install', host, 'opencode']);
    assert.equal(status, 2);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hunter2/);
    assert.match(stdout, /^OpenCode/);
    rmSync(join(home, '.config'), { recursive: true });
    assert.deepEqual(snapshot(home), before);
  }
});

test('a read-only file is refused, in a dry run too, and its host is left whole', () => {
  const { home, attempt } = machine({ [SETTINGS]: '{}\n' });
  chmodSync(join(home, SETTINGS), 0o444);
  const before = snapshot(home);
  for (const flags of [[], ['--dry-run']]) {
    const { status, stderr } = attempt(['install', 'claude-code', ...flags]);
    assert.equal(status, 2);
    assert.match(stderr, /settings\.json is read-only/);
    assert.deepEqual(snapshot(home), before);
  }
});

test("OpenCode: the server goes into the file that the user has, and never overrides the user's own", () => {
  const [plain, commented] = ['.config/opencode/opencode.json', '.config/opencode/opencode.jsonc'];
  const usual = machine({ [commented]: '// mine\n{}\n' });
  usual.run(['install', 'opencode']);
  assert.match(usual.read(commented), /^\/\/ mine\n.*"trc"/s);
  assert.ok(!existsSync(join(usual.home, plain)));

  const files = { [plain]: '{"mcp": {"trc": {"command": ["mine"]}}}', [commented]: '{}\n' };
  const own = machine(files);
  assert.match(own.run(['install', 'opencode']), /your own entry/);
  assert.deepEqual([own.read(plain), own.read(commented)], Object.values(files));
});

test('moved config folders and the active profile are followed', () => {
  const { home, env, run } = machine({ '.hermes/active_profile': 'work\n', '.hermes/profiles/work/config.yaml': '' });
  Object.assign(env, {
    CLAUDE_CONFIG_DIR: join(home, 'a'),
    CODEX_HOME: join(home, 'b'),
    XDG_CONFIG_HOME: join(home, 'c'),
    PI_CODING_AGENT_DIR: '~/f',
    COPILOT_HOME: join(home, 'g'),
    GEMINI_CLI_HOME: join(home, 'h'),
  });
  run(['install', ...hostNames]);
  Object.assign(env, {
    OPENCODE_CONFIG_DIR: join(home, 'd'),
    HERMES_HOME: join(home, 'e'),
    KILO_CONFIG_DIR: join(home, 'i'),
  });
  run(['install', 'opencode', 'hermes', 'kilo']);
  const plugin = 'plugins/tool-result-compressor/plugin.yaml';
  const files = [
    'a/settings.json',
    'a/.claude.json',
    'b/hooks.json',
    'c/opencode/plugins/trc.js',
    'c/kilo/plugins/trc.js',
    'd/opencode.json',
    'f/extensions/trc.js',
    'g/hooks/trc.json',
    'h/.gemini/settings.json',
    'i/kilo.json',
    `e/${plugin}`,
    `.hermes/profiles/work/${plugin}`,
  ];
  assert.deepEqual(
    files.filter((file) => !existsSync(join(home, file))),
    [],
  );
  assert.deepEqual(readdirSync(home).sort(), ['.hermes', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'project']);
});

test('the command survives odd paths and an empty PATH, and a removed program breaks nothing', () => {
  const { home, env, run, json } = machine();
  const copy = join(home, '$(packages) `é` !');
  run(['install', 'claude-code'], copyPackage(copy));
  const input = JSON.stringify(calls['claude-code'].shell(longLog(400)));
  const call = () =>
    spawnSync('/bin/sh', ['-c', commandOf(json(SETTINGS))], {
      input,
      env: { ...env, PATH: '' },
      cwd: home,
      encoding: 'utf8',
    });
  assert.ok(call().stdout.includes(FAILURE));
  rmSync(copy, { recursive: true });
  const { status, stdout, stderr } = call();
  assert.deepEqual([status, stdout, stderr], [0, '', '']);
});

test('a link to Node on the PATH is written in place of its versioned path', () => {
  const { tools, run, json } = machine();
  symlinkSync(process.execPath, join(tools, 'node'));
  run(['install', 'claude-code']);
  assert.equal(json('.claude.json').mcpServers.trc.command, join(tools, 'node'));
});

test("a copy in npx's cache is refused", () => {
  const { home, folder, attempt } = machine();
  const { status, stderr } = attempt(
    ['install', 'codex'],
    copyPackage(join(folder, '.npm/_npx/1f2e/node_modules/trc')),
  );
  assert.deepEqual([status, readdirSync(home)], [2, ['project']]);
  assert.match(stderr, /npx.*npm install -g/);
});

test('an upgrade that moves the package rewrites each entry in place', () => {
  const { folder, home, run } = machine({ [SETTINGS]: '{ "model": "opus" }', [CONFIG]: '# mine\n' });
  const before = snapshot(home);
  run(['install', ...hostNames], copyPackage(join(folder, 'release-1')));
  const first = JSON.stringify(snapshot(home));
  run(['install', ...hostNames], copyPackage(join(folder, 'release-2')));
  const spaceless = (text) => text.replaceAll(' ', '');
  assert.equal(spaceless(JSON.stringify(snapshot(home))), spaceless(first.replaceAll('release-1', 'release-2')));
  run(['uninstall']);
  assert.deepEqual(snapshot(home), before);
});

test('changed choices replace the earlier ones, and leave the command that Codex trusts for results alone', () => {
  const { home, run, json, read } = machine();
  assert.match(run(['install', ...hostNames]), /\/hooks.*\n.*code mode.*--codex-direct-tools/);
  const [plain, command] = [snapshot(home), commandOf(json('.codex/hooks.json'))];
  run(['install', ...hostNames, '--policy', 'aggressive', '--no-failure-trap', '--codex-direct-tools']);
  assert.match(commandOf(json(SETTINGS), 'SessionStart'), / --policy aggressive --no-failure-trap /);
  assert.match(read('.config/opencode/plugins/trc.js'), /trc, aggressive/);
  assert.deepEqual(parseToml(read(CONFIG)).features.code_mode.direct_only_tool_namespaces, ['functions', 'mcp__trc']);
  assert.equal(commandOf(json('.codex/hooks.json')), command);
  run(['install', ...hostNames]);
  assert.deepEqual(snapshot(home), plain);
});

test("Codex's server gets the store's variables by name; no key, password or trust record is written", () => {
  const { home, run, read } = machine({}, { TRC_KEY: 'ab'.repeat(32), TRC_STORE: 'redis://:hunter2@localhost' });
  run(['install', ...hostNames, '--scope', 'project']);
  const { env_vars } = parseToml(read(`project/${CONFIG}`)).mcp_servers.trc;
  for (const name of ['TRC_HOME', 'TRC_STORE', 'TRC_KEY', 'XDG_DATA_HOME', 'XDG_CONFIG_HOME'])
    assert.ok(env_vars.includes(name), name);
  assert.doesNotMatch(JSON.stringify(snapshot(home)), /hunter2|abababab|trusted/);
});

test('Hermes: no list of enabled plugins is started where that could turn others off', () => {
  const { run, read } = machine({ '.hermes/config.yaml': 'model: a\n', '.hermes/plugins/theirs/plugin.yaml': '' });
  assert.match(run(['install', 'hermes']), /to do: .*hermes plugins enable tool-result-compressor/);
  assert.equal(read('.hermes/config.yaml'), 'model: a\n');
});
