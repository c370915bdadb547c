import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { toResult } from '../../lib/api/to-result.ts';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';
import { ERROR_LINE, failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { times } from '../support/pack.ts';

const resultsIn = (home) => JSON.parse(readFileSync(join(home, 'r.json'), 'utf8')).results;
const recording = (id) => ['--record', 'r.json', '--id', id];
const start = (home, id, script) =>
  spawn(process.execPath, [bin, 'run', ...recording(id), '--', 'sh', '-c', script], { cwd: home, env: bareEnv(home) });

test('a run is recorded as toResult labels it, masked, and a result of the same id is replaced in place', () => {
  const home = scratch();
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  assert.equal(trc(['run', ...recording('a'), '--', 'sh', '-c', 'exit 137'], { home }).status, 137);
  assert.deepEqual([resultsIn(home)[0].tool, resultsIn(home)[0].sections[0].text], ['sh', '[exit 137, no output]']);
  chmodSync(join(home, 'r.json'), 0o640);
  trc(['compress', ...recording('b'), '--secrets', 'keep'], { home, input: `error: ${token} was refused\n` });

  const input = failingLog(300);
  const { stdout } = trc(['compress', ...recording('a'), '--tool', 'jest', '--exit-code', '1'], { home, input });
  assert.match(stdout, /^\[trc: kept/);
  const [first, second, ...more] = resultsIn(home);
  assert.deepEqual([first, more], [toResult({ id: 'a', tool: 'jest', output: input, exitCode: 1 }), []]);
  assert.match(second.sections[0].text, /^error: .*\[masked.* was refused$/);
  assert.ok(!JSON.stringify(second).includes(token));
  assert.equal(statSync(join(home, 'r.json')).mode & 0o777, 0o640);
});

test('a file that is not our document is refused and left as it is, and the program is not started', () => {
  const home = scratch();
  for (const content of ['{"name": "shop"}\n', 'not JSON', '{"schemaVersion": "1", "results": [], "results": []}']) {
    writeFileSync(join(home, 'r.json'), content);
    const { status, stdout, stderr } = trc(['run', ...recording('a'), '--', 'touch', 'ran'], { home });
    assert.deepEqual([status, stdout, readFileSync(join(home, 'r.json'), 'utf8')], [2, '', content]);
    assert.match(stderr, /^trc: --record "r.json" is left as it is: .*\n$/);
  }
  assert.deepEqual(readdirSync(home), ['r.json']);
});

test('--record and --id need each other, and the input is never the record', () => {
  const home = scratch();
  writeFileSync(join(home, 'r.json'), '');
  for (const args of [
    ['--id', 'a'],
    ['--record', 'r.json'],
    ['r.json', ...recording('a')],
  ]) {
    const { status, stdout, stderr } = trc(['compress', ...args], { home });
    assert.deepEqual([status, stdout, readFileSync(join(home, 'r.json'), 'utf8')], [2, '', '']);
    assert.match(stderr, /--record/);
  }
});

test('twelve steps that record at once lose nothing', async () => {
  const home = scratch();
  const steps = times(12, (at) => start(home, `step-${at}`, `echo said ${at}; exit ${at % 2}`));
  await Promise.all(steps.map((step) => once(step, 'exit')));
  const recorded = resultsIn(home).map(({ id, status, sections }) => `${id} ${status} ${sections.at(-1).text}`);
  const wanted = times(12, (at) => `step-${at} ${at % 2 ? 'failed' : 'succeeded'} said ${at}\n`);
  assert.deepEqual(recorded.sort(), wanted.sort());
  assert.deepEqual(readdirSync(home).sort(), ['r.json', 'trc']);
});

test('a killed step leaves a valid file in which it is unknown, and its lock does not last', async () => {
  const home = scratch();
  trc(['run', ...recording('test'), '--', 'true'], { home });
  await once(start(home, 'test', 'kill -KILL $PPID'), 'exit');
  const lock = join(home, 'r.json.lock');
  mkdirSync(lock);
  utimesSync(lock, new Date(0), new Date(0));
  trc(['run', ...recording('lint'), '--', 'true'], { home });

  const { status, stdout } = trc(['--results', 'r.json', '--budget-chars', '600'], { home });
  assert.deepEqual([status, existsSync(lock)], [2, false]);
  assert.match(stdout, /^test sh: unknown\n.*no end was recorded.*\nlint true: succeeded$/m);
});

test('a signal still reaches the program, and what it printed is recorded', async () => {
  const home = scratch();
  const [code] = await once(start(home, 'a', 'echo so far; kill -TERM $PPID; exec sleep 20'), 'exit');
  assert.deepEqual([code, resultsIn(home)[0].sections[0].text], [143, 'so far [exit 143]']);
  assert.equal(resultsIn(home)[0].status, 'unknown');
});

test('a program that crashed has failed', async () => {
  const home = scratch();
  await once(start(home, 'a', 'kill -SEGV $$'), 'exit');
  assert.equal(resultsIn(home)[0].status, 'failed');
});

test('a green step stays green whatever it says, and has no required text', () => {
  const home = scratch();
  trc(['compress', ...recording('a'), '--exit-code', '0'], { home, input: '{"id":"dep_8841x","status":"pending"}' });
  const [{ status, sections }] = resultsIn(home);
  assert.deepEqual([status, sections[0].kind, sections[0].priority], ['succeeded', 'context', 1]);
  assert.match(sections[0].text, /dep_8841x/);
  assert.equal(trc(['--results', 'r.json', '--budget-chars', '100'], { home }).status, 0);
});

test('large steps leave a small file, with each outcome and a ref of each output', () => {
  const home = scratch();
  for (const id of ['a', 'b', 'c'])
    trc(['compress', ...recording(id), '--exit-code', '1'], { home, input: failingLog(40_000) });
  assert.ok(statSync(join(home, 'r.json')).size < 30_000);
  const [error, evidence] = [resultsIn(home)[2].sections[0], resultsIn(home)[2].sections.at(-1)];
  assert.ok(error.text.includes(ERROR_LINE));
  assert.equal(trc(['restore', refIn(evidence.text), '--lines', '9:9'], { home }).stdout, `${passingLine(9)}\n`);
});

test('a write that fails leaves the file as it was, and no temporary one', () => {
  const home = scratch();
  // A limit on the size of files stands in for a full disk.
  const script = `ulimit -f 20; exec "$@"`;
  const args = ['-c', script, 'sh', process.execPath, bin, 'compress', '--no-store', ...recording('a')];
  const { status, stderr } = spawnSync('sh', args, {
    cwd: home,
    env: bareEnv(home),
    input: failingLog(),
    encoding: 'utf8',
  });
  assert.ok(status !== 0 && resultsIn(home)[0].status === 'unknown', stderr);
  assert.ok(!readdirSync(home).some((name) => name.endsWith('.tmp')));
});
