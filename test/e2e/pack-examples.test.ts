import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { bareEnv, bin, root, scratch, trc } from '../support/cli.ts';

const example = (name) => join(root, 'examples', name);

const EXAMPLES = [
  ['clean-run.json', 0, ['9c41e7a']],
  ['failed-refund.json', 1, ['the charge is under dispute.', 'ord_84113', 'Do not retry.']],
  ['unknown-outcome.json', 2, ['ship-ord_84177-1', ': unknown\n']],
];

/** Runs the workflow's own steps as GitHub runs bash steps, in a project with these scripts. */
function runWorkflow(scripts, isSkipped = () => false) {
  const { steps } = parse(readFileSync(example('github-workflow.yml'), 'utf8')).jobs.checks;
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(bin, join(cwd, 'node_modules/.bin/trc'));
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts }));
  writeFileSync(join(cwd, 'cart.test.js'), "require('node:test')('sums', () => require('node:assert').equal(41, 42));");
  const page = join(cwd, 'page.md');
  writeFileSync(page, '');
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  const env = { ...bareEnv(), PATH, GITHUB_STEP_SUMMARY: page, npm_config_update_notifier: 'false' };
  const runs = steps
    .filter(({ name }) => name && !isSkipped(name))
    .map(({ run }) => spawnSync('bash', ['-eo', 'pipefail', '-c', run], { cwd, env, encoding: 'utf8' }));
  return { statuses: runs.map(({ status }) => status), said: runs.at(-1).stdout, page: readFileSync(page, 'utf8') };
}

for (const [name, code, facts] of EXAMPLES) {
  test(`${name} keeps its facts in 600 characters, points at its evidence and exits ${code}`, () => {
    const { status, stdout } = trc(['--results', example(name), '--budget-chars', '600']);
    assert.equal(status, code);
    assert.ok(stdout.length <= 600);
    for (const fact of facts) assert.ok(stdout.includes(fact), fact);
    assert.match(stdout, /^ {2}omitted evidence \w+: \d+ chars, sha256:[0-9a-f]{16}\b/m);
  });
}

test('the workflow puts test, lint and build steps into one summary', () => {
  const lint = `cat ${join(root, 'test/fixtures/reports/eslint.json')}; exit 1`;
  const { statuses, said, page } = runWorkflow({ test: 'node --test --test-reporter=tap', lint, build: 'true' });
  assert.deepEqual([statuses, said], [[1, 1, 0, 1], '::error::A step failed. See the summary.\n']);
  assert.ok(page.length <= 3000 && page.startsWith('## failed: 2 of 3 results\n'));
  assert.match(
    page,
    /^### `test` `npm`: failed\n- failure `error`: `.*cart\.test\.js:1:\d+ sums: 41 == 42 \[exit 1\]`$/m,
  );
  assert.match(page, /^### `lint` `npm`: failed\n.*cart\.js:3:61 no-undef: 'tax' is not defined/m);
  assert.match(page, /^### `build` `npm`: succeeded$/m);
});

test('the workflow fails when nothing was recorded', () => {
  const { statuses, said, page } = runWorkflow({}, (name) => name !== 'Summarize');
  assert.deepEqual([statuses, page.match(/\(missing\)/g).length], [[2], 3]);
  assert.match(said, /::error::The outcome is not known/);
});
