import assert from 'node:assert/strict';
import { createDecipheriv, createHmac } from 'node:crypto';
import { cpSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openDisk } from '../../lib/store/disk/index.ts';
import { entryLengthOf, originalSizeOf, SEGMENT_BYTES } from '../../lib/store/format.ts';
import { diskStore } from '../../lib/store/index.ts';
import { root, scratch } from '../support/cli.ts';
import { fakeClock, filesUnder, get, idOf, KEY, limitsOf, noise, put, refOf } from '../support/store.ts';

// The fixture was written by the first release, and is never made again: every later release must open it.
test('a store in format 1 opens', async () => {
  const [home, clock] = [scratch(), fakeClock(Date.UTC(2026, 11, 25, 13))];
  cpSync(join(root, 'test/fixtures/store/format-1'), home, { recursive: true });
  for (const file of filesUnder(home)) utimesSync(file, clock() / 1000, clock() / 1000);
  const store = openDisk({ config: home, data: home }, KEY, limitsOf(), clock);

  const text = 'naïve 🙂\r\n\0no final newline';
  assert.equal(String(await get(store, refOf(text))), text);
  const twoSegments = noise(262_144 + 100, 'format 1');
  assert.ok(twoSegments.equals(await get(store, refOf(twoSegments))));
  assert.equal(await store.noteSent({ session: 'first', agent: 'main' }, refOf(text)), true);
  const [{ tool, charsSaved }] = (await store.stats()).byTool;
  assert.deepEqual([tool, charsSaved], ['Bash', 900]);
});

test('an entry can be read with nothing but its description in the docs', async () => {
  const [home, original] = [scratch(), noise(300_000)];
  const ref = await put(diskStore({ home, key: KEY }), original);
  const entry = readFileSync(join(home, 'store/entries', idOf(ref)));

  const derive = (purpose, input) =>
    createHmac('sha256', Buffer.from(KEY, 'hex')).update(`${purpose}\0`).update(input).digest();
  const open = (counter, sealed) => {
    const nonce = Buffer.from(counter.toString(16).padStart(24, '0'), 'hex');
    const decipher = createDecipheriv('aes-256-gcm', derive('entry', entry.subarray(20, 36)), nonce);
    return Buffer.concat([decipher.setAuthTag(sealed.subarray(-16)).update(sealed.subarray(0, -16)), decipher.final()]);
  };
  assert.equal(entry.toString('latin1', 0, 12), 'trc-entry 1\n');
  assert.deepEqual(entry.subarray(12, 20), derive('key-id', '').subarray(0, 8));
  const facts = open(0, entry.subarray(36, 100));
  assert.equal(`sha256:${facts.toString('hex', 0, 32)}`, ref);
  assert.deepEqual([facts.readBigUInt64BE(32), facts.readBigUInt64BE(40)], [300_000n, 604_800_000n]);
  assert.ok(original.equals(Buffer.concat([open(1, entry.subarray(100, 262_260)), open(2, entry.subarray(262_260))])));
});

test('the size of an original follows from the length of its entry', () => {
  for (const size of [0, 1, SEGMENT_BYTES - 1, SEGMENT_BYTES, SEGMENT_BYTES + 1, 2 ** 33 + 5]) {
    assert.equal(originalSizeOf(entryLengthOf(size)), size);
  }
});
