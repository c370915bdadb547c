import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { canonicalize } from 'json-canonicalize';
import { bareEnv, bin, scratch, trc } from '../support/cli.ts';
import { documentOf, failed, pack, section, succeeded, times } from '../support/pack.ts';

const FROM_STDIN = ['--results', '-', '--budget-chars', '600'];
const run = (document, ...flags) => trc([...FROM_STDIN, ...flags], { input: JSON.stringify(document) });
const FAILURE = documentOf(failed('a', section('evidence', 'log', 'é\n'.repeat(2000))), succeeded('b'));
const SUMMARY = pack(FAILURE, { budgetChars: 600 }).compressed.text;

/** A folder with the document in a file, and a way to pack that file there. */
function folderWith(name, content = JSON.stringify(FAILURE)) {
  const home = scratch();
  fs.writeFileSync(join(home, name), content);
  return { home, packFile: (...flags) => trc(['--results', name, '--budget-chars', '600', ...flags], { home }) };
}

function assertCannotStart({ status, stdout, stderr }, message) {
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /^trc: [^\n]+\n$/);
  assert.match(stderr, message);
  assert.doesNotMatch(stderr, /hunter2/);
}

const EXITS = [
  [0, 'section-omitted', documentOf(succeeded('a', section('evidence', 'log', 'x'.repeat(900))))],
  [1, 'result-failed', FAILURE],
  [1, 'no-results-declared', documentOf()],
  [1, 'duplicate-result-id', documentOf(succeeded('a'), succeeded('a'))],
  [1, 'retrieval-pointer-invalid', documentOf(succeeded('a', section('context', 'c', 'x', { pointer: '../x' })))],
  [2, 'result-status-unknown', documentOf(failed('a'), { id: 'b', tool: 't' })],
  [2, 'failure-reason-missing', documentOf({ id: 'a', tool: 't', status: 'failed' })],
  [2, 'section-text-missing', documentOf(succeeded('a', section('context', 'c')))],
];
for (const [code, rule, document] of EXITS) {
  test(`${rule} exits ${code}, with the summary on stdout and the finding on stderr`, () => {
    const { status, stdout, stderr } = run(document);
    assert.deepEqual([status, stdout], [code, pack(document, { budgetChars: 600 }).compressed.text]);
    assert.match(stderr, new RegExp(`^trc: \\w+ ${rule} at /results`, 'm'));
  });
}

test('a budget of 1 gives a notice with the budget that works', () => {
  const withBudget = (budget) => trc(['--results', '-', '--budget-chars', budget], { input: JSON.stringify(FAILURE) });
  const { status, stdout } = withBudget('1');
  assert.equal(status, 2);
  assert.match(stdout, /^incomplete: no summary; 1 of 2 results failed\n/);
  assert.equal(withBudget(/use --budget-chars (\d+)/.exec(stdout)[1]).status, 1);
});

const LIMITS = {
  '--max-document-bytes': Buffer.byteLength(JSON.stringify(FAILURE)),
  '--max-results': 2,
  '--max-sections-per-result': 3,
  '--max-section-chars': 4000,
};
for (const [flag, size] of Object.entries(LIMITS)) {
  test(`${flag} allows its value, and above it names the one that would do`, () => {
    const { packFile } = folderWith('in.json');
    assert.equal(packFile(flag, `${size}`).stdout, SUMMARY);
    const { status, stdout } = packFile(flag, `${size - 1}`);
    assert.equal(status, 2);
    assert.match(stdout, new RegExp(`^incomplete: no summary; .*\n.*use ${flag} ${size} or more\n$`));
  });
}

test('--timeout-ms 0 expires at once', () => {
  const { status, stdout } = run(FAILURE, '--timeout-ms', '0');
  assert.equal(status, 2);
  assert.match(stdout, /^incomplete: no summary; 1 of 2 results failed\n.*--timeout-ms/);
});

test('a pipe over the byte limit is refused while it is still open', async (t) => {
  const child = spawn(process.execPath, [bin, ...FROM_STDIN, '--max-document-bytes', '100', '--json'], {
    env: bareEnv(),
  });
  t.after(() => child.kill());
  child.stdin.write(' '.repeat(101));
  const [output, [status]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')]);
  const report = JSON.parse(output.join(''));
  assert.deepEqual([status, report.compressed, report.findings[0].ruleId], [2, null, 'limit-exceeded']);
});

const BAD_INPUTS = [
  ['no input', '', /is empty/],
  ['Latin-1', Buffer.from('{\n"hunter2": "é"}', 'latin1'), /not UTF-8 at line 2, column 13/],
  ['broken JSON', '{\n  "results": hunter2', /not JSON at line 2, column 14/],
  ['a repeated key', '{"results": [], "results": []}', /repeats a key/],
  ['deep nesting', `{"schemaVersion":"1","results":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, /\/results\/0 must/],
  ['a wrong value', JSON.stringify(documentOf({ id: 'a', tool: 't', status: 'hunter2' })), /\/results\/0\/status/],
];
for (const [title, input, message] of BAD_INPUTS) {
  test(`${title} cannot start, even with --json`, () =>
    assertCannotStart(trc([...FROM_STDIN, '--json'], { input }), message));
}

test('bad usage and an unreadable file cannot start', () => {
  assertCannotStart(trc([]), /pack, compress, run, history, restore, .*install.*--results FILE/);
  assertCannotStart(trc(['pack']), /--results FILE is required/);
  assertCannotStart(trc(['--results', '-']), /--budget-chars N is required/);
  assertCannotStart(trc(['--results', '-', '--budget-chars', '0']), /--budget-chars must be/);
  assertCannotStart(run(FAILURE, '--evidence', 'all'), /fit, pointer, excerpt/);
  assertCannotStart(trc(['pack', '--results', 'absent', '--budget-chars', '9']), /cannot read "absent"/);
});

test('a file named 007 with a byte order mark and CRLF is ordinary', () => {
  const { packFile } = folderWith('007', `\ufeff${JSON.stringify(FAILURE, null, 2).replaceAll('\n', '\r\n')}`);
  assert.equal(packFile().stdout, SUMMARY);
  assert.equal(JSON.parse(packFile('--json').stdout).findings[0].location.file, '007');
});

test('the report is the same in any folder, also for an absolute path', () => {
  const [one, other] = [folderWith('in.json'), folderWith('in.json')];
  const absolute = trc(['--results', join(other.home, 'in.json'), '--budget-chars', '600', '--json']);
  assert.equal(absolute.stdout, one.packFile('--json').stdout);
});

test('a file is held to --max-document-bytes as it is written, in text and in JSON', () => {
  const content = JSON.stringify(documentOf(succeeded('a', section('context', 'c', 'x')))).replace(':5', ':1e15');
  const { packFile } = folderWith('in.json', content);
  for (const mode of [[], ['--json']]) {
    assert.equal(packFile('--max-document-bytes', `${content.length}`, ...mode).status, 0);
  }
});

test('--json prints the canonical report and nothing on stderr', () => {
  const { status, stdout, stderr } = run(FAILURE, '--json');
  assert.deepEqual([status, stdout, stderr], [1, `${canonicalize(pack(FAILURE, { budgetChars: 600 }))}\n`, '']);
});

test('a flood of one finding is counted on stderr', () => {
  const { stderr } = run(
    documentOf(succeeded('a', ...times(50, (n) => section('evidence', `s${n}`, 'x'.repeat(900))))),
  );
  assert.equal(stderr.split('\n').at(20), 'trc: 30 more of section-omitted; --json lists each');
});

test('a plain run reads no settings and writes nothing', () => {
  const home = scratch();
  fs.writeFileSync(join(home, '.trc.json'), 'broken');
  const { stdout } = trc(FROM_STDIN, { input: JSON.stringify(FAILURE), home, env: { TRC_TIMEOUT_MS: '0' } });
  assert.equal(stdout, SUMMARY);
  assert.deepEqual(fs.readdirSync(home), ['.trc.json']);
});

test('--out replaces a file with what is printed, by renaming', () => {
  const { home, packFile } = folderWith('in.json');
  fs.writeFileSync(join(home, 'out.txt'), 'old');
  const reader = fs.openSync(join(home, 'out.txt'));
  assert.equal(packFile('--out', 'out.txt').stdout, SUMMARY);
  assert.equal(fs.readFileSync(join(home, 'out.txt'), 'utf8'), SUMMARY);
  assert.equal(fs.readFileSync(reader, 'utf8'), 'old');
  assert.deepEqual(fs.readdirSync(home).sort(), ['in.json', 'out.txt']);
});

test('--out refuses the input under any name, a symlink, and what is not a regular file', () => {
  const { home, packFile } = folderWith('in.json');
  const at = (name) => join(home, name);
  fs.linkSync(at('in.json'), at('hard'));
  fs.symlinkSync('.', at('here'));
  fs.symlinkSync('nowhere', at('dangling'));
  spawnSync('mkfifo', [at('fifo')]);
  for (const out of ['in.json', 'hard', 'here/in.json']) assertCannotStart(packFile('--out', out), /is the input file/);
  for (const out of ['.', 'fifo']) assertCannotStart(packFile('--out', out), /not a regular file/);
  assertCannotStart(packFile('--out', 'dangling'), /is a symlink/);
  assertCannotStart(packFile('--out', 'absent/out.txt'), /cannot be written \(ENOENT\)/);

  const options = { stdio: [fs.openSync(at('in.json'))], env: bareEnv(), encoding: 'utf8' };
  assertCannotStart(
    spawnSync(process.execPath, [bin, ...FROM_STDIN, '--out', at('hard')], options),
    /is the input file/,
  );
  assert.equal(fs.readFileSync(at('in.json'), 'utf8'), JSON.stringify(FAILURE));
});

test('a run that cannot start leaves --out as it was', () => {
  const { home, packFile } = folderWith('in.json', '{');
  fs.writeFileSync(join(home, 'out.txt'), 'old');
  assertCannotStart(packFile('--out', 'out.txt'), /not JSON/);
  assert.equal(fs.readFileSync(join(home, 'out.txt'), 'utf8'), 'old');
});

test('the hash on a pointer line restores the section from the document', () => {
  const { home, packFile } = folderWith('in.json');
  const [hash] = /sha256:\w+/.exec(packFile().stdout);
  assert.equal(trc(['restore', hash, '--results', 'in.json'], { home }).stdout, 'é\n'.repeat(2000));
});

test('with --store the ref restores the section in another process, and with the store off there is none', () => {
  const { home, packFile } = folderWith('in.json');
  const [ref] = /sha256:\w+/.exec(packFile('--store').stdout);
  assert.equal(trc(['restore', ref], { home }).stdout, 'é\n'.repeat(2000));
  const { stdout } = trc([...FROM_STDIN, '--store'], { input: JSON.stringify(FAILURE), env: { TRC_STORE: 'off' } });
  assert.match(stdout, /log: 4000 chars, not recoverable: storing is off\n/);
});

test('--evidence excerpt fills the room with lines of the evidence', () => {
  assert.match(
    run(FAILURE, '--evidence', 'excerpt').stdout,
    /^ {2}excerpt of evidence log: 4000 chars, sha256:\w{16}\n```\n/m,
  );
});

test("the command's hashes are the library's, also for a lone surrogate", () => {
  const document = documentOf(succeeded('a', section('evidence', 'log', '\ud83d🙂'.repeat(900))));
  assert.deepEqual(JSON.parse(run(document, '--json').stdout), pack(document, { budgetChars: 600 }));
});

test('a document that PowerShell saved as UTF-16 gives the same text', () => {
  const input = JSON.stringify(documentOf({ id: 'ü', tool: 't', status: 'succeeded', sections: [] }));
  const { status, stdout } = trc(FROM_STDIN, { input: Buffer.from(`\ufeff${input}\r\n`, 'utf16le') });
  assert.deepEqual([status, stdout], [0, trc(FROM_STDIN, { input }).stdout]);
});
