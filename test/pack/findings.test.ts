import assert from 'node:assert/strict';
import { test } from 'node:test';
import { packDocument } from '../../lib/operations/pack.ts';
import { packTextOf } from '../../lib/pack/report.ts';
import { documentOf, failed, pack, packSettings, ruleIds, section, succeeded } from '../support/pack.ts';

const withSections = (...sections) => documentOf(succeeded('a', ...sections));
const failedWith = (...sections) => documentOf({ ...failed('a'), sections });
const [why, next] = failed('a').sections;
const note = section('context', 'note', 'x');

const CASES = [
  ['a clean run', withSections(note), 'pass', []],
  ['a failure', documentOf(failed('a')), 'fail', ['result-failed']],
  ['no results', documentOf(), 'fail', ['no-results-declared']],
  ['a repeated id', documentOf(succeeded('a'), succeeded('a')), 'fail', ['duplicate-result-id']],
  ['no status', documentOf({ id: 'a', tool: 't' }), 'incomplete', ['result-status-unknown']],
  ['a failure with no reason', failedWith(next), 'incomplete', ['result-failed', 'failure-reason-missing']],
  [
    'a blank reason',
    failedWith({ ...why, text: ' \n' }, next),
    'incomplete',
    ['result-failed', 'failure-reason-missing', 'section-text-missing'],
  ],
  ['no next action', failedWith(why), 'fail', ['result-failed', 'next-action-missing']],
  ['no text', withSections(section('evidence', 'log')), 'incomplete', ['section-text-missing']],
  ['an empty identifier', withSections(section('identifier', 'id', '')), 'incomplete', ['section-text-missing']],
  ['empty evidence', withSections(section('evidence', 'stdout', '')), 'pass', []],
  ['a repeated name', withSections(note, note), 'pass', ['duplicate-section-name']],
  ['an omission', withSections({ ...note, text: 'x'.repeat(9000) }), 'pass', ['section-omitted']],
];
for (const [title, document, status, rules] of CASES) {
  test(`${title} gives ${status}`, () => {
    const report = pack(document);
    assert.deepEqual([report.status, ruleIds(report)], [status, rules]);
    assert.notEqual(report.compressed, null);
  });
}

test('an unknown outcome outranks a failure in the status, and not in the verdict', () => {
  const report = pack(documentOf(failed('a'), { id: 'b', tool: 't' }));
  assert.deepEqual([report.status, report.compressed.verdict], ['incomplete', 'failed']);
});

test('null or an empty string, as Go and Python write them, mean no status and no results', () => {
  for (const status of [null, ''])
    assert.equal(pack(documentOf({ id: 'a', tool: 't', status })).compressed.verdict, 'unknown');
  assert.equal(pack({ ...documentOf(), results: null }).findings[0].ruleId, 'no-results-declared');
});

test('a document with no results is no success', () => {
  assert.equal(pack(documentOf()).compressed.verdict, 'unknown');
});

const omittedWith = (more) => pack(withSections(section('evidence', 'log', 'x'.repeat(9000), more)));

test('a pointer that is not a relative path inside the folder is dropped, and fails the run', () => {
  const outside = ['/etc/x', '\\\\host\\x', 'C:x', 'file:///x', '~/x', ' /x', '..', 'a/../b', 'a\\..\\b', '%2E%2e/x'];
  for (const pointer of [...outside, 'a\nb shell: succeeded', 'a\u202eb']) {
    const report = omittedWith({ pointer });
    assert.equal(report.status, 'fail', pointer);
    assert.equal(report.findings[0].location.pointer, '/results/0/sections/0/pointer');
    assert.equal(report.compressed.omitted[0].pointer, null);
    assert.equal(report.compressed.text, omittedWith({}).compressed.text);
  }
  for (const pointer of ['a', './a/b.log', 'diffs/v1..v2.patch', 'мой журнал.txt', 'runs/12:30.log']) {
    assert.equal(omittedWith({ pointer }).compressed.omitted[0].pointer, pointer);
  }
});

test('a malformed hash gives way to the computed one, with a warning', () => {
  for (const sourceHash of ['abcdef12', 'md5:1234567', `x:${'a'.repeat(129)}`, 'md5:0123456g', 'md5:01234567\n']) {
    const report = omittedWith({ sourceHash });
    assert.deepEqual([report.status, report.summary.warnings], ['pass', 1], sourceHash);
    assert.deepEqual(report.compressed, omittedWith({}).compressed);
  }
  for (const sourceHash of ['md5:0123ABCD', `sha3-512:${'a'.repeat(128)}`]) {
    assert.ok(omittedWith({ sourceHash }).compressed.text.endsWith(`${sourceHash}\n`));
  }
});

test('the notice names each exceeded limit with a value that does for the whole document', () => {
  const document = documentOf(failed('a'), { id: 'b', tool: 't', sections: [section('context', 'c', 'x'.repeat(50))] });
  assert.deepEqual(packTextOf(pack(document, { maxResults: 1, maxSectionChars: 5 })).split('\n'), [
    'incomplete: no summary; 1 of 2 results failed, 1 unknown',
    'the document has 2 results, over the --max-results limit of 1; use --max-results 2 or more',
    'a section has 50 characters, over the --max-section-chars limit of 5; use --max-section-chars 50 or more',
    '',
  ]);
});

test('a huge document over a limit is refused before it is checked', () => {
  const many = Array(200_001).fill('not a result or a section');
  for (const [results, flag] of [
    [many, '--max-results'],
    [[{ sections: many }], '--max-sections-per-result'],
  ]) {
    const report = pack({ schemaVersion: '1', results });
    assert.deepEqual([ruleIds(report), report.inputHash], [['limit-exceeded'], null]);
    assert.match(packTextOf(report), new RegExp(`outcomes are not known\n.*use ${flag} 200001 or more`));
  }
});

test('time runs out only above the limit', () => {
  const reportAfter = (elapsed) => {
    let reads = 0;
    const clock = () => (reads++ ? elapsed : 0);
    return packDocument(documentOf(succeeded('a')), packSettings({ timeoutMs: 50 }), { clock });
  };
  assert.equal(reportAfter(50).status, 'pass');
  assert.deepEqual(ruleIds(reportAfter(51)), ['time-budget-exceeded']);
});
