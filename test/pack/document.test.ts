import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findJsonFault } from '../../lib/base/find-fault.ts';
import { hashOf } from '../../lib/base/hash.ts';
import { findSectionText, parseDocument } from '../../lib/pack/document.ts';
import { repeatsAKey } from '../../lib/pack/repeated-keys.ts';
import { documentOf, section, succeeded } from '../support/pack.ts';

const SECRET = 'hunter2-0451';
const withSection = (fields) => documentOf(succeeded('a', { ...section('context', 'c', 'x'), ...fields }));
const SECTION = '/results/0/sections/0';

const FAULTS = [
  [null, '', /top level must be an object/],
  [[], '', /top level must be an object/],
  [{ results: [] }, '/schemaVersion', /is missing/],
  [{ schemaVersion: 1, results: [] }, '/schemaVersion', /must be the string "1"/],
  [documentOf([SECRET]), '/results/0', /must be an object/],
  [documentOf({ id: '', tool: 't' }), '/results/0/id', /not empty/],
  [documentOf({ id: 'a', tool: 't', status: SECRET }), '/results/0/status', /one of succeeded, failed, unknown$/],
  [documentOf({ id: 'a', tool: 't', $schema: 'x' }), '/results/0/$schema', /unknown key/],
  [documentOf(succeeded('a', { name: 'c', kind: 'context', prioirty: 0 })), `${SECTION}/prioirty`, /kind, priority/],
  [withSection({ kind: SECRET }), `${SECTION}/kind`, /one of failure, identifier, next-action, evidence, context$/],
  [withSection({ text: { SECRET } }), `${SECTION}/text`, /must be a string/],
  [withSection({ [SECRET]: 1 }), SECTION, /has an unknown key/],
  ...[-1, 0.5, '0', Number.POSITIVE_INFINITY].map((priority) => [
    withSection({ priority }),
    `${SECTION}/priority`,
    /whole/,
  ]),
  ...['__proto__', 'constructor', 'toJSON', 'toString'].map((key) => [
    withSection({ [key]: {} }),
    `${SECTION}/${key}`,
    /unknown/,
  ]),
];

test('a fault is named by its JSON pointer and what is allowed, without quoting the document', () => {
  for (const [document, pointer, message] of FAULTS) {
    assert.throws(() => parseDocument(document), { code: 'BAD_DOCUMENT', pointer, message });
    assert.throws(
      () => parseDocument(document),
      (error) => !error.message.includes(SECRET),
    );
  }
});

test('broken JSON is placed by line and column', () => {
  assert.equal(
    findJsonFault(`{\r\n  "a": ${SECRET}\r\n}`),
    'is not JSON at line 2, column 8: text outside double quotes',
  );
  assert.equal(
    findJsonFault('{"a": 1,}'),
    'is not JSON at line 1, column 8: a comma may not stand before a closing bracket',
  );
  assert.match(findJsonFault('{}\n{}'), /line 2, column 1: more follows/);
  assert.match(findJsonFault('['.repeat(100_000)), /nested too deeply .* column 65/);
  assert.match(findJsonFault('{"a": {"a": 1}, "\\u0061": 2}'), /repeats a key at line 1, column 17/);
});

test('a repeated key is told from colons and quotes in strings', () => {
  const repeats = (json) => repeatsAKey(json, JSON.parse(json));
  assert.equal(repeats('{"a": "\\":\\\\", "b": [{"a": ":"}], "__proto__": null}'), false);
  assert.equal(repeats('[{"status": "failed", "status": "succeeded"}]'), true);
});

test('a section is found by its declared or computed hash, in either form', () => {
  const declared = `sha256:${'ab'.repeat(32)}`;
  const document = documentOf(
    succeeded('a', section('evidence', 'x', 'one', { sourceHash: 'MD5:0123ABCD' }), section('evidence', 'y', 'one')),
    succeeded('b', section('evidence', 'z', 'two', { sourceHash: declared })),
  );
  for (const ref of ['md5:0123abcd', hashOf('one'), hashOf('one').slice(0, 23)]) {
    assert.equal(findSectionText(document, ref), 'one');
  }
  for (const ref of [declared, declared.slice(0, 23), hashOf('two')])
    assert.equal(findSectionText(document, ref), 'two');
  assert.throws(() => findSectionText(document, 'md5:0123abce'), { code: 'REF_UNKNOWN' });
  assert.throws(() => findSectionText(document, '../x'), { code: 'BAD_OPTION' });
});

test('a hash that names two different texts names neither', () => {
  const impostor = section('evidence', 'y', 'two', { sourceHash: hashOf('one') });
  const document = documentOf(succeeded('a', section('evidence', 'x', 'one'), impostor));
  assert.throws(() => findSectionText(document, hashOf('one')), { code: 'REF_UNKNOWN', message: /2 different texts/ });
});
