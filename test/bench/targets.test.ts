import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { root } from '../support/cli.ts';

function benchmark(code) {
  const script = `import { atMost } from './test/bench/targets.ts'; ${code}`;
  const args = ['--import', 'tsx', '--input-type=module', '-e', script];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  return { status, stdout, misses: stderr.match(/^missed: .*/gm) ?? [] };
}

test('a benchmark that meets its target exactly passes', () => {
  const done = benchmark("console.log(atMost(1.5, 1.5, 'the ratio'));");
  assert.deepEqual(done, { status: 0, stdout: '1.50 (at most 1.5)\n', misses: [] });
});

test('a benchmark that misses a target, or has no figure for it, goes on and then fails', () => {
  const done = benchmark("for (const figure of [1.6, NaN, undefined, 1]) console.log(atMost(1.5, figure, 'it'));");
  assert.deepEqual(done, {
    status: 1,
    stdout: '1.60 (MISSES 1.5)\nNaN (MISSES 1.5)\nundefined (MISSES 1.5)\n1 (at most 1.5)\n',
    misses: ['1.60', 'NaN', 'undefined'].map((figure) => `missed: it is ${figure}, and should be at most 1.5`),
  });
});
