import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { openDisk } from '../../lib/store/disk/index.ts';
import { diskStore } from '../../lib/store/index.ts';
import { root, scratch } from '../support/cli.ts';
import { runNode, trcAsync } from '../support/processes.ts';
import {
  contentOf,
  failingLog,
  fakeClock,
  filesUnder,
  get,
  limitsOf,
  noise,
  put,
  refIn,
  refOf,
} from '../support/store.ts';

// Bundled, so that a worker spends its life in the store and not in starting.
const worker = join(scratch(), 'worker.mjs');
const entryPoints = [join(root, 'test/support/store-worker.ts')];
buildSync({
  entryPoints,
  outfile: worker,
  bundle: true,
  mainFields: ['module', 'main'],
  platform: 'node',
  format: 'esm',
});

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, at) => work(at)));
const bytesUnder = (folder) => filesUnder(folder).reduce((sum, file) => sum + statSync(file).size, 0);
const namesIn = (home, folder) => readdirSync(join(home, 'trc', folder)).sort();

test('first runs at once agree on one key', async () => {
  const home = scratch();
  const runs = await times(8, (at) => trcAsync(['compress'], { home, input: failingLog(`part${at}`) }));
  const store = diskStore({ home: join(home, 'trc') });
  for (const [at, { stdout }] of runs.entries())
    assert.equal(String(await get(store, refIn(stdout))), failingLog(`part${at}`));
  assert.deepEqual(namesIn(home, ''), ['key', 'store']);
});

test('32 writers and readers at once, while eviction runs, see no wrong byte and lose no count', async () => {
  const [home, env] = [scratch(), { TRC_STORE_MAX_ENTRIES: '10' }];
  const runs = await times(32, (at) => runNode([worker, 'churn', at], { home, env }));
  for (const { status, stderr } of runs) assert.deepEqual([status, stderr], [0, '']);
  const verdicts = new Set(runs.flatMap(({ stdout }) => stdout.trim().split('\n')));
  verdicts.delete('REF_UNKNOWN');
  assert.deepEqual([...verdicts].sort(), ['REF_EXPIRED', 'right']);

  const store = diskStore({ home: join(home, 'trc'), storeMaxEntries: 10 });
  await put(store, 'one more, alone');
  const { held, totals } = await store.stats();
  assert.ok(held.entries <= 10, `${held.entries} entries`);
  assert.equal(totals.results, 32 * 25);
  assert.deepEqual(namesIn(home, 'store/tmp'), []);
});

test('after 200 writers are killed at random moments, every printed ref restores and nothing is left over', async () => {
  const [home, lanes, delays] = [scratch(), 4, noise(200, 'delays')];
  const printed = [];
  let mostLeftovers = 0;
  await times(lanes, async (lane) => {
    for (let at = lane; at < 200; at += lanes) {
      const kill = (child) => setTimeout(() => child.kill('SIGKILL'), delays[at] % 16);
      // Counted from the first ref, so that on a machine of any speed the kill lands among writes.
      const started = (child) => child.stdout.once('data', () => kill(child));
      const env = { TRC_STORE_MAX_ENTRIES: '1000000', TRC_STORE_MAX_BYTES: String(2 ** 40) };
      const { signal, stdout, stderr } = await runNode([worker, 'write', at * 1001], { home, env, started });
      assert.deepEqual([signal, stderr], ['SIGKILL', '']);
      printed.push(...stdout.split('\n').slice(0, -1));
      mostLeftovers = Math.max(mostLeftovers, namesIn(home, 'store/tmp').length);
    }
  });

  const store = diskStore({ home: join(home, 'trc'), storeMaxEntries: 1e6, storeMaxBytes: 2 ** 40 });
  assert.ok(printed.length >= 200);
  for (const [seed, ref] of printed.map((line) => line.split(' ')))
    assert.ok(contentOf(Number(seed)).equals(await get(store, ref)));
  // An entry whose writer died before printing is whole too.
  for (const id of namesIn(home, 'store/entries')) await get(store, `sha256:${id}`);
  assert.ok(mostLeftovers > 0 && mostLeftovers <= 25, `${mostLeftovers} drafts at once`);
  await put(store, 'one more, alone');
  assert.deepEqual(namesIn(home, 'store/tmp'), []);
});

test('statistics and notes stay small without losing a count or a recent note', async () => {
  const [home, clock] = [scratch(), fakeClock()];
  const store = openDisk({ config: home, data: home }, undefined, limitsOf(), clock);
  const tool = 'a tool with a long name '.repeat(3);
  for (let count = 0; count < 16_000; count += 1) {
    clock.advance(1000);
    await store.record({ kind: 'shortened', tool, ref: refOf(`${count}`), charsIn: 10, charsOut: 1 });
  }
  await store.record({ kind: 'restored', ref: refOf('11000'), chars: 10 });
  const [{ results, restores }, ...others] = (await store.stats()).byTool;
  assert.deepEqual([results, restores, others], [16_000, 1, []]);
  assert.ok(bytesUnder(join(home, 'store/usage')) < 300_000);
  assert.ok(bytesUnder(home) < 1_800_000);
});
