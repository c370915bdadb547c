import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HEADER_BYTES, SEALED_SEGMENT_BYTES, SEGMENT_BYTES } from '../../lib/store/format.ts';
import { fakeClock, get, HOUR, KEY, limitsOf, noise, OTHER_KEY, put, refOf, restorable } from '../support/store.ts';

const DAMAGED = { code: 'REF_DAMAGED', message: /damaged/ };

const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ 0x41, at, at + 1);

/**
 * What a back end outside the process promises as well. `prepare(t)` gives an empty place: `open(key, limits, clock)`,
 * `load(ref)` and `save(ref, bytes)` for an entry as it lies there, and `dump()` for all that does.
 */
export function encryptedContract(name, prepare, options = {}) {
  const promise = (title, check) =>
    test(`${name}: ${title}`, options, async (t) => {
      const place = await prepare(t);
      const open = (given = {}, key = KEY, clock = Date.now) => place.open(key, limitsOf(given), clock);
      await check({ ...place, open, store: open() });
    });

  promise('a change to any byte is damage, and storing again heals it', async ({ store, load, save }) => {
    const ref = await put(store, 'short text');
    const sound = await load(ref);
    for (let at = 0; at < sound.length; at += 1) {
      for (const broken of [flipped(sound, at), sound.subarray(0, at)]) {
        await save(ref, broken);
        await assert.rejects(store.read(ref), DAMAGED, `byte ${at}`);
        await put(store, 'short text');
        assert.equal(String(await get(store, ref)), 'short text');
      }
    }
  });

  promise('a large entry gives no byte if a segment is changed, moved or missing', async ({ store, load, save }) => {
    const ref = await put(store, noise(3 * SEGMENT_BYTES));
    const sound = await load(ref);
    const foreign = await load(await put(store, noise(3 * SEGMENT_BYTES, 'other')));
    const header = sound.subarray(0, HEADER_BYTES);
    const segment = (at, entry = sound) =>
      entry.subarray(HEADER_BYTES + at * SEALED_SEGMENT_BYTES).subarray(0, SEALED_SEGMENT_BYTES);
    for (const parts of [
      [flipped(sound, sound.length - 1)],
      [header, segment(0), segment(2), segment(1)],
      [header, segment(0), segment(1)],
      [header, segment(0), segment(1), segment(2, foreign)],
      [sound, segment(2)],
      [foreign],
    ]) {
      await save(ref, Buffer.concat(parts));
      await assert.rejects(store.read(ref), DAMAGED);
    }
  });

  promise('a wrong key is named, and harms nothing', async ({ store, open }) => {
    const ref = await put(store, 'text');
    await store.record({ kind: 'shortened', tool: 'Bash', ref, charsIn: 4, charsOut: 1 });
    const stranger = open({}, OTHER_KEY);
    await assert.rejects(stranger.read(ref), { code: 'STORE_UNAVAILABLE', message: /^wrong key/ });
    assert.equal((await stranger.stats()).byTool[0].tool, '(other)');
    assert.deepEqual(await stranger.list(), []);
    assert.equal(String(await get(store, ref)), 'text');
  });

  promise('a newer format is refused, and never replaced, evicted or reset', async ({ open, load, save }) => {
    const clock = fakeClock(Date.now());
    const store = open({ storeMaxEntries: 2 }, KEY, clock);
    const [ref, newer] = [await put(store, 'text'), Buffer.from('trc-entry 2\nfrom a later release')];
    await save(ref, newer);
    await assert.rejects(store.read(ref), { message: /newer format/ });
    await assert.rejects(put(store, 'text'), { message: /newer format/ });
    for (const text of 'abcd') {
      clock.advance(1000 * HOUR);
      await put(store, text);
    }
    assert.deepEqual(await restorable(store, 'abcd'), ['d']);
    assert.equal((await store.reset()).keptNewer, 1);
    assert.deepEqual(await load(ref), newer);
  });

  promise('the age limit that an entry was written under holds for any reader', async ({ open }) => {
    const clock = fakeClock(Date.now());
    await put(open({ storeTtlHours: 1 }, KEY, clock), 'text');
    clock.advance(2 * HOUR);
    await assert.rejects(open({}, KEY, clock).read(refOf('text')), { code: 'REF_EXPIRED' });
  });

  promise('a lowered limit takes effect at the next write', async ({ store, open }) => {
    for (const text of 'abcdef') await put(store, text);
    await put(open({ storeMaxEntries: 2 }, KEY, fakeClock(Date.now() + 1000)), 'g');
    assert.deepEqual(await restorable(store, 'abcdefg'), ['f', 'g']);
  });

  promise('no result, session, agent, run or tool lies in plain text, even half written', async ({ store, dump }) => {
    const ref = await put(store, 'private result');
    await store.noteSent({ session: 'private session', agent: 'private agent' }, ref, 'private hash');
    await store.runs.note({ session: 'private session', agent: '' }, { command: 'private', failures: ['private'] });
    await store.forgetSession('private session');
    await store.record({ kind: 'shortened', tool: 'private tool', ref, charsIn: 14, charsOut: 1 });
    const writer = await store.begin();
    await writer.write(Buffer.from('private draft '.repeat(50_000)));
    const everything = await dump();
    await writer.abort();
    assert.ok(everything.length > 500_000);
    assert.equal(everything.includes('private'), false);
    assert.ok((await dump()).length < 5000);
  });
}
