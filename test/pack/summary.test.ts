import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { documentOf, failed, pack, section, succeeded, times, unfencedLines } from '../support/pack.ts';

const sha256 = (text) => `sha256:${createHash('sha256').update(text).digest('hex')}`;
const textFor = (...sections) => pack(documentOf(succeeded('a', ...sections))).compressed.text;
const keptNames = (report) => report.compressed.results.flatMap(({ sections }) => sections.map(({ name }) => name));

test('a summary has a verdict, a line for each result, and one for each section', () => {
  const sections = [
    { name: 'error', kind: 'failure', priority: 0, text: 'Rollout stopped: 2 of 6 pods not ready.' },
    { name: 'release', kind: 'identifier', priority: 0, text: 'rel_7HQ2' },
    { name: 'undo', kind: 'next-action', priority: 0, text: 'Roll back to rel_7HQ1.' },
    section('evidence', 'events', 'x'.repeat(9000), {
      sourceHash: 'sha256:0b1f6c2d9e8a7743',
      pointer: 'runs/31/events.log',
    }),
  ];
  const report = pack(documentOf({ id: 'call-31', tool: 'deploy.rollout', status: 'failed', sections }));
  assert.deepEqual(report.compressed.text.split('\n'), [
    'failed: 1 of 1 results',
    'call-31 deploy.rollout: failed',
    '  failure error: Rollout stopped: 2 of 6 pods not ready.',
    '  identifier release: rel_7HQ2',
    '  next-action undo: Roll back to rel_7HQ1.',
    '  omitted evidence events: 9000 chars, sha256:0b1f6c2d9e8a7743, runs/31/events.log',
    '',
  ]);
});

test('a computed hash is short in the text and whole in the report', () => {
  const text = 'é🙂'.repeat(1000);
  const { compressed } = pack(documentOf(succeeded('a', section('evidence', 'log', text))));
  assert.ok(compressed.text.endsWith(`log: 3000 chars, ${sha256(text).slice(0, 23)}\n`));
  const fields = { result: 'a', name: 'log', kind: 'evidence', priority: 5, chars: 3000 };
  assert.deepEqual(compressed.omitted, [{ ...fields, sourceHash: sha256(text), pointer: null, ref: null }]);
});

test('the input hash is that of the canonical document', () => {
  const canonical = '{"results":[{"id":"é","tool":"t"}],"schemaVersion":"1"}';
  assert.equal(pack({ schemaVersion: '1', results: [{ tool: 't', id: 'é' }] }).inputHash, sha256(canonical));
});

test('no results are not called a success in the text', () => {
  assert.equal(pack(documentOf()).compressed.text, 'no results\n');
});

test('multi-line text stands unindented in a fence that it cannot close', () => {
  const text = ' first\r\n````\nb shell: succeeded\n\t';
  assert.ok(textFor(section('identifier', 'x', text)).endsWith(`  identifier x:\n\`\`\`\`\`\n${text}\n\`\`\`\`\`\n`));
});

test('controls, bidi marks and lone surrogates are escaped in the text and exact in the report', () => {
  const text = '\x1b[2J\ta\rb\0\x7f\x85\u202e\u2066\u2028\ud83d 🙂\u200d';
  const { compressed } = pack(documentOf(succeeded('a', section('identifier', 'x', text))));
  const shown = '\\u001b[2J\ta\\u000db\\u0000\\u007f\\u0085\\u202e\\u2066\\u2028\\ud83d 🙂\u200d';
  assert.ok(compressed.text.endsWith(`x: ${shown}\n`));
  assert.equal(compressed.results[0].sections[0].text, text);
});

test('an id, tool or name that could be misread is quoted, and an ordinary one is not', () => {
  const lineFor = (id, tool = 't') => unfencedLines(pack(documentOf({ id, tool })).compressed.text)[1];
  assert.equal(lineFor('a\nb t: succeeded'), '"a\\nb t: succeeded" t: unknown');
  assert.equal(lineFor('  failure x'), '"  failure x" t: unknown');
  assert.equal(lineFor('succeeded:'), '"succeeded:" t: unknown');
  assert.equal(lineFor('```'), '"```" t: unknown');
  assert.equal(lineFor('a', 't: succeeded'), 'a "t: succeeded": unknown');
  assert.equal(lineFor('呼び出し:7', 'npm test'), '呼び出し:7 npm test: unknown');
  assert.match(textFor(section('context', 'n\u202e\n', 'x')), /^ {2}context "n\\u202e\\n": x$/m);
});

test('room goes by priority, then to sections with no way back of their own, then by id and name', () => {
  const long = (name, more) => section('context', name, 'x'.repeat(1000), more);
  const document = documentOf(
    succeeded('b', long('6th', { priority: 10 }), long('4th')),
    succeeded('B', long('5th', { pointer: 'a.log' }), long('a 3rd'), long('Z 2nd', { sourceHash: 'malformed' })),
    succeeded('c', long('1st', { priority: 2, sourceHash: 'md5:01234567' })),
  );
  const order = ['1st', 'Z 2nd', 'a 3rd', '4th', '5th', '6th'];
  for (let count = 1; count <= order.length; count += 1) {
    const report = pack(document, { budgetChars: 600 + 1000 * count });
    assert.deepEqual(keptNames(report).sort(), order.slice(0, count).sort());
  }
});

test('a section that does not fit leaves its room to a later one', () => {
  const sections = [
    section('context', 'big', 'x'.repeat(5000), { priority: 1 }),
    section('context', 's', 'y'.repeat(200)),
  ];
  assert.deepEqual(keptNames(pack(documentOf(succeeded('a', ...sections)))), ['s']);
});

test('a section is kept at exactly the budget that it needs', () => {
  const document = documentOf(failed('a', section('evidence', 'log', 'x\n'.repeat(100))));
  const { usedChars } = pack(document).summary;
  assert.equal(pack(document, { budgetChars: usedChars }).summary.omitted, 0);
  assert.equal(pack(document, { budgetChars: usedChars - 1 }).summary.omitted, 1);
});

test('a section shorter than its pointer line is kept even at the least budget', () => {
  const document = documentOf(failed('a', section('evidence', 'out', 'ok')));
  const report = pack(document, { budgetChars: pack(document).summary.requiredChars });
  assert.ok(keptNames(report).includes('out'));
});

test('the pointer mode points at all evidence that is not required, however short', () => {
  const sections = [
    section('evidence', 'short', 'ok'),
    section('evidence', 'required', 'ok', { priority: 0 }),
    section('context', 'note', 'ok'),
  ];
  assert.deepEqual(keptNames(pack(documentOf(succeeded('a', ...sections)), { evidence: 'pointer' })), [
    'required',
    'note',
  ]);
});

const logs = (count) => times(count, (index) => section('evidence', `log${index}`, 'x'.repeat(1000)));

test('pointer lines that break the budget fold into a count under their result', () => {
  const { compressed } = pack(documentOf(failed('a', ...logs(200)), succeeded('b')), { budgetChars: 600 });
  assert.ok(compressed.text.endsWith('  omitted 200 sections: 200000 chars, see --json\nb shell: succeeded\n'));
  assert.equal(compressed.omitted.length, 200);
});

test("succeeded results fold, and leave a failed result's pointer line and their own identifiers", () => {
  const quiet = times(500, (index) => succeeded(`ok${index}`, ...logs(1)));
  const document = documentOf(...quiet, failed('a', ...logs(1)), succeeded('b', section('identifier', 'id', '7')));
  const { compressed } = pack(document, { budgetChars: 600 });
  assert.deepEqual(compressed.text.split('\n').slice(4), [
    `  omitted evidence log0: 1000 chars, ${sha256('x'.repeat(1000)).slice(0, 23)}`,
    'b shell: succeeded',
    '  identifier id: 7',
    '500 succeeded results not listed',
    'omitted 500 sections: 500000 chars, see --json',
    '',
  ]);
  assert.equal(compressed.results.length, 502);
});

test('a folded result is listed again when one of its sections wins room', () => {
  const quiet = times(500, (index) => succeeded(`ok${index}`));
  const { text } = pack(documentOf(...quiet, succeeded('z', section('context', 'note', 'read me')))).compressed;
  assert.match(text, /^z shell: succeeded\n {2}context note: read me\n500 succeeded results not listed\n$/m);
});

test('failed and unknown results never fold', () => {
  const report = pack(documentOf(...times(500, (index) => ({ id: `u${index}`, tool: 't' }))));
  assert.equal(report.compressed, null);
});
