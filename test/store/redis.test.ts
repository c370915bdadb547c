import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { redisStore } from '../../lib/store/index.ts';
import { openRedis } from '../../lib/store/redis/index.ts';
import { emptyDatabase, needsRedis, proxy } from '../support/redis.ts';
import { get, HOUR, idOf, KEY, noise, put, refOf, restorable } from '../support/store.ts';
import { storeContract } from './contract.ts';
import { encryptedContract } from './encrypted-contract.ts';

const DATABASE = 1;
const READERS = { string: ['GET'], hash: ['HGETALL'], list: ['LRANGE', '0', '-1'], zset: ['ZRANGE', '0', '-1'] };

const keyOf = (ref) => `trc:entry:${idOf(ref)}`;

function closedAfter(t, store) {
  t.after(() => store.close());
  return store;
}

async function prepare(t, options = {}) {
  const database = await emptyDatabase(t, DATABASE);
  return { ...database, store: closedAfter(t, redisStore({ url: database.url, key: KEY, ...options })) };
}

storeContract(
  'redis',
  async (t, limits, clock) => closedAfter(t, openRedis((await emptyDatabase(t, DATABASE)).url, KEY, limits, clock)),
  needsRedis,
);

encryptedContract(
  'redis',
  async (t) => {
    const { url, send, keys } = await emptyDatabase(t, DATABASE);
    const read = async (key) => {
      const [command, ...range] = READERS[await send('TYPE', key)];
      return [key, await send(command, key, ...range)].flat().map((part) => part.toString('latin1'));
    };
    return {
      open: (key, limits, clock) => closedAfter(t, openRedis(url, key, limits, clock)),
      load: (ref) => send('GET', keyOf(ref)),
      save: (ref, bytes) => send('SET', keyOf(ref), bytes, 'KEEPTTL'),
      dump: async () => (await Promise.all((await keys()).map(read))).join('\n'),
    };
  },
  needsRedis,
);

test('the server expires every key, and a read renews an entry there', needsRedis, async (t) => {
  const { store, send, keys } = await prepare(t, { storeTtlHours: 2 });
  const ref = await put(store, 'text');
  await store.record({ kind: 'shortened', tool: 'Bash', ref, charsIn: 4, charsOut: 1 });
  await (await store.begin()).write(noise(600_000));
  await store.runs.note({ session: 's', agent: 'main' }, { command: 'make', failures: [1] });
  assert.equal((await keys()).length, 8);
  for (const key of await keys()) assert.ok((await send('PTTL', key)) > 0, key);

  await send('PEXPIRE', keyOf(ref), '60000');
  await get(store, ref);
  assert.equal(Math.round((await send('PTTL', keyOf(ref))) / HOUR), 2);

  await send('PEXPIRE', keyOf(ref), '0');
  await assert.rejects(store.read(ref), { code: 'REF_EXPIRED' });
  assert.deepEqual((await store.stats()).held, { entries: 0, bytes: 0 });
});

test('a draft that the server dropped is never published', needsRedis, async (t) => {
  const { store, send, keys } = await prepare(t);
  const writer = await store.begin();
  await writer.write(noise(600_000));
  await send('FLUSHDB');
  await assert.rejects(writer.commit(), { message: 'Redis dropped a part of it' });
  assert.deepEqual(await keys(), []);
});

test('the limits stay exact under racing clients', needsRedis, async (t) => {
  const { url, keys, store } = await prepare(t);
  const clients = [1, 2, 3, 4].map(() => closedAfter(t, redisStore({ url, key: KEY, storeMaxEntries: 7 })));
  await Promise.all(Array.from({ length: 100 }, (_, at) => put(clients[at % 4], `text ${100 + at}`)));
  assert.deepEqual((await store.stats()).held, { entries: 7, bytes: 56 });
  assert.equal((await keys()).filter((key) => key.startsWith('trc:entry:')).length, 7);
});

test('totals that the server half dropped do not evict everything', needsRedis, async (t) => {
  const { store, send } = await prepare(t, { storeMaxBytes: 10 });
  await put(store, 'ten bytes.');
  await send('DEL', 'trc:order');
  for (const text of 'ab') await put(store, text);
  assert.deepEqual(await restorable(store, ['a', 'b', 'ten bytes.']), ['a', 'b', 'ten bytes.']);
});

test('reset leaves the keys of others', needsRedis, async (t) => {
  const { store, send, keys } = await prepare(t);
  const others = ['cart:7', 'trc:entry:mine', 'trc:mine'];
  for (const key of others) await send('SET', key, 'kept');
  await store.record({ kind: 'shortened', tool: 'Bash', ref: await put(store, 'text'), charsIn: 4, charsOut: 1 });
  await store.reset();
  assert.deepEqual(await keys(), others);
});

test('a lost connection is made again', needsRedis, async (t) => {
  const { url, drop } = await proxy(t, (await emptyDatabase(t, DATABASE)).url);
  const store = closedAfter(t, redisStore({ url, key: KEY }));
  await put(store, 'text');
  drop();
  await setTimeout(100);
  assert.equal(String(await get(store, refOf('text'))), 'text');
});

test('a server that stops answering is waited for once', needsRedis, async (t) => {
  let unanswered = 0;
  const passes = (bytes) => !bytes.includes('RENAME') || unanswered++ < 0;
  const { url } = await proxy(t, (await emptyDatabase(t, DATABASE)).url, passes);
  const store = closedAfter(t, redisStore({ url, key: KEY }));
  for (const text of 'ab') await assert.rejects(put(store, text), { message: 'Redis did not answer in time' });
  assert.equal(unanswered, 1);
});

test('a server that is slow, but in time for each request, does not hold a result up', needsRedis, async (t) => {
  const { url } = await proxy(t, (await emptyDatabase(t, DATABASE)).url, undefined, 400);
  const store = closedAfter(t, redisStore({ url, key: KEY }));
  const tooSlow = { message: 'Redis did not answer in time' };
  await assert.rejects(put(store, 'text'), tooSlow);
  await assert.rejects(store.noteSent({ session: 'one', agent: 'main' }, refOf('text')), tooSlow);
});

test('redisStore needs a Redis URL and a key, and shows neither', () => {
  const refusal = (option) => (error) => error.option === option && !error.message.includes('hunter2');
  for (const url of ['http://:hunter2@127.0.0.1', 'redis://:hunter2@', 'redis://:hunter2@127.0.0.1/main', undefined]) {
    assert.throws(() => redisStore({ url, key: KEY }), refusal('url'));
  }
  assert.throws(() => redisStore('redis://:hunter2@127.0.0.1'), refusal(undefined));
  assert.throws(() => redisStore({ url: 'redis://127.0.0.1', key: 'hunter2' }), refusal('key'));
});
