// What masking means for a whole result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SAMPLE_CHARS } from '../../lib/engine/contract.ts';
import { compressStream } from '../../lib/operations/compress.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { requestFor, times } from '../support/shorten.ts';
import { get } from '../support/store.ts';
import { keyLines, noise, TOKENS } from './samples.ts';

const filler = (count) => times(count, (at) => `compiling module ${at}\n`).join('');
const compress = (text, options, store, more = {}) =>
  compressStream([Buffer.from(text)], { ...requestFor(options), ...more }, store);

/** The sample by which an input is routed is always screened whole. */
const SAMPLE = `${'compiling'.padEnd(63, ' .')}\n`.repeat(SAMPLE_CHARS / 64 + 1);

/** A clock by which every piece of work takes a second. */
function slowClock() {
  let now = 0;
  return () => (now += 1000);
}

test('a failed comparison of two secrets does not read as two equal values', async () => {
  const log = `${filler(900)}error: expected token=${noise(30, 'a')} but got token=${noise(30, 'b')}\n`;
  const { output } = await compress(log, { budgetChars: 900 });
  assert.ok(output.includes('expected token=[masked-1] but got token=[masked-2]'), output);
});

test('a rotated token is no repeat, though its ref is the same', async () => {
  const store = memoryStore();
  const send = (seed) =>
    compress(`${filler(900)}API_TOKEN=${noise(30, seed)}\n`, { session: 's' }, store, { agent: 'main' });
  const outcomes = [await send('old'), await send('new'), await send('new')];
  assert.deepEqual(
    outcomes.map(({ status }) => status),
    ['shortened', 'shortened', 'reused'],
  );
  assert.equal(new Set(outcomes.map(({ ref }) => ref)).size, 1);
});

test('the start of protected text is exact, and only the stored copy is masked', async () => {
  const source = `const token = '${TOKENS.github}';\n${times(900, (at) => `const limit${at} = ${at};\n`).join('')}`;
  const store = memoryStore();
  const { output, ref } = await compress(source, { command: 'cat limits.js', maxProtectedChars: 1000 }, store);
  const start = output.slice(0, output.lastIndexOf('[trc: '));
  assert.ok(start.length > 500 && source.startsWith(start), output);
  assert.ok(output.includes(`first ${start.length} of ${source.length} chars`), output);
  assert.match(output, /1 secret masked in the stored copy/);
  assert.equal(String(await get(store, ref)), source.replace(TOKENS.github, '[masked-1]'));
});

test('screening stops at the time limit, and what is shown is screened all the same', async () => {
  const tokens = times(7, (at) => `ghp_${noise(36, at)}`);
  const text = `first ${tokens[0]}\n${SAMPLE}${times(30_000, (at) => `step ${at} used ${tokens[at % 7]}\n`).join('')}`;
  const store = memoryStore();
  const outcome = await compress(text, { timeoutMs: 500, budgetChars: 1000 }, store, { clock: slowClock() });
  const [header, ...shown] = outcome.output.trimEnd().split('\n');
  assert.match(header, /over --timeout-ms.*not recoverable: not screened for secrets in time/);
  assert.ok(header.includes(`of ${text.split('\n').length - 1} lines`), header);
  assert.ok(Number(/(\d+) secrets masked/.exec(header)[1]) < 20_000, header);
  assert.deepEqual([shown[0], shown.at(-1)], ['first [masked-1]', 'step 29999 used [masked-5]']);
  assert.ok(!outcome.output.includes('ghp_'));
  assert.deepEqual([outcome.ref, outcome.inputChars, await store.list()], [null, text.length, []]);
});

test('after a skip, no part of a secret shows, however much the masks shrink the end', async () => {
  const [begin, body, , , end] = keyLines();
  const units = [
    `${begin}\n${`${body}\n`.repeat(200)}${end}\n`,
    `password="${noise(15_000)}"\n`,
    `"pwd":"${noise(9000)}",`,
  ];
  for (const unit of units) {
    const text = SAMPLE + unit.repeat(1e6 / unit.length);
    const { output } = await compress(text, { timeoutMs: 500, budgetChars: 4000 }, memoryStore(), {
      clock: slowClock(),
    });
    assert.match(output, /not screened for secrets in time/);
    assert.doesNotMatch(output, /[A-Za-z\d]{20}/);
  }
});

test('a time limit costs neither a small input its ref, nor protected text a byte', async () => {
  const late = (text, options) => compress(text, { ...options, timeoutMs: 500 }, memoryStore(), { clock: slowClock() });
  assert.match((await late(filler(12_000))).output, /over --timeout-ms.*restore sha256:/);
  const source = SAMPLE + filler(50_000);
  assert.equal(String(Buffer.concat((await late(source, { command: 'cat a.js' })).output)), source);
});
