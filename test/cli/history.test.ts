import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { createCompressor } from '../../lib/api/compressor.ts';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';
import { bodyOf, CALLS, FORMATS } from '../support/conversations.ts';
import { failingLog } from '../support/failing-log.ts';
import { times } from '../support/pack.ts';

const body = bodyOf([CALLS.unsettled(0), ...times(8, CALLS.run)]);

test('each line is answered at once, as the library would, and a bad one does not end the process', async () => {
  const child = spawn(process.execPath, [bin, 'history', '--history-budget-chars', '9000'], {
    env: bareEnv(scratch()),
  });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (line) => {
    child.stdin.write(`${line}\r\n`);
    return JSON.parse((await answers.next()).value);
  };
  assert.match((await ask('{"messages":[],}')).error, /^the request is not JSON at line 1, column 15: a comma/);
  assert.match((await ask('{"prompt":"a\u2028b"}')).error, /^a request is an object/);
  assert.deepEqual(
    await ask(JSON.stringify(body)),
    await createCompressor().history(body, { historyBudgetChars: 9000 }),
  );
  child.stdin.end();
  assert.deepEqual(await once(child, 'exit'), [2, null]);
});

test('a file holds one request in any layout, as PowerShell saves it too', () => {
  const home = scratch();
  writeFileSync(join(home, 'r.json'), `\ufeff${JSON.stringify(body, null, 2).replaceAll('\n', '\r\n')}`, 'utf16le');
  const { status, stdout } = trc(['history', 'r.json', '--history-budget-tokens', '1500'], { home });
  const { report } = JSON.parse(stdout);
  assert.ok(status === 0 && report.packed > 0 && report.usedTokens <= 1500, stdout.slice(-400));
});

test('numbers keep their digits, also inside a result that is shortened', () => {
  const rows = times(900, (id) => `{"id":${id},"state":"paid"}`);
  const response = `{"total":90071992547409931,"rows":[${rows}]}`;
  const parts = `[{"functionResponse":{"name":"list_orders","response":${response}}}]`;
  const input = `{"seed":12345678901234567890,"t":1.0,"e":1e400,"contents":[{"parts":${parts}}]}\n`;
  const { stdout } = trc(['history', '--restore-tool', 'more'], { input });
  assert.ok(stdout.startsWith('{"request":{"seed":12345678901234567890,"t":1.0,"e":1e400,'));
  assert.ok(stdout.includes('"total":90071992547409931') && stdout.includes('Rest: more ref='));
});

test('TRC_DISABLE passes every result through', () => {
  const input = JSON.stringify(body);
  const { stdout } = trc(['history', '--history-budget-chars', '900'], { input, env: { TRC_DISABLE: '1' } });
  assert.deepEqual(FORMATS.anthropic.results(JSON.parse(stdout).request), FORMATS.anthropic.results(body));
});

test('compress names the tool of --restore-tool', () => {
  assert.match(trc(['compress', '--restore-tool', 'more'], { input: failingLog() }).stdout, /Rest: more ref=sha256:/);
});

test('a request in another encoding is refused, and not passed on damaged', () => {
  const input = Buffer.from('{"messages":[{"role":"user","content":"Zürich"}]}\n', 'latin1');
  const { status, stdout } = trc(['history'], { input });
  assert.deepEqual([status, stdout], [2, '{"error":"the request is not UTF-8"}\n']);
});
