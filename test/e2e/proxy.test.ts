import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { startProxy, textIn, textResponse, toolCall } from '../proxy/support.ts';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';
import { ERROR_LINE, failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { copyPackage, put } from '../support/files.ts';

const LOG = failingLog(1000);

test('a result is shortened, restored and counted', async () => {
  const proxy = startProxy({ flags: ['--budget-chars', '700'] });
  const short = textIn(await proxy.answerWith(1, LOG));
  assert.ok(short.length <= 700 && short.includes(ERROR_LINE), short);
  proxy.send(toolCall(2, 'restore_result', { ref: refIn(short), lines: '70:70' }));
  const page = textIn(await proxy.next());
  assert.ok(page.includes(passingLine(70)), page);
  proxy.send(toolCall(3, 'restore_result', { lines: '1:2' }));
  assert.deepEqual(JSON.parse(await proxy.next()).result, {
    content: [{ type: 'text', text: 'ref is required' }],
    isError: true,
  });
  assert.deepEqual(await proxy.close(), { status: 0, stderr: '' });

  const [{ tool, charsIn, charsOut, restores }] = JSON.parse(trc(['stats', '--json'], proxy).stdout).byTool;
  assert.deepEqual([tool, charsIn, charsOut, restores], ['run_tests', LOG.length, short.length, 1]);
});

test('a budget in tokens holds for a result that is small in characters', async () => {
  const proxy = startProxy({ flags: ['--budget-tokens', '150'] });
  const short = textIn(await proxy.answerWith(1, failingLog(60)));
  assert.ok(countTokens(short) <= 150 && short.includes(ERROR_LINE), short);
  await proxy.close();
});

test('the official client agrees on 2026-07-28 with a server behind the proxy, and restores', async (t) => {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const args = [bin, 'proxy', '--', process.execPath, bin, 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: bareEnv() }));
  t.after(() => client.close());
  assert.equal(client.getNegotiatedProtocolVersion(), '2026-07-28');
  assert.equal((await client.listTools()).tools.at(-1).name, 'restore_result');

  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  const short = await call('compress', { text: LOG, budgetChars: LOG.length });
  assert.match(short, /restore_result ref=/);
  assert.ok((await call('restore_result', { ref: refIn(short), find: 'ECONNRESET' })).includes(ERROR_LINE));
});

test('a server that dies loses nothing that it printed, and its end is named', async () => {
  const proxy = startProxy();
  proxy.send(toolCall(1, 'run_tests'));
  proxy.send(toolCall(2, 'run_tests', { print: `Traceback\n${textResponse(1, LOG)}\n{"id":2`, exit: 'killed' }));
  assert.equal(await proxy.next(), 'Traceback');
  assert.ok(refIn(await proxy.next()));
  assert.equal(await proxy.next(), '{"id":2');
  assert.deepEqual(await proxy.ended, {
    status: 137,
    stderr: 'trc: the server ended with status 137, and left 1 request unanswered\n',
  });
});

test('a broken store, broken settings, a missing worker and TRC_DISABLE each let the original through', async () => {
  const copy = scratch();
  const program = copyPackage(copy);
  rmSync(join(copy, '.build/cli/proxy-worker.cjs'));
  const cases = [
    [{ env: { TRC_HOME: put(join(scratch(), 'file'), '') } }, /^trc: a result passes whole: the original was not kept/],
    [{ env: { TRC_MIN_CHARS: 'many' } }, /^trc: nothing will be shortened: TRC_MIN_CHARS/],
    [{ program }, /^trc: a result passes whole: Cannot find module/],
    [{ env: { TRC_DISABLE: '1' } }, /^$/],
  ];
  const check = async ([options, warning]) => {
    const proxy = startProxy(options);
    assert.equal(await proxy.answerWith(1, LOG), textResponse(1, LOG));
    const { status, stderr } = await proxy.close();
    assert.match(stderr, warning);
    assert.equal(status, 0);
  };
  await Promise.all(cases.map(check));
});

test('a missing server and a bad pattern are each one line on stderr', () => {
  const cases = [
    [[], 2, /^trc: proxy needs a server.*\n$/],
    [['--keep', '(', '--', 'true'], 2, /^trc: --keep.*\n$/],
    [['--', 'no-such-server'], 127, /^trc: cannot run "no-such-server": not found\n$/],
  ];
  for (const [args, expected, message] of cases) {
    const { status, stdout, stderr } = trc(['proxy', ...args]);
    assert.match(stderr, message);
    assert.deepEqual([status, stdout], [expected, '']);
  }
});
