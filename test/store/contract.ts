import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { SEGMENT_BYTES } from '../../lib/store/format.ts';
import { fakeClock, get, HOUR, limitsOf, noise, put, refOf, restorable } from '../support/store.ts';

const shortened = (tool, ref, charsIn, charsOut) => ({ kind: 'shortened', tool, ref, charsIn, charsOut });
const runOf = (command, ...failures) => ({ command, failures });
const upTo = (count) => Array.from({ length: count }, (_, at) => at);
const MAIN = { session: 's', agent: 'main' };

/** What every back end promises. `open(t, limits, clock)` gives an empty store, and registers its own clean-up. */
export function storeContract(name, open, options = {}) {
  const promise = (title, given, check) =>
    test(`${name}: ${title}`, options, async (t) => {
      const clock = fakeClock();
      await check(await open(t, limitsOf(given), clock), clock);
    });

  promise('any bytes come back exactly, by either form of their SHA-256', {}, async (store) => {
    const sizes = [0, 1, SEGMENT_BYTES - 1, SEGMENT_BYTES, SEGMENT_BYTES + 1, 5 * SEGMENT_BYTES];
    for (const bytes of [Buffer.from('\ufeffnaïve 🙂\r\n\0no final newline'), ...sizes.map((size) => noise(size))]) {
      const ref = await put(store, bytes);
      assert.equal(ref, refOf(bytes));
      assert.ok(bytes.equals(await get(store, ref)));
      const original = await store.read(ref.slice(0, 23).toUpperCase());
      assert.deepEqual([original.ref, original.size], [ref, bytes.length]);
      await original.close();
    }
  });

  promise('a writer may reuse its buffer, and a reader may change what it is given', {}, async (store) => {
    const bytes = noise(3 * SEGMENT_BYTES);
    const buffer = Buffer.alloc(100_003);
    const writer = await store.begin();
    for (let at = 0; at < bytes.length; at += buffer.length)
      await writer.write(buffer.subarray(0, bytes.copy(buffer, 0, at)));
    const ref = await writer.commit();
    const original = await store.read(ref);
    for await (const chunk of original.chunks()) assert.ok(chunk.fill(0).length <= SEGMENT_BYTES);
    await original.close();
    assert.ok(bytes.equals(await get(store, ref)));
  });

  promise('nothing shows before a commit or after an abort', {}, async (store) => {
    const writer = await store.begin();
    await writer.write(Buffer.from('draft'));
    await assert.rejects(store.read(refOf('draft')), { code: 'REF_UNKNOWN' });
    await writer.abort();
    await assert.rejects(writer.commit(), { code: 'STORE_UNAVAILABLE' });
    assert.deepEqual((await store.stats()).held, { entries: 0, bytes: 0 });
  });

  promise('racing writers of one text share one entry', {}, async (store) => {
    const refs = await Promise.all([1, 2, 3].map(() => put(store, 'same')));
    assert.deepEqual(new Set(refs), new Set([refOf('same')]));
    assert.deepEqual((await store.stats()).held, { entries: 1, bytes: 4 });
  });

  promise('a reader is not disturbed when its original is stored again', {}, async (store) => {
    const bytes = noise(3 * SEGMENT_BYTES);
    const original = await store.read(await put(store, bytes));
    const chunks = [];
    for await (const chunk of original.chunks()) {
      chunks.push(chunk);
      await put(store, bytes);
    }
    await original.close();
    assert.ok(bytes.equals(Buffer.concat(chunks)));
  });

  promise('a malformed ref is refused, and a long ref must match in all its digits', {}, async (store) => {
    const ref = await put(store, 'text');
    for (const bad of ['', '../key', 'sha256:../../../../key', `${ref.slice(0, 23)}\n`, ref.slice(0, 30)]) {
      await assert.rejects(store.read(bad), { code: 'BAD_OPTION' });
    }
    await assert.rejects(store.read(ref.slice(0, 23).padEnd(71, '0')), { code: 'REF_UNKNOWN' });
  });

  for (const [option, flag] of [
    ['storeMaxEntryBytes', '--store-max-entry-bytes'],
    ['storeMaxBytes', '--store-max-bytes'],
  ]) {
    promise(`${flag} is inclusive, and the first byte over it ends the write`, { [option]: 10 }, async (store) => {
      await put(store, 'ten bytes.');
      const writer = await store.begin();
      await writer.write(Buffer.alloc(10));
      await assert.rejects(writer.write(Buffer.alloc(1)), { message: `over ${flag}` });
      await assert.rejects(writer.commit(), { message: `over ${flag}` });
      assert.deepEqual(await restorable(store, ['ten bytes.']), ['ten bytes.']);
    });
  }

  promise('the least recently used goes first, and says that it was evicted', { storeMaxEntries: 3 }, async (store) => {
    for (const text of 'abc') await put(store, text);
    await get(store, refOf('a'));
    await put(store, 'd');
    await assert.rejects(store.read(refOf('b')), { code: 'REF_EXPIRED', message: /evicted/ });
    assert.deepEqual(await restorable(store, 'abcd'), ['a', 'c', 'd']);
  });

  const small = { storeMaxEntries: 5, storeMaxBytes: 40 };
  promise('any run of writes and reads holds exactly what a plain list would', small, async (store) => {
    const steps = fc.sample(fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 14 })), { seed: 4, numRuns: 300 });
    let held = [];
    for (const [isWrite, size] of steps) {
      const text = 'x'.repeat(size);
      if (isWrite) await put(store, text);
      else assert.deepEqual(await restorable(store, [text]), held.includes(text) ? [text] : []);
      if (isWrite || held.includes(text)) held = [...held.filter((other) => other !== text), text];
      while (held.length > 5 || held.join('').length > 40) held.shift();
    }
    assert.deepEqual((await store.stats()).held, { entries: held.length, bytes: held.join('').length });
  });

  promise('the limits hold when the clock is set back', { storeMaxEntries: 2 }, async (store, clock) => {
    for (const text of 'abcde') {
      clock.advance(-HOUR);
      await put(store, text);
    }
    assert.equal((await store.stats()).held.entries, 2);
    assert.deepEqual(await restorable(store, 'e'), ['e']);
  });

  promise('age counts from the last use, and expired is not unknown', { storeTtlHours: 2 }, async (store, clock) => {
    for (const text of 'ab') await put(store, text);
    clock.advance(1.5 * HOUR);
    await get(store, refOf('a'));
    clock.advance(1.5 * HOUR);
    const expired = { code: 'REF_EXPIRED', message: /expired \(--store-ttl-hours\)/ };
    await assert.rejects(store.read(refOf('b')), expired);
    await put(store, 'c');
    await assert.rejects(store.read(refOf('b')), expired);
    await assert.rejects(store.read(refOf('never')), { code: 'REF_UNKNOWN', message: /^unknown/ });
    assert.deepEqual(await restorable(store, 'abc'), ['a', 'c']);
  });

  promise('what was sent is known by session, agent and ref, until it is forgotten', {}, async (store, clock) => {
    const sent = (session, agent, text = 'a') => store.noteSent({ session, agent }, refOf(text));
    const askings = [
      ['s', 'main'],
      ['s', 'helper'],
      ['t', 'main'],
      ['s', 'main', 'b'],
      ['sm', 'ain'],
      ['../s\n', ''],
    ];
    const askAll = () => Promise.all(askings.map((asking) => sent(...asking)));
    assert.deepEqual(await askAll(), [false, false, false, false, false, false]);
    assert.deepEqual(await askAll(), [true, true, true, true, true, true]);
    for (const _ of [1, 2]) {
      await store.forgetSession('s');
      assert.deepEqual(await askAll(), [false, false, true, false, true, true]);
    }
    clock.advance(25 * HOUR);
    assert.equal(await sent('t', 'main'), false);
  });

  promise('outputs that differ only in their secrets are no repeat', {}, async (store) => {
    const sent = (secretsHash) => store.noteSent(MAIN, refOf('a'), secretsHash);
    const answers = [await sent('first'), await sent('second'), await sent(undefined), await sent('first')];
    assert.deepEqual(answers, [false, false, false, true]);
  });

  promise('runs come back as noted, newest first, by session and agent', {}, async (store) => {
    const runs = [runOf('make', 7, -1, 2 ** 53 - 1), runOf(undefined), runOf('a b\n語', 'x y', '')];
    for (const run of runs) await store.runs.note(MAIN, run);
    assert.deepEqual(await store.runs.earlier(MAIN), runs.toReversed());
    for (const other of [{ agent: 'helper' }, { session: 't' }, { session: 'sm', agent: 'ain' }]) {
      assert.deepEqual(await store.runs.earlier({ ...MAIN, ...other }), []);
    }
  });

  promise('parallel writers lose no run, and the newest 50 are kept for a day', {}, async (store, clock) => {
    const noted = async () => (await store.runs.earlier(MAIN)).map(({ failures }) => failures[0]);
    await Promise.all(upTo(40).map((at) => store.runs.note(MAIN, runOf('make', at))));
    assert.deepEqual(new Set(await noted()), new Set(upTo(40)));
    clock.advance(20 * HOUR);
    for (const at of upTo(20)) await store.runs.note(MAIN, runOf('make', 100 + at));
    assert.equal((await noted()).length, 50);
    clock.advance(5 * HOUR);
    assert.deepEqual(
      await noted(),
      upTo(20).map((at) => 119 - at),
    );
  });

  promise('a run of 1,000 failures is kept whole, and one too large is refused', {}, async (store) => {
    const failures = upTo(1000).map((at) => `${at}`.padStart(24, 'f'));
    await store.runs.note(MAIN, runOf('make', ...failures));
    await assert.rejects(store.runs.note(MAIN, runOf('make', ...failures, ...failures)), { message: /too large/ });
    assert.deepEqual(await store.runs.earlier(MAIN), [runOf('make', ...failures)]);
  });

  promise('runs are forgotten with their session, and by a reset', {}, async (store) => {
    const listeners = [MAIN, { ...MAIN, agent: 'helper' }, { ...MAIN, session: 't' }];
    const counts = () => Promise.all(listeners.map(async (listener) => (await store.runs.earlier(listener)).length));
    for (const listener of listeners) await store.runs.note(listener, runOf('make', 1));
    await store.forgetSession(MAIN.session);
    assert.deepEqual(await counts(), [0, 0, 1]);
    await store.runs.note(MAIN, runOf('make', 2));
    assert.deepEqual(await counts(), [1, 0, 1]);
    await store.reset();
    assert.deepEqual(await counts(), [0, 0, 0]);
  });

  promise('the list is by last use, with tools, and renews nothing', { storeTtlHours: 3 }, async (store, clock) => {
    assert.deepEqual(await store.list(), []);
    for (const text of ['a', 'bb', 'ccc']) {
      await store.record(shortened(text === 'a' ? undefined : `搜索 ${text}`, await put(store, text), 10, 1));
      clock.advance(HOUR / 2);
    }
    await get(store, refOf('a'));
    const held = [
      { ref: refOf('a'), tool: undefined, size: 1, ageMs: 0 },
      { ref: refOf('ccc'), tool: '搜索 ccc', size: 3, ageMs: HOUR / 2 },
      { ref: refOf('bb'), tool: '搜索 bb', size: 2, ageMs: HOUR },
    ];
    assert.deepEqual([await store.list(), await store.list(2), await store.list(0)], [held, held.slice(0, 2), []]);
    clock.advance(2.25 * HOUR);
    assert.deepEqual(
      (await store.list()).map(({ size }) => size),
      [1, 3],
    );
  });

  promise('a long list pairs each original with its own tool', {}, async (store) => {
    for (const at of upTo(70)) await store.record(shortened(`${at}`, await put(store, 'x'.repeat(at)), 10, 1));
    const pairs = (await store.list()).map(({ tool, size }) => [Number(tool), size]);
    assert.deepEqual(
      pairs,
      upTo(70).map((at) => [69 - at, 69 - at]),
    );
  });

  promise('a check leaves nothing behind', {}, async (store) => {
    await store.check();
    assert.deepEqual((await store.stats()).held, { entries: 0, bytes: 0 });
  });

  promise('savings are net of restores, by the tool that made the ref and by UTC day', {}, async (store, clock) => {
    await store.record(shortened('Bash', refOf('a'), 1000, 100));
    await store.record({ ...shortened('Bash', refOf('a'), 1000, 20), kind: 'reused' });
    await store.record(shortened('搜索 a/b', refOf('b'), 500, 50));
    await store.record(shortened(undefined, undefined, 30, 10));
    clock.advance(12 * HOUR);
    await store.record({ kind: 'restored', ref: refOf('b').slice(0, 23), chars: 500 });

    const { totals, byTool, byDay, estimatedTokensSaved } = await store.stats();
    const sums = { results: 4, reused: 1, restores: 1, charsIn: 2530, charsOut: 180, charsRestored: 500 };
    assert.deepEqual(totals, { ...sums, charsSaved: 1850 });
    assert.equal(estimatedTokensSaved, 463);
    const saved = (rows, key) => rows.map((row) => `${row[key]}: ${row.charsSaved}`);
    assert.deepEqual(saved(byTool, 'tool'), ['Bash: 1880', '搜索 a/b: -50', '(unnamed): 20']);
    assert.deepEqual(saved(byDay, 'day'), ['2030-03-01: 2350', '2030-03-02: -500']);
    clock.advance(89 * 24 * HOUR);
    assert.deepEqual(saved((await store.stats()).byDay, 'day'), ['2030-03-02: -500']);
  });

  promise('what passed whole lowers the share, changes no other figure, and goes with a reset', {}, async (store) => {
    for (let at = 0; at < 60; at += 1) await store.recordWhole({ tool: `tool ${at}`, chars: 10 });
    await store.record(shortened('Bash', undefined, 400, 100));
    const { totals, byTool, whole, savedShare } = await store.stats();
    assert.deepEqual([totals.results, totals.charsIn, byTool.map(({ tool }) => tool)], [1, 400, ['Bash']]);
    assert.deepEqual([savedShare, whole.byDay], [0.3, [{ day: '2030-03-01', results: 60, chars: 600 }]]);
    assert.deepEqual([whole.byTool.length, whole.byTool[0]], [51, { tool: '(other)', results: 10, chars: 100 }]);
    await store.reset();
    assert.equal((await store.stats()).whole.results, 0);
  });

  promise('endless tool names take bounded room, and still count', {}, async (store) => {
    for (let at = 0; at < 80; at += 1)
      await store.record(shortened(`${at}\x1b[2J\n`.padEnd(900, 'x'), undefined, 10, 1));
    const { totals, byTool } = await store.stats();
    assert.equal(totals.results, 80);
    assert.equal(byTool.length, 51);
    assert.deepEqual([byTool[0].tool, byTool[0].results], ['(other)', 30]);
    assert.equal(byTool[1].tool, '0\ufffd[2J\ufffd'.padEnd(64, 'x'));
  });

  promise('reset forgets originals, what was sent and the statistics', {}, async (store) => {
    const [ref, listener] = [await put(store, 'a'), { session: 's', agent: 'main' }];
    await store.noteSent(listener, ref);
    await store.record(shortened('Bash', ref, 10, 1));
    assert.deepEqual(await store.reset(), { removed: 1, keptNewer: 0 });
    await assert.rejects(store.read(ref), { code: 'REF_UNKNOWN' });
    assert.equal(await store.noteSent(listener, ref), false);
    const { held, byTool } = await store.stats();
    assert.deepEqual({ held, byTool }, { held: { entries: 0, bytes: 0 }, byTool: [] });
    assert.equal(String(await get(store, await put(store, 'a'))), 'a');
  });
}
