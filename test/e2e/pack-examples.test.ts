import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { bareEnv, bin, root, scratch, trc } from '../support/cli.ts';

const example = (name) => join(root, 'examples', name);

const EXAMPLES = [
  ['clean-run.json', 0, ['9c41e7a'], /Every tool call succeeded/],
  [
    'failed-refund.json',
    1,
    ['the charge is under dispute.', 'ord_84113', 'Do not retry.'],
    /::error::A tool call failed/,
  ],
  ['unknown-outcome.json', 2, ['ship-ord_84177-1', ': unknown\n'], /::error::The outcome is not known/],
];

/** Runs the workflow's last step as GitHub runs a bash step, in a project that has these results or none. */
function runWorkflow(results) {
  const script = parse(readFileSync(example('github-workflow.yml'), 'utf8')).jobs.agent.steps.at(-1).run;
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(bin, join(cwd, 'node_modules/.bin/trc'));
  if (results) copyFileSync(results, join(cwd, 'results.json'));
  const page = join(cwd, 'page.md');
  writeFileSync(page, '');
  const env = { ...bareEnv(), PATH: `${dirname(process.execPath)}:${process.env.PATH}`, GITHUB_STEP_SUMMARY: page };
  const { status, stdout } = spawnSync('bash', ['-eo', 'pipefail', '-c', script], { cwd, env, encoding: 'utf8' });
  return { status, stdout, page: readFileSync(page, 'utf8') };
}

for (const [name, code, facts, announcement] of EXAMPLES) {
  test(`${name} keeps its facts in 600 characters, points at its evidence and exits ${code}`, () => {
    const { status, stdout } = trc(['--results', example(name), '--budget-chars', '600']);
    assert.equal(status, code);
    assert.ok(stdout.length <= 600);
    for (const fact of facts) assert.ok(stdout.includes(fact), fact);
    assert.match(stdout, /^ {2}omitted evidence \w+: \d+ chars, sha256:[0-9a-f]{16}\b/m);
  });

  test(`the workflow branches on ${name}`, () => {
    const { status, stdout, page } = runWorkflow(example(name));
    assert.equal(status, code);
    assert.match(stdout, announcement);
    assert.ok(page.includes(facts[0]));
  });
}

test('the workflow copes with empty stdout', () => {
  assert.deepEqual(runWorkflow(), { status: 2, stdout: '::error::The results could not be read.\n', page: '' });
});
