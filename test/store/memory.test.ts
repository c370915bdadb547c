import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryBackend, memoryStore, openMemory, plainCodec } from '../../lib/store/memory.ts';
import { openStore } from '../../lib/store/open.ts';
import { createStore } from '../../lib/store/store.ts';
import { get, limitsOf, put, refOf, restorable } from '../support/store.ts';
import { storeContract } from './contract.ts';

storeContract('memory', (_, limits, clock) => openMemory(limits, clock));

test('memoryStore takes the flags in camelCase, and names an option that is wrong', async () => {
  const store = memoryStore({ storeMaxEntries: 1 });
  for (const text of 'ab') await put(store, text);
  assert.deepEqual(await restorable(store, 'ab'), ['b']);
  assert.throws(() => memoryStore({ storeMaxBytes: 0 }), { code: 'BAD_OPTION', option: 'storeMaxBytes' });
  assert.throws(() => memoryStore({ maxEntries: 1 }), { code: 'BAD_OPTION', option: 'maxEntries' });
});

test('a server may keep its originals in memory', async () => {
  const store = await openStore({ settings: { ...limitsOf(), store: 'memory' } }, { isServer: true });
  assert.equal(String(await get(store, await put(store, 'text'))), 'text');
});

test('notes are bounded, and the oldest go first', () => {
  const backend = memoryBackend(limitsOf());
  for (let at = 0; at <= 20_000; at += 1) backend.setNote(`key-${at}`, 'value', at);
  assert.deepEqual([backend.getNote('key-0'), backend.getNote('key-20000')], [undefined, 'value']);
});

test('an original never takes the place of another with the same short ref', async () => {
  const clashing = (ref) => `sha256:${'0'.repeat(16)}${ref.slice(23)}`;
  const encoder = () => {
    const { push, end } = plainCodec.encoder();
    const clash = ({ ref, header, last }) => ({ ref: clashing(ref), header: header.fill(0, 0, 8), last });
    return { push, end: () => clash(end()) };
  };
  const store = createStore(memoryBackend(limitsOf()), { ...plainCodec, encoder }, limitsOf(), Date.now);
  await put(store, 'first');
  await assert.rejects(put(store, 'second'), { message: 'another original has the same short ref' });
  assert.equal(String(await get(store, clashing(refOf('first')))), 'first');
});
