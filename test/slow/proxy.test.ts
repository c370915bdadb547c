// The proxy in front of the real reference servers, and at the ends of its life and of its sizes.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { sourceFile } from '../hosts/samples.ts';
import { startProxy, textIn, textResponse, toolCall } from '../proxy/support.ts';
import { bareEnv, bin, root, scratch } from '../support/cli.ts';
import { ERROR_LINE, failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { put } from '../support/files.ts';

const folder = join(root, 'node_modules/.cache/mcp-servers');
const packages = ['filesystem', 'memory', 'everything'].map((name) => `@modelcontextprotocol/server-${name}@2026.8.31`);
const npmFlags = [
  '--prefix',
  folder,
  '--save-exact',
  '--prefer-offline',
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
];
execFileSync('npm', ['install', ...npmFlags, ...packages]);

/** The official client, the proxy and a real server. `received` gives what reached the server's stdin. */
async function connect(t, name, { args = [], env = {}, client = new Client({ name: 'test', version: '1' }) } = {}) {
  const input = join(scratch(), 'input');
  const server = [
    process.execPath,
    join(folder, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
    ...args,
  ];
  const proxy = [bin, 'proxy', '--', 'sh', '-c', 'tee "$0" | "$@"', input, ...server];
  const options = { command: process.execPath, args: proxy, env: { ...bareEnv(), ...env }, stderr: 'ignore' };
  await client.connect(new StdioClientTransport(options));
  t.after(() => client.close());
  // From now on the client checks each result against its tool's output schema, if there is one.
  await client.listTools();
  const call = async (name, args, options) => {
    const { content, isError } = await client.callTool({ name, arguments: args }, options);
    assert.ok(!isError, content[0].text);
    return content.map(({ text }) => text).join('\n');
  };
  return { call, received: () => readFileSync(input, 'utf8') };
}

test('filesystem: a long tree is shortened and restored, and a file read is whole', async (t) => {
  const path = scratch();
  for (let count = 0; count < 900; count += 1) put(join(path, `part-${count % 9}/module-${count}.js`), '');
  const source = sourceFile.repeat(4);
  const file = put(join(path, 'limits.js'), source);
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const { call } = await connect(t, 'filesystem', { args: [path], client });

  const tree = await call('directory_tree', { path });
  assert.ok(tree.length <= 12_000 && JSON.parse(tree));
  const whole = await call('restore_result', { ref: refIn(tree), maxChars: 200_000 });
  assert.equal(JSON.parse(whole).flatMap(({ children = [] }) => children).length, 900);

  assert.ok(source.length > 20_000);
  assert.equal(await call('read_text_file', { path: file }), source);
  assert.ok((await call('read_multiple_files', { paths: [file] })).includes(source));
});

test('memory: a long graph is shortened, and a query finds a record that was left out', async (t) => {
  const { call } = await connect(t, 'memory', { env: { MEMORY_FILE_PATH: join(scratch(), 'memory.jsonl') } });
  const entities = Array.from({ length: 1500 }, (_, index) => ({
    name: `service${index}`,
    entityType: 'service',
    observations: [`Owned by team${index * 7}`],
  }));
  await call('create_entities', { entities });
  const graph = await call('read_graph', {});
  assert.ok(graph.length <= 12_000 && JSON.parse(graph));
  const { name, observations } = entities.findLast(({ name }) => !graph.includes(name));
  assert.ok((await call('restore_result', { ref: refIn(graph), query: `who owns ${name}` })).includes(observations[0]));
});

test('everything: progress, cancellation, sampling and elicitation arrive', async (t) => {
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: { sampling: {}, elicitation: { form: {} } } },
  );
  const sampled = { role: 'assistant', model: 'none', content: { type: 'text', text: 'a sampled answer' } };
  client.setRequestHandler('sampling/createMessage', () => sampled);
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: 'an elicited name' } }));
  const { call, received } = await connect(t, 'everything', { client });
  const operate = (steps, options) => call('trigger-long-running-operation', { duration: steps / 5, steps }, options);

  const steps = [];
  await operate(4, { onprogress: ({ progress }) => steps.push(progress) });
  // The client drops a last notification that comes in one read with the result.
  assert.deepEqual(steps.slice(0, 3), [1, 2, 3]);

  const cancelling = new AbortController();
  await assert.rejects(
    operate(5, { signal: cancelling.signal, onprogress: () => cancelling.abort('enough') }),
    /enough/,
  );
  assert.match(await call('trigger-sampling-request', { prompt: 'Hello' }), /a sampled answer/);
  assert.match(await call('trigger-elicitation-request', {}), /an elicited name/);
  assert.match(received(), /"notifications\/cancelled".*enough/);

  const echoed = await call('echo', { message: failingLog() });
  assert.ok(echoed.length <= 4000 && echoed.includes(ERROR_LINE));
  assert.ok((await call('restore_result', { ref: refIn(echoed), lines: '70:70' })).includes(passingLine(70)));
});

test('a result of 50 MB is shortened while other calls are answered, and as a file read it arrives whole', async () => {
  const lines = 1_150_000;
  const huge = textResponse(1, failingLog(lines));
  assert.ok(huge.length > 50e6);
  const file = put(join(scratch(), 'response'), `${huge}\n`);
  const proxy = startProxy({ flags: ['--timeout-ms', '100000'] });

  proxy.send(toolCall(1, 'run_tests', { file }));
  for (const id of [2, 3]) assert.equal(await proxy.answerWith(id, 'small'), textResponse(id, 'small'));
  const short = textIn(await proxy.next());
  assert.ok(short.length <= 4000 && short.includes(ERROR_LINE), short);
  proxy.send(toolCall(4, 'restore_result', { ref: refIn(short), lines: `${lines}:${lines}` }));
  assert.ok(textIn(await proxy.next()).includes(passingLine(lines)));

  proxy.send(toolCall(1, 'read_file', { file }));
  assert.ok((await proxy.next()) === huge);
  assert.ok(textIn(await proxy.answerWith(5, failingLog(lines))).includes(ERROR_LINE), 'a request of 50 MB');
  assert.deepEqual(await proxy.close(), { status: 0, stderr: '' });
});

test('it ends with a server that left a process behind', async () => {
  const proxy = startProxy();
  proxy.send(toolCall(1, 'run_tests', { print: `${textResponse(1, 'done')}\n`, leaveChild: true, exit: 3 }));
  let line = '';
  while (line === '') line = await proxy.next();
  assert.equal(line, textResponse(1, 'done'));
  assert.deepEqual(await proxy.ended, { status: 3, stderr: '' });
});

const ENDINGS = {
  'is sent SIGTERM': (child) => child.kill(),
  'loses its input': (child) => child.stdin.end(),
  'loses its reader': (child) => {
    child.stdout.destroy();
    child.stdin.write(`${toolCall(2, 'run_tests', { print: 'unread\n' })}\n`);
  },
};
for (const [name, end] of Object.entries(ENDINGS)) {
  test(`a server that will not stop does not outlive a proxy that ${name}`, async () => {
    const proxy = startProxy({ serverFlags: ['--stubborn'] });
    await proxy.answerWith(1, 'ready');
    end(proxy.child);
    assert.equal((await proxy.ended).status, 137);
  });
}
