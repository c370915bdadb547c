// What the last release wrote into users' settings, with this version put in its place.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { hashOf } from '../../lib/base/hash.ts';
import { calls } from '../hosts/calls.ts';
import { FAILURE, longLog, refIn } from '../hosts/samples.ts';
import { bareEnv, root, scratch, trc } from '../support/cli.ts';
import { copyPackage, put, snapshot } from '../support/files.ts';

const released = JSON.parse(readFileSync(join(root, 'test/fixtures/hosts/installed/0.1.0.json'), 'utf8'));
const log = longLog(400);
const copy = scratch();
const program = copyPackage(copy);
const hasPython = spawnSync('python3', ['-c', '']).status === 0;

/** A home in which the release has installed itself for `host`, with the receipts that it kept or without them. */
function homeWith(host, { receipts }) {
  const home = scratch();
  const env = { ...bareEnv(home), TRC_HOME: scratch() };
  const filled = (text) =>
    text.replaceAll('@NODE@', process.execPath).replaceAll('@PACKAGE@', copy).replaceAll('@HOME@', home);
  const files = Object.entries(released.hosts[host]).map(([name, entry]) => ({ ...entry, file: join(home, name) }));
  for (const { file, original } of files) if (original !== null) put(file, original);
  const before = snapshot(home);
  for (const { file, original, folders, lines } of files) {
    const text = filled(lines.join('\n'));
    put(file, text);
    const receipt = { version: 1, original, written: hashOf(text), folders: folders.map(filled) };
    if (receipts) put(join(env.TRC_HOME, `receipts/${hashOf(file).slice(-12)}-${basename(file)}.json`), receipt);
  }
  const run = ([file, ...args], input) => {
    const options = { env, cwd: home, encoding: 'utf8', input: input && `${JSON.stringify(input)}\n` };
    const { status, stdout, stderr } = spawnSync(file, args, options);
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
    return stdout;
  };
  return { home, env, before, filled, run, read: (name) => readFileSync(join(home, name), 'utf8') };
}

function throughCommandHook(host, file, { run, read }, afterTool = 'PostToolUse') {
  const { hooks } = JSON.parse(read(file));
  const send = (event, payload) => JSON.parse(run(['/bin/sh', '-c', hooks[event][0].hooks[0].command], payload));
  const guided = send('SessionStart', { hook_event_name: 'SessionStart', source: 'startup' });
  assert.match(guided.hookSpecificOutput.additionalContext, /trc, balanced/);
  return calls[host].textOf(send(afterTool, calls[host].shell(log)));
}

/** `driver` plays the host, with the installed module as `plugin` and the tool's `call`. */
function throughPlugin(file, driver, call, { run, read }) {
  const plugin = pathToFileURL(put(join(scratch(), 'trc.mjs'), read(file)));
  const opening = `
    const call = JSON.parse((await import('node:fs')).readFileSync(0, 'utf8'));
    const plugin = await import(process.argv[1]);`;
  return run([process.execPath, '--input-type=module', '-e', opening + driver, plugin.href], call);
}

const likeOpenCode = (host) => ({
  shorten(found) {
    const driver = `
      const hooks = await plugin.ToolResultCompressor({});
      await hooks['chat.params']({ sessionID: call.input.sessionID, agent: call.agent });
      await hooks['tool.execute.after'](call.input, call.output);
      console.log(call.output.output);`;
    return throughPlugin(`.config/${host}/plugins/trc.js`, driver, calls[host].shell(log), found);
  },
  server: ({ read }) => parseJsonc(read(`.config/${host}/${host}.jsonc`)).mcp.trc.command,
});

const wordsOf = ({ command, args }) => [command, ...args];

/** For each host: a long result sent the way that the host would send it, and the command of the MCP server. */
const hosts = {
  'claude-code': {
    shorten: (found) => throughCommandHook('claude-code', '.claude/settings.json', found),
    server: ({ read }) => wordsOf(JSON.parse(read('.claude.json')).mcpServers.trc),
  },
  codex: {
    shorten: (found) => throughCommandHook('codex', '.codex/hooks.json', found),
    server: ({ read }) => wordsOf(parseToml(read('.codex/config.toml')).mcp_servers.trc),
  },
  gemini: {
    shorten: (found) => throughCommandHook('gemini', '.gemini/settings.json', found, 'AfterTool'),
    server: ({ read }) => wordsOf(JSON.parse(read('.gemini/settings.json')).mcpServers.trc),
  },
  copilot: {
    shorten({ run, read }) {
      const [{ bash }] = JSON.parse(read('.copilot/hooks/trc.json')).hooks.postToolUse;
      return calls.copilot.textOf(JSON.parse(run(['/bin/sh', '-c', bash], calls.copilot.shell(log))));
    },
    server: ({ read }) => wordsOf(JSON.parse(read('.copilot/mcp-config.json')).mcpServers.trc),
  },
  opencode: likeOpenCode('opencode'),
  kilo: likeOpenCode('kilo'),
  pi: {
    shorten(found) {
      const driver = `
        const handlers = {};
        plugin.default({ on: (name, handler) => (handlers[name] = handler), getActiveTools: () => call.activeTools });
        const reply = await handlers.tool_result(call, { sessionManager: { getSessionId: () => call.session } });
        console.log(reply.content[0].text);`;
      return throughPlugin('.pi/agent/extensions/trc.js', driver, calls.pi.shell(log), found);
    },
    server: ({ read }) => wordsOf(JSON.parse(read('.pi/agent/mcp.json')).mcpServers.trc),
  },
  hermes: {
    skip: !hasPython && 'python3 is missing',
    shorten({ run, home }) {
      const plugin = join(home, '.hermes/plugins/tool-result-compressor/__init__.py');
      const played = run(['python3', join(root, 'test/hosts/hermes_stand_in.py'), plugin], {
        calls: [calls.hermes.shell(log)],
      });
      return JSON.parse(JSON.parse(played).results[0]).output;
    },
  },
};

const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
};

for (const [host, { shorten, server, skip }] of Object.entries(hosts)) {
  test(`${host}: the released set-up still answers, and uninstalls to the byte`, { skip }, () => {
    const found = homeWith(host, { receipts: true });
    const short = shorten(found);
    assert.ok(short.length < 4200 && short.includes(FAILURE), short);
    assert.equal(trc(['restore', refIn(short)], { env: found.env }).stdout, log);
    if (server) assert.match(found.run(server(found), INITIALIZE), /"serverInfo"/);
    found.run([process.execPath, program, 'uninstall', host]);
    assert.deepEqual(snapshot(found.home), found.before);
  });

  test(`${host}: with the receipts lost, uninstall still takes out all that names us`, () => {
    const { run, home } = homeWith(host, { receipts: false });
    run([process.execPath, program, 'uninstall', host]);
    assert.doesNotMatch(Object.values(snapshot(home)).join('\n'), /trc|tool-result-compressor/);
  });
}

test('the trap of a session that began before the upgrade still works', { skip: !existsSync('/proc/self/fd') }, () => {
  const { home, env, filled } = homeWith('claude-code', { receipts: false });
  // A busy machine must not miss the deadline.
  const trap = filled(released.trap).replace('sleep 2;', 'sleep 50;');
  const capture = join(home, 'task.output');
  const script = `exec >"$0" 2>&1\n${trap}cat "$1"; exit 3`;
  assert.equal(spawnSync('bash', ['-c', script, capture, put(join(home, 'log'), log)], { env }).status, 3);
  assert.equal(trc(['restore', refIn(readFileSync(capture, 'utf8'))], { env }).stdout, log);
});
