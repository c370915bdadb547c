// The proxy between the official client and the official server.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { textBlock } from '../proxy/support.ts';
import { bareEnv, bin, root, scratch, trc } from '../support/cli.ts';
import { ERROR_LINE, failingLog, refIn } from '../support/failing-log.ts';

async function connect(t, ...flags) {
  const home = scratch();
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const args = [bin, 'proxy', ...flags, '--', process.execPath, join(root, 'test/proxy/official-server.mjs')];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: bareEnv(home), stderr: 'pipe' });
  const stderr = text(transport.stderr);
  await client.connect(transport);
  t.after(() => client.close());
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content;
  return { client, home, stderr, call, echo: (content) => call('echo', { content }) };
}

const textOf = (blocks) => blocks.map((block) => block.text ?? block.resource.text).join('');
const meantFor = (role, text) => ({ ...textBlock(text), annotations: { audience: [role] } });
const page = (number) => Array.from({ length: 90 }, (_, row) => `page ${number}, row ${row}: the stock was counted`);
const resources = (count) =>
  Array.from({ length: count }, (_, at) => ({
    type: 'resource',
    resource: { uri: `wiki://page/${at}`, text: page(at).join('\n') },
  }));

test('each audience keeps its own text, within one budget', async (t) => {
  const { echo } = await connect(t, '--budget-chars', '3000');
  const content = await echo([meantFor('user', page(1).join('\n')), meantFor('assistant', failingLog(1000))]);
  const readBy = (role) => textOf(content.filter(({ annotations }) => annotations.audience.includes(role)));
  assert.ok(readBy('assistant').includes(ERROR_LINE) && !readBy('assistant').includes('stock'));
  assert.ok(readBy('user').includes('stock') && !readBy('user').includes(ERROR_LINE));
  assert.ok(textOf(content).length <= 3000);
});

test('a hundred small resources share the budget, and a restore finds one by its address', async (t) => {
  const { echo, call } = await connect(t);
  const content = await echo([textBlock('Found 100 pages.'), ...resources(100)]);
  assert.deepEqual(content[0], textBlock('Found 100 pages.'));
  assert.ok(textOf(content).length <= 12_000, `${textOf(content).length} characters`);
  const found = await call('restore_result', { ref: refIn(textOf(content)), find: 'wiki://page/57', context: 1 });
  assert.ok(textOf(found).includes(page(57)[0]));
});

test('a few resources stay apart within the budget, and a budget in tokens is shared too', async (t) => {
  const content = await (await connect(t, '--budget-chars', '4000')).echo(resources(3));
  assert.deepEqual(
    content.map(({ resource }) => resource.uri),
    resources(3).map(({ resource }) => resource.uri),
  );
  assert.ok(textOf(content).length <= 4000);
  const { echo } = await connect(t, '--budget-tokens', '400');
  assert.ok(countTokens(textOf(await echo([textBlock(failingLog(100)), ...resources(3)]))) <= 400);
});

test('an open subscription is not an answer that the server owes', async (t) => {
  const { client, call, stderr } = await connect(t);
  await client.listen({ toolsListChanged: true });
  await call('quit', {});
  assert.equal(await stderr, '');
});

test('results that pass whole are counted, whatever their size', async (t) => {
  const { client, echo, home } = await connect(t);
  const file = { type: 'resource', resource: { uri: 'file:///build.log', text: failingLog(200) } };
  for (const block of [textBlock('ok'), file]) await echo([block]);
  await client.close();
  const { totals, whole } = JSON.parse(trc(['stats', '--json'], { home }).stdout);
  assert.deepEqual(
    [totals.results, whole.byTool],
    [0, [{ tool: 'echo', results: 2, chars: 2 + textOf([file]).length }]],
  );
});
