import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Ajv } from 'ajv';
import { jsonSchemas } from '../../.scripts/schemas.ts';
import { root, trc } from '../support/cli.ts';
import { documentOf, failingLog, section, succeeded } from '../support/pack.ts';

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));
const ajv = new Ajv();
const isValid = (schema, value) => ajv.validate(readJson('schema', `${schema}.v1.json`), value);
const assertValid = (schema, value) => assert.ok(isValid(schema, value), ajv.errorsText());

test('schema/ is what "npm run schema" writes', () => {
  const written = readdirSync(join(root, 'schema')).map((name) => [name, readJson('schema', name)]);
  assert.deepEqual(Object.fromEntries(written), JSON.parse(JSON.stringify(jsonSchemas())));
});

test('the examples are valid documents, and a misspelt key is not', () => {
  for (const name of ['clean-run', 'failed-refund', 'unknown-outcome']) {
    assertValid('pack-document', readJson('examples', `${name}.json`));
  }
  assert.equal(isValid('pack-document', documentOf({ id: 'a', tool: 't', staus: 'failed' })), false);
});

test('real pack reports are valid, with a summary and without', () => {
  const document = readJson('examples', 'failed-refund.json');
  document.results.push(succeeded('b', section('evidence', 'lost')));
  for (const flags of [['600'], ['600', '--store'], ['1'], ['600', '--max-document-bytes', '9']]) {
    const { stdout } = trc(['--results', '-', '--json', '--budget-chars', ...flags], {
      input: JSON.stringify(document),
    });
    assertValid('pack-report', JSON.parse(stdout));
    assert.equal(isValid('pack-report', { ...JSON.parse(stdout), status: 'ok' }), false);
  }
});

test('real compress reports are valid', () => {
  for (const flags of [[], ['--no-store'], ['--min-chars', '999999'], ['--max-input-bytes', '9']]) {
    assertValid('compress-report', JSON.parse(trc(['compress', '--json', ...flags], { input: failingLog() }).stdout));
  }
});

test("a project's file may set less than a user's", () => {
  assertValid('config', { $schema: 'x', minChars: 0, secrets: 'keep', store: 'off' });
  assertValid('project-config', { minChars: 9000, skipTools: ['Read'] });
  assert.equal(isValid('config', { minChars: -1 }), false);
  assert.equal(isValid('project-config', { secrets: 'keep' }), false);
});
