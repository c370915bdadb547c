// What passes whole is counted once, wherever it passes.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { hostNames } from '../../lib/hosts/index.ts';
import { createCompressor } from '../../lib/index.ts';
import { countSmallResult } from '../../lib/store/disk/small-results.ts';
import { diskStore } from '../../lib/store/index.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { calls, hook } from '../hosts/calls.ts';
import { longDiff } from '../hosts/samples.ts';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';
import { put, snapshot } from '../support/files.ts';

const wholeIn = (home) => JSON.parse(trc(['stats', '--json'], { home }).stdout).whole;
const toolsIn = (home) => wholeIn(home).byTool.map(({ tool, results }) => `${tool}: ${results}`);
const { shell, mcp } = calls['claude-code'];

for (const host of hostNames) {
  test(`${host}: a small result and a diff are counted, and our own output is not`, () => {
    const [home, { shell, mcp }] = [scratch(), calls[host]];
    const own = [mcp('a page', 'trc', 'restore'), shell('ok', 'trc run -- make'), mcp('[trc: kept 3 of 900 lines]')];
    for (const payload of [shell('ok\n'), shell(longDiff, 'git diff'), ...own]) hook(host, payload, { home });
    assert.deepEqual(toolsIn(home), ['git: 1', '(small results): 1']);
  });
}

test('a file read that Hermes shows us is counted', () => {
  const home = scratch();
  hook('hermes', { tool: 'read_file', result: longDiff }, { home });
  assert.deepEqual(wholeIn(home).byTool, [{ tool: 'read_file', results: 1, chars: longDiff.length }]);
});

test('no name or command is written in the clear, and reset forgets the counts', () => {
  const home = scratch();
  put(join(home, 'trc/config.json'), {});
  for (const text of ['ok', longDiff]) {
    for (const payload of [shell(text, 'payroll --all'), mcp(text, 'payroll')]) hook('claude-code', payload, { home });
  }
  assert.equal(wholeIn(home).results, 4);
  assert.doesNotMatch(JSON.stringify(snapshot(home)), /payroll/);
  trc(['reset'], { home });
  assert.equal(wholeIn(home).results, 0);
});

test('nothing is counted with trc or its store switched off', () => {
  const home = scratch();
  for (const env of [{ TRC_DISABLE: '1' }, { TRC_STORE: 'off' }, { TRC_STORE: 'memory' }]) {
    for (const text of ['ok', longDiff]) hook('claude-code', shell(text), { home, env });
  }
  assert.equal(wholeIn(home).results, 0);
});

test('parallel hooks lose no count', async () => {
  const home = scratch();
  const send = () => {
    const running = promisify(execFile)(process.execPath, [bin, 'hook', 'claude-code'], { env: bareEnv(home) });
    running.child.stdin.end(JSON.stringify(shell('12345')));
    return running;
  };
  await Promise.all(Array.from({ length: 12 }, send));
  assert.deepEqual(wholeIn(home).byTool, [{ tool: '(small results)', results: 12, chars: 60 }]);
});

test('the log of small results stays bounded, and keeps its sum', async () => {
  const [home, start] = [scratch(), Date.now() - 40_000_000];
  for (let call = 0; call < 40_000; call += 1) countSmallResult(home, 'disk', 100, start + call * 1000);
  const folder = join(home, 'store/small');
  assert.ok(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) < 2 ** 19);
  assert.equal((await diskStore({ home }).stats()).whole.chars, 4_000_000);
});

test('a hook that finds the log full closes it, and is still counted', () => {
  const home = scratch();
  put(
    join(home, 'trc/store/small/current.log'),
    `\n${new Date().toISOString().slice(0, 10)} - 1 0 0 5 0 0;`.repeat(6000),
  );
  for (const text of ['12345', '67890']) hook('claude-code', shell(text), { home });
  assert.ok(statSync(join(home, 'trc/store/small/current.log')).size < 100);
  assert.equal(wholeIn(home).chars, 6002 * 5);
});

test('compress and run count what they pass, unless told not to store', () => {
  const home = scratch();
  trc(['compress', '--tool', 'git'], { input: longDiff, home });
  trc(['compress', '--no-store'], { input: longDiff, home });
  trc(['run', '--', process.execPath, '-p', '1'], { home });
  assert.deepEqual(toolsIn(home), ['git: 1', '(small results): 1']);
});

test('the library counts too, and a store without recordWhole is told nothing', async () => {
  const store = memoryStore();
  const compressor = createCompressor({ store });
  await compressor.compress('ok', { tool: 'ping' });
  const call = { id: 'c1', type: 'function', function: { name: 'look', arguments: '{}' } };
  const result = { role: 'tool', tool_call_id: 'c1', content: 'fine' };
  const body = {
    tools: [{ type: 'function', function: { name: 'look' } }],
    messages: [{ role: 'assistant', tool_calls: [call] }, result],
  };
  for (const again of [body, body]) await compressor.history(again);
  assert.deepEqual((await store.stats()).whole.byTool, [
    { tool: 'look', results: 1, chars: 4 },
    { tool: 'ping', results: 1, chars: 2 },
  ]);
  const own = { ...store, recordWhole: undefined, record: () => assert.fail('recorded') };
  assert.equal((await createCompressor({ store: own }).compress('ok')).text, 'ok');
});
