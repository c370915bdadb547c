import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hashOf } from '../../lib/base/hash.ts';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';

/** Shortens `input` in one process, and gives a way to restore it in others. */
function stored(input) {
  const home = scratch();
  const { ref } = JSON.parse(trc(['compress', '--json', '--budget-chars', '300'], { input, home }).stdout);
  return { ref, home, restore: (...flags) => trc(['restore', ref.slice(0, 23), ...flags], { home, cwd: scratch() }) };
}

const rows = Array.from({ length: 30_000 }, (_, index) => `step ${index + 1} of the build\r\n`).join('');
const original = Buffer.from(`\xef\xbb\xbf${rows}caf\xe9 at the end`, 'latin1');
const log = stored(original);

test('the whole and its ranges come back byte for byte', () => {
  assert.deepEqual(log.restore().bytes, original);
  assert.deepEqual(log.restore('--bytes', '1:5').bytes, original.subarray(1, 5));
  assert.equal(
    log.restore('--lines', '30000:').bytes.toString('latin1'),
    'step 30000 of the build\r\ncaf\xe9 at the end',
  );
});

test('matches carry line numbers', () => {
  const wanted = '776-step 776 of the build\n777:step 777 of the build\n778-step 778 of the build\n';
  assert.equal(log.restore('--find', ' 777 ', '--context', '1').stdout, wanted);
  assert.equal(log.restore('--grep', 'p 7{3}\\b').stdout, '777:step 777 of the build\n');
});

test('an empty reply is explained on stderr', () => {
  const { status, stdout, stderr } = stored(rows).restore('--find', 'absent');
  assert.deepEqual([status, stdout, stderr], [0, '', 'trc: no match\n']);
  assert.match(log.restore('--find', 'café').stderr, /^trc: the original is not all UTF-8/);
});

test('the command in a cut reply gives the next page', () => {
  const first = log.restore('--lines', '2:30', '--max-chars', '400').stdout;
  const [, content, next] = /^([\s\S]*)\[trc: cut here\. Next: trc (.*)\]\n$/.exec(first);
  assert.ok(first.length <= 400);
  assert.equal(content + trc(next.split(' '), { home: log.home }).stdout, log.restore('--lines', '2:30').stdout);
});

test('a limit too small for the last line puts it on stderr', () => {
  const { stdout, stderr } = log.restore('--lines', '2:2', '--max-chars', '4');
  assert.equal(stdout, 'step');
  assert.match(stderr, /--bytes 28:45/);
});

test('a pointer prints source text', () => {
  const json = stored(`{"pad":"${'x'.repeat(900)}","id":12345678901234567890}`);
  assert.equal(json.restore('--pointer', '/id').stdout, '12345678901234567890\n');
});

test('an unknown ref exits 1 and a malformed call 2, with nothing on stdout', () => {
  const calls = [
    [['sha256:0123456789abcdef'], 1, /unknown/],
    [['../../key'], 2, /a ref is/],
    [[], 2, /needs a REF/],
    [[log.ref, '--lines', 'x'], 2, /--lines/],
    [[log.ref, '--lines', '1:2', '--bytes', '0:1'], 2, /--bytes cannot be used with --lines/],
  ];
  for (const [args, wanted, message] of calls) {
    const { status, stdout, stderr } = trc(['restore', ...args], { home: log.home });
    assert.deepEqual([status, stdout], [wanted, '']);
    assert.match(stderr, message);
  }
});

test('a closed pipe ends quietly', () => {
  const words = ['-c', '"$@" | head -n 1', 'sh', process.execPath, bin, 'restore', log.ref];
  const { stdout, stderr } = spawnSync('sh', words, { env: bareEnv(log.home), encoding: 'utf8' });
  assert.deepEqual([stdout, stderr], ['\ufeffstep 1 of the build\r\n', '']);
});

test('a section of a pack document is read by its declared or computed hash', () => {
  const home = scratch();
  const text = 'event\n'.repeat(200);
  const sections = [{ name: 'events', kind: 'evidence', priority: 5, text, sourceHash: 'md5:0b1f6c2d' }];
  const results = [{ id: 'call', tool: 'deploy', status: 'succeeded', sections }];
  writeFileSync(join(home, 'my run.json'), JSON.stringify({ schemaVersion: '1', results }));
  const restore = (...args) => trc(['restore', ...args, '--results', 'my run.json'], { home });
  assert.equal(restore(hashOf(text)).stdout, text);
  assert.match(restore('md5:0b1f6c2d', '--max-chars', '400').stdout, /md5:0b1f6c2d --results 'my run.json' --lines/);
  assert.equal(restore('md5:ffffffff').status, 1);
});
