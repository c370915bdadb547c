import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { countTokens as count } from 'gpt-tokenizer/encoding/o200k_base';
import { compress } from '../../lib/index.ts';
import { root, scratch, trc } from '../support/cli.ts';
import { ERROR_LINE, failingLog } from '../support/failing-log.ts';

const countTokens = (text) => count(text, { disallowedSpecial: new Set() });
const log = `<|endoftext|>\n${failingLog()}`;
const packing = ['--results', join(root, 'examples/failed-refund.json')];

test('compress and run hold a budget in tokens, with the bytes of the library', () => {
  const home = scratch();
  writeFileSync(join(home, 'log'), log);
  const { stdout } = trc(['compress', 'log', '--budget-tokens', '120', '--no-store'], { home });
  assert.equal(stdout, compress(log, { budgetTokens: 120, countTokens }).text);

  const ran = trc(['run', '--budget-tokens', '120', '--', 'sh', '-c', 'dd if=log 2>/dev/null; exit 3'], { home });
  assert.ok(ran.status === 3 && ran.stdout.includes('exit 3') && ran.stdout.includes(ERROR_LINE));
  assert.ok(countTokens(ran.stdout) <= 120);
});

test('pack holds a budget in tokens, or names the flag that would do', () => {
  const needed = /raise --budget-tokens to (\d+)/.exec(trc([...packing, '--budget-tokens', '5']).stdout)[1];
  const { status, stdout } = trc([...packing, '--budget-tokens', needed]);
  assert.deepEqual([status, countTokens(stdout)], [1, Number(needed)]);
});

test('only a call with --budget-tokens loads the tokenizer', () => {
  const spy = join(scratch(), 'spy.cjs');
  writeFileSync(spy, "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));");
  const loads = (args) =>
    trc(args, { input: log, env: { NODE_OPTIONS: `--require ${spy}` } }).stderr.includes('tokenizer');
  assert.ok(loads(['compress', '--budget-tokens', '99']));
  for (const args of [
    ['compress'],
    ['run', '--', 'true'],
    [...packing, '--budget-chars', '900', '--evidence', 'excerpt'],
  ]) {
    assert.ok(!loads(args), args[0]);
  }
});
