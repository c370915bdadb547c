import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import * as esbuild from 'esbuild';
import * as library from 'tool-result-compressor';
import { diskStore, redisStore } from 'tool-result-compressor/store';
import { scratch, trc } from '../support/cli.ts';
import { failingLog } from '../support/failing-log.ts';
import { emptyDatabase, needsRedis } from '../support/redis.ts';

const DATABASE = 8;
const { CompressorError, compress, createCompressor, pack, toResult } = library;
const log = failingLog(1000);
const inputs = [
  log,
  `\ufeff${log.replaceAll('\n', '\r\n')}naïve 🙂 ghp_${'k3Jd9Qx2Lm'.repeat(4).slice(0, 36)}\r\n`,
  JSON.stringify({ rows: Array.from({ length: 900 }, (_, id) => ({ id, state: id === 400 ? 'error' : 'ready' })) }),
  'short\n',
];
const document = {
  schemaVersion: '1',
  results: inputs.map((output, id) => toResult({ id: `call-${id}`, tool: 'shell', output, exitCode: id % 2 })),
};
const reportOf = (args, options) => JSON.parse(trc([...args, '--json'], options).stdout);

test('the main entry exports only what is promised', () => {
  const promised = ['CompressorError', 'compress', 'createCompressor', 'memoryStore', 'pack', 'toResult'];
  assert.deepEqual(Object.keys(library).sort(), promised);
});

test('compress and createCompressor give the reports of the command line', async () => {
  const options = { budgetChars: 1200, exitCode: 1, command: 'npm test', keep: ['case-0-77\\b'] };
  const flags = ['--budget-chars', '1200', '--exit-code', '1', '--command', 'npm test', '--keep', 'case-0-77\\b'];
  for (const input of inputs) {
    assert.deepEqual(compress(input, options), reportOf(['compress', '--no-store', ...flags], { input }));
    assert.deepEqual(await createCompressor().compress(input), reportOf(['compress'], { input }));
  }
});

test('pack gives the report of the command line, with a store and without', async () => {
  const options = { budgetChars: 2500, evidence: 'excerpt' };
  const args = ['--results', '-', '--budget-chars', '2500', '--evidence', 'excerpt'];
  const input = JSON.stringify(document);
  assert.deepEqual(pack(document, options), reportOf(args, { input }));
  assert.deepEqual(await createCompressor().pack(document, options), reportOf([...args, '--store'], { input }));
});

test('the command line restores what the library put on disk', async () => {
  const home = scratch();
  const { ref } = await createCompressor({ store: diskStore({ home: join(home, 'trc') }) }).compress(log);
  assert.equal(trc(['restore', ref], { home }).stdout, log);
});

test('the command line restores what the library put in Redis', needsRedis, async (t) => {
  const [{ url }, key] = [await emptyDatabase(t, DATABASE), '5a'.repeat(32)];
  const store = redisStore({ url, key });
  t.after(() => store.close());
  const { ref } = await createCompressor({ store }).compress(log);
  assert.equal(trc(['restore', ref], { env: { TRC_STORE: url, TRC_KEY: key } }).stdout, log);
});

test('the Redis client is not among what importing the stores loads', async () => {
  const { metafile } = await esbuild.build({
    entryPoints: [fileURLToPath(import.meta.resolve('tool-result-compressor/store'))],
    bundle: true,
    platform: 'node',
    format: 'esm',
    metafile: true,
    write: false,
  });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  const kinds = imports.filter(({ path }) => /\/client-\w+\.js$/.test(path)).map(({ kind }) => kind);
  assert.deepEqual(kinds, ['dynamic-import']);
});

test('every entry throws the one error class', async () => {
  const { compressorMiddleware } = await import('tool-result-compressor/ai-sdk');
  assert.throws(() => diskStore({ key: 'short' }), CompressorError);
  assert.throws(() => compressorMiddleware({ minChars: -1 }), CompressorError);
});

test('the main entry bundles for a browser, and runs with only the text codecs', async () => {
  const { outputFiles } = await esbuild.build({
    entryPoints: [fileURLToPath(import.meta.resolve('tool-result-compressor'))],
    bundle: true,
    platform: 'browser',
    globalName: 'trc',
    write: false,
  });
  const use = async ({ compress, createCompressor, pack, toResult }, output) => {
    const compressor = createCompressor();
    const shortened = await compressor.compress(output, { keep: ['case-0-77'] });
    const restored = await compressor.restore(shortened.ref, { grep: 'case-0-9{2}' });
    const results = [toResult({ id: 'a', tool: 'shell', output, exitCode: 1 })];
    const packed = pack({ schemaVersion: '1', results }, { budgetChars: 900, evidence: 'excerpt' });
    return JSON.stringify([compress(output), shortened, restored, packed]);
  };
  for (const input of inputs.slice(0, 3)) {
    const bare = await runInNewContext(`${outputFiles[0].text}; (${use})(trc, input)`, {
      TextEncoder,
      TextDecoder,
      input,
    });
    assert.equal(bare, await use(library, input));
  }
});
