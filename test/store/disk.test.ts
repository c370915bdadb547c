import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { openDisk } from '../../lib/store/disk/index.ts';
import { diskStore } from '../../lib/store/index.ts';
import { scratch } from '../support/cli.ts';
import {
  everythingUnder,
  fakeClock,
  filesUnder,
  get,
  HOUR,
  idOf,
  KEY,
  limitsOf,
  noise,
  pathsUnder,
  put,
  refOf,
  restorable,
} from '../support/store.ts';
import { storeContract } from './contract.ts';
import { encryptedContract } from './encrypted-contract.ts';

const at = (home, limits = {}, clock = Date.now, key = undefined) =>
  openDisk({ config: home, data: home }, key, limitsOf(limits), clock);
const entryFile = (home, ref) => join(home, 'store/entries', idOf(ref));
const namesIn = (home, folder) => fs.readdirSync(join(home, 'store', folder)).sort();

/** Replaces a function of `node:fs` for the store too, until the test ends or the result is called. */
function replaceInFs(t, name, implementation) {
  const { mock } = t.mock.method(fs, name, implementation);
  const restore = () => {
    mock.restore();
    syncBuiltinESMExports();
  };
  syncBuiltinESMExports();
  t.after(restore);
  return restore;
}

/** Modes mean nothing to root, so it becomes someone else for a while. */
async function asOrdinaryUser(work) {
  const isRoot = process.geteuid() === 0;
  if (isRoot) process.seteuid(65_534);
  const folder = fs.mkdtempSync(join(tmpdir(), 'trc-test-'));
  try {
    await work(folder);
  } finally {
    if (isRoot) process.seteuid(0);
    spawnSync('chmod', ['-R', 'u+rwx', folder]);
    fs.rmSync(folder, { recursive: true });
  }
}

storeContract('disk', (_, limits, clock) => at(scratch(), limits, clock));

encryptedContract('disk', () => {
  const home = scratch();
  return {
    open: (key, limits, clock) => at(home, limits, clock, key),
    load: (ref) => fs.readFileSync(entryFile(home, ref)),
    save: (ref, bytes) => fs.writeFileSync(entryFile(home, ref), bytes),
    dump: () => everythingUnder(home).replaceAll(home, ''),
  };
});

for (const umask of ['000', '777']) {
  test(`folders are 0700 and files 0600 under umask ${umask}`, () =>
    asOrdinaryUser(async (folder) => {
      const before = process.umask(umask);
      try {
        const store = at(join(folder, 'made/on/demand'));
        const ref = await put(store, 'text');
        await store.record({ kind: 'shortened', tool: 'Bash', ref, charsIn: 4, charsOut: 1 });
        const writer = await store.begin();
        assert.equal(filesUnder(folder).length, 6);
        for (const path of pathsUnder(folder)) {
          const stats = fs.statSync(path);
          assert.equal(stats.mode & 0o777, stats.isFile() ? 0o600 : 0o700, path);
        }
        await writer.abort();
      } finally {
        process.umask(before);
      }
    }));
}

test('a read-only store still restores, and says why it cannot keep more', () =>
  asOrdinaryUser(async (home) => {
    const ref = await put(at(home), 'old');
    for (const path of pathsUnder(home)) fs.chmodSync(path, 0o500);
    await assert.rejects(put(at(home), 'new'), { message: 'no permission for the store (EACCES)' });
    await at(home).record({ kind: 'restored', ref, chars: 3 });
    assert.equal(String(await get(at(home), ref)), 'old');
  }));

test('a disk that fills up at any write leaves nothing behind, and no ref that does not work', async (t) => {
  const { writeSync } = fs;
  const outcomes = new Set();
  for (let room = 0; room < 10; room += 1) {
    const home = scratch();
    await put(at(home), 'old');
    let left = room;
    const freeDisk = replaceInFs(t, 'writeSync', (...args) => {
      if (left-- > 0) return writeSync(...args);
      throw Object.assign(new Error(`ENOSPC: no space left on device, write '${home}'`), { code: 'ENOSPC' });
    });
    const outcome = await put(at(home), 'new').catch((error) => error.message);
    freeDisk();
    outcomes.add(outcome);
    assert.deepEqual(namesIn(home, 'tmp'), []);
    const promised = outcome === refOf('new') ? ['old', 'new'] : ['old'];
    assert.deepEqual(await restorable(at(home), promised), promised);
  }
  assert.deepEqual([...outcomes], ['the disk is full (ENOSPC)', refOf('new')]);
});

test('reading, statistics and reset make no file, not even a key', async () => {
  const home = scratch();
  await assert.rejects(at(home).read(refOf('text')), { code: 'REF_UNKNOWN' });
  await at(home).stats();
  await at(home).reset();
  assert.deepEqual(pathsUnder(home), []);
});

test('a key file may be saved by any editor; a damaged or missing one is named, and never replaced', async () => {
  const home = scratch();
  const [store, file] = [at(home), join(home, 'key')];
  fs.writeFileSync(file, `\ufeff${KEY.toUpperCase()}\r\n`);
  const ref = await put(store, 'text');
  assert.equal(String(await get(diskStore({ home, key: KEY }), ref)), 'text');

  fs.writeFileSync(file, KEY.slice(1));
  await assert.rejects(put(store, 'more'), { message: /key file is damaged/ });
  await assert.rejects(store.read(ref), { message: /key file is damaged/ });
  assert.equal(fs.readFileSync(file, 'utf8'), KEY.slice(1));

  fs.rmSync(file);
  await assert.rejects(store.read(ref), { message: /key file is missing/ });
  assert.equal(String(await get(store, await put(store, 'text'))), 'text');
});

test('a first run that loses the race for the key uses the winner’s', async (t) => {
  const [home, { linkSync }] = [scratch(), fs];
  const restore = replaceInFs(t, 'linkSync', (from, to) => {
    restore();
    fs.writeFileSync(to, KEY);
    linkSync(from, to);
  });
  const ref = await put(at(home), 'text');
  assert.equal(String(await get(diskStore({ home, key: KEY }), ref)), 'text');
  assert.deepEqual(fs.readdirSync(home).sort(), ['key', 'store']);
});

test('a full store is listed once for as many writes as it holds', async (t) => {
  const [store, { readdirSync }] = [at(scratch(), { storeMaxEntries: 100 }), fs];
  for (let count = 0; count < 150; count += 1) await put(store, `filling ${count}`);
  let listings = 0;
  replaceInFs(t, 'readdirSync', (folder, options) => {
    if (folder.endsWith('entries')) listings += 1;
    return readdirSync(folder, options);
  });
  for (let count = 0; count < 200; count += 1) await put(store, `evicting ${count}`);
  assert.equal(listings, 2);
});

for (const [mishap, cause] of Object.entries({
  'is missing': (ledger) => fs.rmSync(ledger),
  'is cut short': (ledger) => fs.truncateSync(ledger, 35),
  'is noise': (ledger) => fs.writeFileSync(ledger, noise(200)),
})) {
  test(`the limits stay exact when the ledger ${mishap}`, async () => {
    const home = scratch();
    const store = at(home, { storeMaxEntries: 3 });
    for (const text of 'abc') await put(store, text);
    cause(join(home, 'store/ledger'));
    for (const text of 'de') await put(store, text);
    assert.deepEqual(await restorable(store, 'abcde'), ['c', 'd', 'e']);
  });
}

test('a store that is deleted under a running process starts again', async () => {
  const home = scratch();
  const store = at(home, { storeMaxEntries: 2 });
  for (const text of 'ab') await put(store, text);
  fs.rmSync(join(home, 'store/entries'), { recursive: true });
  for (const text of 'cd') await put(store, text);
  assert.deepEqual(await restorable(store, 'abcd'), ['c', 'd']);
});

test('the next write takes expired entries off the disk', async () => {
  const [home, clock] = [scratch(), fakeClock()];
  const store = at(home, {}, clock);
  for (const text of 'abc') await put(store, text);
  clock.advance(169 * HOUR);
  const ref = await put(store, 'd');
  assert.deepEqual(namesIn(home, 'entries'), [idOf(ref)]);
});

test('a draft is swept once its process is gone, or after a day if that cannot be known', async () => {
  const home = scratch();
  const writer = await at(home).begin();
  const [live] = namesIn(home, 'tmp');
  const gone = spawnSync('true').pid;
  const orphan = live.replace(`-${process.pid}-`, `-${gone}-`);
  const [oldForeign, newForeign] = ['00000000', '11111111'].map((realm) => realm + orphan.slice(8));
  for (const name of [orphan, oldForeign, newForeign]) fs.writeFileSync(join(home, 'store/tmp', name), '');
  fs.utimesSync(join(home, 'store/tmp', oldForeign), 1, 1);
  await put(at(home), 'text');
  assert.deepEqual(namesIn(home, 'tmp'), [newForeign, live].sort());
  assert.equal(await writer.commit(), refOf(''));
});

test('a run that was cut short spoils no other, and runs outlast a full log', async () => {
  const [home, listener] = [scratch(), { session: 's', agent: 'main' }];
  const store = at(home);
  const log = join(home, 'store/runs.log');
  await store.runs.note(listener, { command: 'first', failures: [1] });
  fs.appendFileSync(log, fs.readFileSync(log).subarray(0, -5));
  const large = { command: 'other', failures: ['f'.repeat(30_000)] };
  for (let count = 0; count < 30; count += 1) await store.runs.note({ ...listener, session: 't' }, large);
  await store.runs.note(listener, { command: 'second', failures: [2] });
  assert.ok(fs.existsSync(`${log}.old`));
  assert.deepEqual(
    (await store.runs.earlier(listener)).map(({ command }) => command),
    ['second', 'first'],
  );
});

test('a line of statistics that was cut short spoils no other', async () => {
  const home = scratch();
  const record = () => at(home).record({ kind: 'shortened', tool: 'Bash', ref: undefined, charsIn: 10, charsOut: 1 });
  const log = join(home, 'store/usage/current.log');
  await record();
  fs.appendFileSync(log, fs.readFileSync(log).subarray(0, -1));
  await record();
  assert.equal((await at(home).stats()).totals.charsIn, 20);
});

test('diskStore names a bad option, and never shows a key', () => {
  const message = 'key or TRC_KEY must be 64 hex digits';
  assert.throws(() => diskStore({ home: scratch(), key: KEY.slice(2) }), { code: 'BAD_OPTION', message });
  assert.throws(() => diskStore({ home: '' }), { option: 'home' });
  assert.throws(() => diskStore({ folder: scratch() }), { option: 'folder' });
});
