// Whether a write slows down as the store fills, and what Redis carries. Source .ci/redis.sh for the second part.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { diskStore, redisStore } from '../../lib/store/index.ts';
import { bareEnv, bin, scratch } from '../support/cli.ts';
import { trcAsync } from '../support/processes.ts';
import { emptyDatabase, listen, needsRedis } from '../support/redis.ts';
import { failingLog, get, KEY, noise, put } from '../support/store.ts';
import { printTable, race } from './timing.ts';

const FULL = 5000;
const RESULT_BYTES = 50_000;
const IN_FLIGHT = 32;
const OPERATIONS = 3000;

const body = noise(RESULT_BYTES);
const cleanUps = [];
const context = { after: (cleanUp) => cleanUps.push(cleanUp) };
let written = 0;

const unique = (bytes) => Buffer.concat([Buffer.from(`${written++}\n`), bytes]);

/** All that the engine asks of a store for one result in a session. */
async function keep(store, bytes = body) {
  const ref = await put(store, unique(bytes));
  await store.noteSent({ session: 'bench', agent: 'main' }, ref);
  await store.record({ kind: 'shortened', tool: 'Bash', ref, charsIn: bytes.length, charsOut: 1000 });
  return ref;
}

async function filling() {
  const homes = { empty: scratch(), full: scratch() };
  const open = (name, storeMaxEntries = FULL) => diskStore({ home: join(homes[name], 'trc'), storeMaxEntries });
  for (let count = 0; count < FULL; count += 1) await keep(open('full'), body.subarray(0, 5000));

  const compare = async (title, rounds, prepare) => {
    const empty = () =>
      open('empty')
        .reset()
        .then(() => prepare('empty'));
    const times = await race({ empty, full: () => prepare('full') }, rounds);
    return [title, times.empty.toFixed(1), times.full.toFixed(1), (times.full / times.empty).toFixed(2)];
  };
  const wholeProcess = (name) => () => {
    const options = { input: failingLog(`run${written++}`), env: bareEnv(homes[name]), cwd: homes[name] };
    const { stdout } = spawnSync(process.execPath, [bin, 'compress', '--session', 'bench'], options);
    if (!stdout.includes('sha256:')) throw new Error('the original was not kept');
  };
  const twentyWrites = (storeMaxEntries) => (name) => {
    const store = open(name, storeMaxEntries);
    return async () => {
      for (let count = 0; count < 20; count += 1) await put(store, unique(body));
    };
  };
  const rows = [
    await compare('one `trc compress --session`, evicting', 31, wholeProcess),
    await compare('20 writes of 50 KB in one process, each evicting', 101, twentyWrites(FULL)),
    await compare('the same, with room to spare', 101, twentyWrites(2 * FULL)),
  ];
  printTable('Writing to a full disk store', ['work', 'empty, ms', `${FULL} entries, ms`, 'ratio'], rows);
}

async function hanging() {
  const { port } = await listen(context, () => {});
  const shorten = (where) => () => () =>
    trcAsync(['compress'], { input: failingLog(), env: { TRC_STORE: where, TRC_KEY: KEY } });
  const times = await race({ disk: shorten('disk'), 'Redis that hangs': shorten(`redis://127.0.0.1:${port}`) }, 3);
  const rows = Object.entries(times).map(([name, ms]) => [name, ms.toFixed(0)]);
  printTable('One `trc compress`', ['store', 'ms'], rows);
}

async function throughput() {
  const { url, send } = await emptyDatabase(context, 3);
  const store = redisStore({ url, key: KEY, storeMaxEntries: OPERATIONS });
  const info = async (...fields) => {
    const text = String(await send('INFO'));
    return fields.reduce((sum, field) => sum + Number(new RegExp(`^${field}:(.*)`, 'm').exec(text)[1]), 0);
  };
  const measure = async (title, operation, count = OPERATIONS, inFlight = IN_FLIGHT) => {
    const serverSeconds = () => info('used_cpu_sys', 'used_cpu_user');
    const [cpu, start] = [await serverSeconds(), performance.now()];
    let next = 0;
    const lane = async () => {
      while (next < count) await operation(next++);
    };
    await Promise.all(Array.from({ length: inFlight }, lane));
    const perSecond = (1000 * count) / (performance.now() - start);
    return [title, perSecond.toFixed(0), ((1e6 * ((await serverSeconds()) - cpu)) / count).toFixed(0)];
  };

  const refs = [];
  const emptyBytes = await info('used_memory');
  const rows = [await measure('keep', async () => refs.push(await keep(store)))];
  const bytesEach = ((await info('used_memory')) - emptyBytes) / OPERATIONS;
  rows.push(await measure('restore', (at) => get(store, refs[at])));
  rows.push(await measure('keep, evicting', () => keep(store)));
  rows.push(await measure('keep, evicting, one at a time', () => keep(store), 500, 1));
  rows.push(await measure('keep, evicting, a new connection each', () => keep(store).then(store.close), 500, 1));
  await store.reset();
  await store.close();
  printTable(`Redis, results of 50 KB, ${IN_FLIGHT} in flight`, ['operation', 'a second', 'server CPU, µs each'], rows);
  console.log(`\nServer memory for each result: ${bytesEach.toFixed(0)} bytes`);
}

await filling();
await hanging();
if (needsRedis.skip) console.log(`\nRedis throughput was skipped: ${needsRedis.skip}`);
else await throughput();
for (const cleanUp of cleanUps) cleanUp();
