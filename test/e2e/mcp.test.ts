import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';
import { failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { emptyDatabase, needsRedis } from '../support/redis.ts';

const DATABASE = 7;

async function connect({ home = scratch(), env = {}, clientOptions = undefined } = {}) {
  const client = new Client({ name: 'test', version: '1' }, clientOptions);
  const server = { command: process.execPath, args: [bin, 'mcp'], cwd: home, env: { ...bareEnv(home), ...env } };
  await client.connect(new StdioClientTransport(server));
  const call = async (name, args) => {
    const { content, isError = false, structuredContent } = await client.callTool({ name, arguments: args });
    assert.equal(structuredContent, undefined);
    return { text: content[0].text, isError };
  };
  return { client, call, home };
}

const shared = await connect();
after(() => shared.client.close());

test('the server is named trc and lists four tools, marked as the hosts need', async () => {
  const { tools } = await shared.client.listTools();
  assert.equal(shared.client.getServerVersion().name, 'trc');
  const marks = tools.map(({ name, annotations }) => [name, annotations.readOnlyHint, annotations.openWorldHint]);
  assert.deepEqual(marks, [
    ['restore', true, false],
    ['compress', false, false],
    ['pack', true, false],
    ['stats', true, false],
  ]);
  assert.equal(tools[1].annotations.destructiveHint, false);
  for (const { description, inputSchema } of tools) {
    assert.ok(description.length < 200);
    assert.equal(inputSchema.additionalProperties, false);
    assert.doesNotMatch(Object.keys(inputSchema.properties).join(), /path|file|store|secret|results|\bout\b/i);
  }
  assert.ok(JSON.stringify(tools).length < 5000);
});

test('the server restores what the command line shortened, and the other way round', async () => {
  const { call, home } = shared;
  const ref = refIn(trc(['compress'], { input: failingLog(), home }).stdout);
  assert.equal((await call('restore', { ref, lines: '1200:1200' })).text, `${passingLine(1200)}\n`);

  const other = failingLog(5000, 1);
  const { text } = await call('compress', { text: other, budgetChars: 900, exitCode: 1 });
  assert.ok(text.length <= 900);
  assert.match(text, /exit 1\b.* Rest: restore ref=sha256:/);
  assert.equal(trc(['restore', refIn(text)], { home }).stdout, other);
  assert.equal((await call('stats')).text, trc(['stats'], { home }).stdout);
});

test('pages are at most 8000 characters, and join to the original inside one huge line', async () => {
  const line = Array.from({ length: 9000 }, (_, index) => `é🙂${index}`).join(' ');
  const ref = refIn((await shared.call('compress', { text: line })).text);
  let joined = '';
  for (let selection = {}; selection; ) {
    const { text } = await shared.call('restore', { ref, ...selection });
    assert.ok(text.length <= 8000 && text.isWellFormed());
    const next = /\n\[trc: cut inside a line\. Next: restore ref=\S+ bytes=(\S+).*\n$/.exec(text);
    joined += text.slice(0, next?.index);
    selection = next && { bytes: next[1] };
  }
  assert.equal(joined, line);
});

test('arguments that a model fills with null or nothing count as absent', async () => {
  const ref = refIn((await shared.call('compress', { text: failingLog() })).text);
  const { text } = await shared.call('restore', { ref, lines: '3:3', find: '', grep: null, maxChars: null });
  assert.equal(text, `${passingLine(3)}\n`);
});

test('pack answers with what the command prints, a notice included', async () => {
  const sections = [
    { name: 'error', kind: 'failure', priority: 0, text: 'Disk full.' },
    { name: 'log', kind: 'evidence', priority: 3, text: failingLog(200) },
  ];
  const document = { schemaVersion: '1', results: [{ id: 'a', tool: 'backup', status: 'failed', sections }] };
  for (const budgetChars of [300, 10]) {
    const printed = trc(['--results', '-', '--budget-chars', `${budgetChars}`], { input: JSON.stringify(document) });
    assert.deepEqual(await shared.call('pack', { document, budgetChars }), { text: printed.stdout, isError: false });
  }
});

test('the hashes in a summary restore, declared or computed, and nothing is written', async (t) => {
  const { client, call, home } = await connect();
  t.after(() => client.close());
  const declared = `md5:${'0b1f6c2d'.repeat(4)}`;
  const sections = [
    { name: 'computed', kind: 'evidence', priority: 3, text: failingLog(200) },
    { name: 'declared', kind: 'evidence', priority: 3, text: failingLog(200, 1), sourceHash: declared },
  ];
  const document = { schemaVersion: '1', results: [{ id: 'a', tool: 'test', status: 'succeeded', sections }] };
  const { text } = await call('pack', { document, budgetChars: 400 });
  assert.equal((await call('restore', { ref: refIn(text), lines: '7:7' })).text, `${passingLine(7)}\n`);
  const [, ref, lines] = /ref=(\S+) lines=(\d+):/.exec((await call('restore', { ref: declared, maxChars: 400 })).text);
  assert.ok((await call('restore', { ref, lines: `${lines}:` })).text.startsWith(passingLine(Number(lines), 1)));
  assert.deepEqual(readdirSync(home), []);
});

test('a bad call is a short error that names the fault and repeats no value', async () => {
  const value = 'PRIVATE '.repeat(600);
  const ref = `sha256:${'a'.repeat(16)}`;
  const calls = [
    ['compress', { text: 'x', path: value }, /unknown argument path/],
    ['compress', { text: 'x', secrets: 'keep' }, /unknown argument secrets/],
    ['compress', { text: 'x', [value]: 1 }, /unknown argument;/],
    ['compress', { text: 'x', budgetChars: value }, /budgetChars must be a whole number/],
    ['compress', { text: 'x', keep: [`(${value}`] }, /keep must be an RE2 pattern/],
    ['compress', {}, /text is required/],
    ['restore', { ref: value }, /a ref is/],
    ['restore', { ref, lines: value }, /lines/],
    ['restore', { ref, pointer: value }, /pointer/],
    ['restore', { ref, grep: `(${value}` }, /grep/],
    ['restore', { ref, store: 'memory' }, /unknown argument store/],
    ['restore', { ref }, /unknown/],
    ['pack', { document: value, budgetChars: 9 }, /document must be an object/],
    ['pack', { document: { schemaVersion: '1', results: [value] }, budgetChars: 9 }, /\/results\/0/],
    ['stats', { reset: true }, /unknown argument reset/],
  ];
  for (const [name, args, expected] of calls) {
    const { text, isError } = await shared.call(name, args);
    assert.match(text, expected);
    assert.ok(isError && text.length < 300 && !text.includes('PRIVATE'), text);
  }
});

test('a client of the newer protocol is served too, under the settings of the user and the project', async (t) => {
  const home = scratch();
  writeFileSync(join(home, '.trc.json'), '{"skipTools": ["notes"]}');
  const clientOptions = { versionNegotiation: { mode: 'auto' } };
  const { client, call } = await connect({ home, env: { TRC_STORE: 'off' }, clientOptions });
  t.after(() => client.close());
  const text = failingLog();
  assert.match((await call('compress', { text })).text, /not recoverable: storing is off/);
  assert.equal((await call('compress', { text, tool: 'notes' })).text, text);
  assert.deepEqual(await call('stats'), { text: 'storing is off', isError: true });
});

test('a store in memory lasts from one call to the next', async (t) => {
  const { client, call } = await connect({ env: { TRC_STORE: 'memory' } });
  t.after(() => client.close());
  const ref = refIn((await call('compress', { text: failingLog() })).text);
  assert.equal((await call('restore', { ref, lines: '9:9' })).text, `${passingLine(9)}\n`);
});

test('TRC_DISABLE passes text through', async (t) => {
  const { client, call } = await connect({ env: { TRC_DISABLE: '1' } });
  t.after(() => client.close());
  assert.equal((await call('compress', { text: failingLog(), budgetChars: 100 })).text, failingLog());
});

/** Sends a line that is not JSON and one call, closes stdin after the answer, and waits for the server to end. */
async function callThenHangUp(t, env) {
  const server = spawn(process.execPath, [bin, 'mcp'], { env: { ...bareEnv(), ...env }, stdio: ['pipe', 'pipe', 2] });
  t.after(() => server.kill());
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } });
  await once(server.stdout, 'data');
  server.stdin.write('not JSON\n');
  send({ id: 2, method: 'tools/call', params: { name: 'compress', arguments: { text: failingLog() } } });
  const [answer] = await once(server.stdout, 'data');
  server.stdin.end();
  const [status] = await once(server, 'exit');
  return { status, ref: refIn(answer.toString()) };
}

test('the server exits when stdin closes', { timeout: 60_000 }, async (t) => {
  const { status, ref } = await callThenHangUp(t, {});
  assert.ok(ref);
  assert.equal(status, 0);
  assert.deepEqual([trc(['mcp']).status, trc(['mcp']).stdout], [0, '']);
});

test('the server exits with a connection to Redis open', { ...needsRedis, timeout: 60_000 }, async (t) => {
  const env = { TRC_STORE: (await emptyDatabase(t, DATABASE)).url, TRC_KEY: '5a'.repeat(32) };
  const { status, ref } = await callThenHangUp(t, env);
  assert.equal(status, 0);
  assert.equal(trc(['restore', ref], { env }).stdout, failingLog());
});
