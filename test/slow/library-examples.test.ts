import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { bareEnv, bin, root, scratch } from '../support/cli.ts';
import { ERROR_LINE } from '../support/failing-log.ts';

function printedBy(program, example) {
  const programs = scratch();
  symlinkSync(bin, join(programs, 'trc'));
  const env = { ...bareEnv(), PATH: [programs, dirname(process.execPath), process.env.PATH].join(delimiter) };
  return execFileSync(program, [join(root, 'examples/library', example)], { env, encoding: 'utf8' });
}

for (const example of ['plain-loop.mjs', 'ai-sdk.mjs', 'langchain.mjs', 'openai-agents.mjs', 'from_python.py']) {
  test(`${example} shows the error, and then a line that was left out`, () => {
    const printed = printedBy(example.endsWith('.py') ? 'python3' : process.execPath, example);
    assert.ok(printed.includes(ERROR_LINE) && printed.length < 4200);
    assert.match(printed, /\nPASS test\/cart\/case-1200\.test\.js .*\n+$/);
  });
}

test('parallel-calls.mjs gives the room to the call that failed', () => {
  const printed = printedBy(process.execPath, 'parallel-calls.mjs');
  assert.match(printed, /^failed: 1 of 20 results\n/);
  assert.ok(printed.includes(ERROR_LINE) && printed.includes('Tests: 1 failed') && printed.length <= 3001);
});
