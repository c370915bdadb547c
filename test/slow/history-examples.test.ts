import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { bareEnv, bin, root, scratch } from '../support/cli.ts';
import { refIn } from '../support/failing-log.ts';
import { mockProvider } from '../support/mock-provider.ts';

const FOLDER = join(root, 'examples/history');
const BUDGET = 12_000;
const DAYS = 20;
const ANSWER = 'The payment is still pending.';
const BOOKING = 'day 1 booking 150: 150 CHF, Zürich to 東京';

const python = process.env.TRC_TEST_PYTHON;
const isSkipped = !python && !process.env.TRC_TEST_NEEDS_PYTHON;
const needsPython = {
  skip: isSkipped && 'TRC_TEST_PYTHON names no Python with anthropic, langgraph and langchain-openai',
};

/** Pays, reads each day's ledger, restores a line of the first by the ref that is still shown, and answers. */
function play(results) {
  const step = results.length;
  if (step === 0) return { call: { name: 'pay_invoice', input: { invoice: 7731 } } };
  if (step <= DAYS) return { call: { name: 'read_ledger', input: { day: step } } };
  if (step > DAYS + 1) return { text: ANSWER };
  return { call: { name: 'restore_result', input: { ref: refIn(results[1]), lines: '150:150' } } };
}

function run(program, args, more = {}) {
  const programs = scratch();
  symlinkSync(bin, join(programs, 'trc'));
  const PATH = [programs, dirname(process.execPath), process.env.PATH].join(delimiter);
  // Python's default encoding is ASCII here, so that glue which relies on the locale fails.
  const ascii = { LC_ALL: 'C', PYTHONUTF8: '0' };
  const env = { ...bareEnv(), PATH, ...ascii, PYTHONDONTWRITEBYTECODE: '1', ...more };
  return promisify(execFile)(program, args, { cwd: FOLDER, env, timeout: 120_000 });
}

for (const example of ['anthropic-loop.ts', 'openai-loop.ts', 'anthropic_loop.py', 'langgraph_agent.py']) {
  const isPython = example.endsWith('.py');
  test(
    `${example} stays in its budget, keeps a pending payment and restores`,
    isPython ? needsPython : {},
    async (t) => {
      const { env, received } = await mockProvider(t, play);
      const [program, ...args] = isPython ? [python] : [process.execPath, '--import', 'tsx'];
      assert.deepEqual(await run(program, [...args, example], env), { stdout: `${ANSWER}\n`, stderr: '' });

      assert.equal(received.length, DAYS + 3);
      for (const { tools, results } of received) {
        assert.deepEqual(tools, ['pay_invoice', 'read_ledger', 'restore_result']);
        assert.ok(results.join('').length <= BUDGET);
      }
      const [payment, firstDay, ...later] = received.at(-1).results;
      assert.ok(payment.length < received[1].results[0].length / 2, `the payment was not packed: ${payment}`);
      assert.match(payment, /po_8Hq2Lx90Vb/);
      assert.match(payment, /pending/);
      assert.ok(!firstDay.includes(BOOKING));
      assert.ok(later.at(-1).includes(BOOKING), later.at(-1));
    },
  );
}

test('the Python glue raises what trc refuses, and the process serves on', needsPython, async () => {
  const script = `
from trc_history import trc_history
with trc_history() as history:
    try:
        history({"prompt": "no request"})
    except RuntimeError as error:
        print(error)
    body = {"messages": [{"role": "user", "content": "a\\u2028b \\U0001f600"}], "seed": 2**63 - 1}
    print(history(body) == body)`;
  const { stdout } = await run(python, ['-c', script]);
  assert.match(stdout, /^trc history: a request is an object.*\nTrue\n$/);
});

test('the Python glue raises when trc does not start', needsPython, async () => {
  const script = 'from trc_history import trc_history\nwith trc_history("--no-such-flag") as history: history({})';
  await assert.rejects(run(python, ['-c', script]), { stderr: /--no-such-flag.*(the process ended|BrokenPipeError)/s });
});

test("the TypeScript examples compile against the SDKs' types", () => {
  const strict = ['--ignoreConfig', '--noEmit', '--strict', '--exactOptionalPropertyTypes', '--skipLibCheck'];
  const modules = ['--target', 'es2022', '--module', 'nodenext', '--allowImportingTsExtensions', '--types', 'node'];
  const files = readdirSync(FOLDER).filter((name) => name.endsWith('.ts'));
  const args = [join(root, 'node_modules/typescript/bin/tsc'), ...strict, ...modules, ...files];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: FOLDER, env: bareEnv(), encoding: 'utf8' });
  assert.equal(status, 0, stdout);
});
