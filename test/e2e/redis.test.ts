import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratch } from '../support/cli.ts';
import { runNode, trcAsync } from '../support/processes.ts';
import { emptyDatabase, listen, needsRedis } from '../support/redis.ts';
import { failingLog, KEY, OTHER_KEY, pathsUnder, refIn, refOf } from '../support/store.ts';

const DATABASE = 2;
const input = failingLog();

/** Each call has a home of its own, as on another machine. */
const through = (url, args, env = {}, home = scratch()) =>
  trcAsync(args, { input, home, env: { TRC_STORE: url, TRC_KEY: KEY, ...env } });

/** Shortening goes on and says why it has no ref; restoring fails and says the same; neither shows the address. */
async function assertFault(url, why, env = {}) {
  const [shortened, restored] = await Promise.all([
    through(url, ['compress', '--session', 'first'], env),
    through(url, ['restore', refOf(input)], env),
  ]);
  assert.deepEqual([shortened.status, shortened.stderr], [0, '']);
  assert.ok(shortened.stdout.includes(`not recoverable: ${why}`), shortened.stdout);
  assert.ok(shortened.stdout.includes('assert 41 == 42'));
  assert.deepEqual([restored.status, restored.stdout], [1, '']);
  assert.ok(restored.stderr.includes(why), restored.stderr);
  for (const part of [new URL(url).password, '127.0.0.1'])
    assert.ok(!(shortened.stdout + restored.stderr).includes(part));
}

test('one machine restores, reuses, counts and resets what another shortened', needsRedis, async (t) => {
  const [{ url, keys }, home] = [await emptyDatabase(t, DATABASE), scratch()];
  const ref = refIn((await through(url, ['compress', '--session', 'first', '--tool', 'Bash'], {}, home)).stdout);
  assert.deepEqual(pathsUnder(home), []);
  assert.equal((await through(url, ['restore', ref])).stdout, input);
  assert.match((await through(url, ['restore', ref], { TRC_KEY: OTHER_KEY })).stderr, /wrong key/);
  assert.equal(JSON.parse((await through(url, ['compress', '--session', 'first', '--json'])).stdout).status, 'reused');
  assert.match((await through(url, ['stats'])).stdout, /^Bash +1 +1 .*^Held: 1 of/ms);
  assert.equal((await through(url, ['reset'])).status, 0);
  assert.deepEqual(await keys(), []);
});

test('TLS works with a certificate that is trusted, and only then', needsRedis, async (t) => {
  await emptyDatabase(t, DATABASE);
  const url = `${process.env.TRC_TEST_REDISS_URL}/${DATABASE}`;
  await assertFault(url, 'TLS to Redis failed');
  const env = { NODE_EXTRA_CA_CERTS: process.env.TRC_TEST_REDIS_CA };
  const ref = refIn((await through(url, ['compress'], env)).stdout);
  assert.equal((await through(url, ['restore', ref], env)).stdout, input);
});

test('a user that may touch only our keys is enough, whatever its password holds', needsRedis, async (t) => {
  const { url, send } = await emptyDatabase(t, DATABASE);
  await send('ACL', 'SETUSER', 'agents', 'reset', 'on', '>p@ss/w:rd', '~trc:*', '+@all', '-@dangerous');
  const own = Object.assign(new URL(url), { username: 'agents', password: encodeURIComponent('p@ss/w:rd') }).href;
  assert.equal((await through(own, ['restore', refIn((await through(own, ['compress'])).stdout)])).stdout, input);
  assert.equal((await through(own, ['reset'])).status, 0);
});

test('a wrong password is named and not shown', needsRedis, async (t) => {
  const { url } = await emptyDatabase(t, DATABASE);
  await assertFault(Object.assign(new URL(url), { password: 'hunter2' }).href, 'Redis refused the password');
});

test('without TRC_KEY nothing is sent', needsRedis, async (t) => {
  const { url, keys } = await emptyDatabase(t, DATABASE);
  const { stdout } = await through(url, ['compress', '--tool', 'Bash'], { TRC_KEY: undefined });
  assert.match(stdout, /not recoverable: Redis needs TRC_KEY/);
  assert.deepEqual(await keys(), []);
});

test('a library user who never closes the store still exits', needsRedis, async (t) => {
  const script = `const { redisStore } = await import(${JSON.stringify(join(root, 'lib/store/index.ts'))});
    console.log(await (await redisStore({ url: process.env.URL }).begin()).commit());`;
  const env = { URL: (await emptyDatabase(t, DATABASE)).url, TRC_KEY: KEY };
  const done = await runNode(['--import', import.meta.resolve('tsx'), '--input-type=module', '-e', script], { env });
  assert.deepEqual([done.status, done.stdout], [0, `${refOf('')}\n`]);
});

test('a server that is down', async (t) => {
  const { port, close } = await listen(t, () => {});
  close();
  await assertFault(`redis://:hunter2@127.0.0.1:${port}`, 'Redis is unreachable (ECONNREFUSED)');
});

for (const scheme of ['redis', 'rediss']) {
  test(`a ${scheme}:// server that hangs is tried once by each process, which then exits`, async (t) => {
    let connections = 0;
    const { port } = await listen(t, () => connections++);
    await assertFault(`${scheme}://:hunter2@127.0.0.1:${port}`, 'Redis did not answer in time');
    assert.equal(connections, 2);
  });
}

test('a server that is not Redis', async (t) => {
  const { port } = await listen(t, (socket) =>
    socket.once('data', () => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n')),
  );
  await assertFault(`redis://:hunter2@127.0.0.1:${port}`, 'the connection to Redis failed');
});

/** The bundles and the built-in modules that shortening an input loads. */
async function loadedBy(input, env = {}) {
  const spy = join(scratch(), 'spy.cjs');
  const loaded = '[...Object.keys(require.cache), ...process.moduleLoadList]';
  writeFileSync(spy, `process.on('exit', () => console.error(${loaded}.join('\\n')));`);
  return (await trcAsync(['compress'], { input, env: { ...env, NODE_OPTIONS: `--require ${spy}` } })).stderr;
}

test('the client is loaded only when Redis is named', async (t) => {
  const { port } = await listen(t, (socket) => socket.end());
  assert.match(await loadedBy(input, { TRC_STORE: `redis://127.0.0.1:${port}`, TRC_KEY: KEY }), /redis-client/);
  assert.doesNotMatch(await loadedBy(input), /redis-client/);
});

test("a small output loads no store, and so none of Node's cryptography", async () => {
  assert.match(await loadedBy(input), /^NativeModule crypto$/m);
  assert.doesNotMatch(await loadedBy('short\n'), /^NativeModule crypto$/m);
});
