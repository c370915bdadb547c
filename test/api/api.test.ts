import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { CompressorError, compress, createCompressor, pack, toResult } from '../../lib/index.ts';
import { compressOptions } from '../../lib/options/compress.ts';
import { packOptions } from '../../lib/options/pack.ts';
import { failingLog, passingLine } from '../support/failing-log.ts';

const log = failingLog(600);
const document = { schemaVersion: '1', results: [toResult({ id: 'a', tool: 'shell', output: log, exitCode: 1 })] };

const fault = (expected) => (error) => {
  assert.ok(error instanceof CompressorError);
  for (const [key, value] of Object.entries(expected)) assert.equal(error[key], value);
  return error.message.includes(expected.option ?? expected.pointer ?? '');
};

test('a bad option is a typed error that names it', async () => {
  const bad = { budgetChars: 0, budget: 5, headLines: '8', secrets: 'hide', drop: ['(?=a)'], countTokens: 4 };
  for (const [option, value] of Object.entries(bad)) {
    const expected = fault({ code: 'BAD_OPTION', option });
    assert.throws(() => compress(log, { [option]: value }), expected);
    assert.throws(() => createCompressor({ [option]: value }), expected);
    await assert.rejects(createCompressor().compress(log, { [option]: value }), expected);
  }
  assert.throws(() => pack(document), fault({ option: 'budgetChars' }));
  assert.throws(() => pack(document, { budgetChars: 9, evidence: 'all' }), fault({ option: 'evidence' }));
  assert.throws(() => compress(Buffer.from(log)), fault({ option: 'text' }));
  assert.throws(() => createCompressor({ store: 'disk' }), fault({ option: 'store' }));
  await assert.rejects(createCompressor().restore(null), fault({ option: 'ref' }));
});

test('a bad document is a typed error with its JSON pointer', () => {
  const bad = { schemaVersion: '1', results: [{ id: 'a', tool: 'shell', status: 'ok' }] };
  assert.throws(() => pack(bad, { budgetChars: 99 }), fault({ code: 'BAD_DOCUMENT', pointer: '/results/0/status' }));
});

test('a compressor restores what it shortened or packed, and another does not', async () => {
  const compressor = createCompressor();
  const { ref } = await compressor.compress(log);
  assert.equal((await compressor.restore(ref)).text, log);
  assert.ok((await compressor.restore(ref, { find: 'case-0-77.' })).text.includes(passingLine(77)));
  await assert.rejects(createCompressor().restore(ref), fault({ code: 'REF_UNKNOWN' }));

  const packer = createCompressor();
  const { compressed } = await packer.pack(document, { budgetChars: 600 });
  assert.equal((await packer.restore(compressed.omitted[0].ref)).text, log);
});

test("a call's options go over the compressor's, and texts name its restore tool", async () => {
  const compressor = createCompressor({ budgetChars: 300, restoreTool: 'fetch_rest' });
  const { text, ref } = await compressor.compress(log, { budgetChars: undefined });
  assert.ok(text.length <= 300 && text.includes('fetch_rest ref='));
  assert.equal((await compressor.compress(log, { budgetChars: log.length })).status, 'unchanged');
  assert.match((await compressor.restore(ref, { maxChars: 500 })).text, /Next: fetch_rest ref=/);
});

test('a repeat within a session gets a notice', async () => {
  const compressor = createCompressor();
  const statuses = [];
  for (const session of ['a', 'a', 'b']) statuses.push((await compressor.compress(log, { session })).status);
  assert.deepEqual(statuses, ['shortened', 'reused', 'shortened']);
});

test('the published option types list every flag', () => {
  const types = readFileSync(new URL('../../lib/api/types.ts', import.meta.url), 'utf8');
  const missing = Object.keys({ ...compressOptions, ...packOptions }).filter((key) => !types.includes(` ${key}?:`));
  assert.deepEqual(missing, []);
});

test('the null status of a killed process is no exit code', async () => {
  const log = failingLog(300);
  assert.deepEqual(compress(log, { exitCode: null }), compress(log));
  assert.deepEqual(await createCompressor().compress(log, { exitCode: null }), await createCompressor().compress(log));
});
