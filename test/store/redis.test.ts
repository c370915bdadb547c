import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { createServer } from 'node:tls';
import { redisStore } from '../../lib/store/index.ts';
import { openRedis } from '../../lib/store/redis/index.ts';
import { emptyDatabase, listen, needsRedis, proxy } from '../support/redis.ts';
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

test('?db= names the database, as the path does', needsRedis, async (t) => {
  const { url, keys } = await emptyDatabase(t, DATABASE);
  const server = url.slice(0, url.lastIndexOf('/'));
  for (const tail of [`?db=${DATABASE}`, `/?db=${DATABASE}`, `/${DATABASE}?db=${DATABASE}&other=1`]) {
    const ref = await put(closedAfter(t, redisStore({ url: server + tail, key: KEY })), tail);
    assert.ok((await keys()).includes(keyOf(ref)), tail);
  }
  const message = 'Redis has no database of that number';
  await assert.rejects(closedAfter(t, redisStore({ url: `${server}?db=9999`, key: KEY })).check(), { message });
});

test('a check fails on a server that answers and takes no writes, and leaves no key', needsRedis, async (t) => {
  const { url, send, keys, store } = await prepare(t);
  await store.check();
  assert.deepEqual(await keys(), []);
  await send('ACL', 'SETUSER', 'reader', 'reset', 'on', '>words', '~*', '+@all', '-@write');
  const own = Object.assign(new URL(url), { username: 'reader', password: 'words' }).href;
  await assert.rejects(closedAfter(t, redisStore({ url: own, key: KEY })).check(), { message: /refused the request/ });
});

test('a check fails while the server is down', async (t) => {
  const { port, close } = await listen(t, () => {});
  close();
  const store = closedAfter(t, redisStore({ url: `redis://127.0.0.1:${port}`, key: KEY }));
  await assert.rejects(store.check(), { message: 'Redis is unreachable (ECONNREFUSED)' });
});

test('each refusal has words of its own', async (t) => {
  const cluster = 'Redis is in cluster mode, which is not supported';
  const refusals = [
    ["CROSSSLOT Keys in request don't hash to the same slot", cluster],
    ['MOVED 866 127.0.0.1:7002', cluster],
    ['ERR SELECT is not allowed in cluster mode', cluster],
    ['WRONGPASS invalid username-password pair or user is disabled.', 'Redis refused the password'],
    ['ERR AUTH <password> called without any password configured', 'the URL has a password, and Redis has none set'],
    ["READONLY You can't write against a read only replica.", 'Redis refused the request (READONLY)'],
  ];
  for (const [reply, message] of refusals) {
    const { port } = await listen(t, (socket) => socket.on('data', () => socket.write(`-${reply}\r\n`)));
    await assert.rejects(closedAfter(t, redisStore({ url: `redis://127.0.0.1:${port}`, key: KEY })).check(), {
      message,
    });
  }
});

test('a URL that cannot be read says why, before any connection', async (t) => {
  const { port } = await listen(t, () => assert.fail('it connected'));
  const faults = [
    [`redis://:100%sure@127.0.0.1:${port}`, /must be written %25/],
    [`redis://127.0.0.1:${port}?db=main`, /one database/],
    [`redis://127.0.0.1:${port}/1?db=2`, /one database/],
  ];
  for (const [url, message] of faults) await assert.rejects(redisStore({ url, key: KEY }).check(), { message });
});

test('TLS sends the name of the server, but never an address as a name', async (t) => {
  const names = [];
  const SNICallback = (name, done) => {
    names.push(name);
    done(new Error('no certificate'));
  };
  const server = createServer({ SNICallback });
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  for (const host of ['localhost', '127.0.0.1']) {
    const url = `rediss://${host}:${server.address().port}`;
    await assert.rejects(closedAfter(t, redisStore({ url, key: KEY })).check(), { code: 'STORE_UNAVAILABLE' });
  }
  assert.deepEqual(names, ['localhost']);
});

test('redisStore needs a Redis URL and a key, and shows neither', () => {
  const refusal = (option) => (error) => error.option === option && !error.message.includes('hunter2');
  for (const url of ['http://:hunter2@127.0.0.1', 'redis://:hunter2@', 'redis://:hunter2@127.0.0.1/main', undefined]) {
    assert.throws(() => redisStore({ url, key: KEY }), refusal('url'));
  }
  assert.throws(() => redisStore('redis://:hunter2@127.0.0.1'), refusal(undefined));
  assert.throws(() => redisStore({ url: 'redis://127.0.0.1', key: 'hunter2' }), refusal('key'));
});
