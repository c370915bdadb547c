import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hashOf } from '../../lib/base/hash.ts';
import { packIntoStore } from '../../lib/operations/pack.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import {
  documentOf,
  failed,
  failingLog,
  pack,
  packSettings,
  section,
  stoppedClock,
  succeeded,
  times,
} from '../support/pack.ts';

const into = (store, document, { secrets, ...given } = {}, clock = stoppedClock) =>
  packIntoStore(document, { ...packSettings(given), secrets }, { clock }, store);
const log = (name, text, more) => section('evidence', name, text, more);
const LONG = 'line\n'.repeat(1000);

async function read(store, ref) {
  const original = await store.read(ref);
  const chunks = [];
  for await (const chunk of original.chunks()) chunks.push(chunk);
  await original.close();
  return Buffer.concat(chunks).toString();
}

test('only omitted text is stored, and its ref replaces the declared hash in the line', async () => {
  const store = memoryStore();
  const document = documentOf(succeeded('a', log('big', LONG, { sourceHash: 'md5:01234567' }), log('small', 'kept')));
  const { text, omitted } = (await into(store, document)).compressed;
  assert.deepEqual([omitted[0].sourceHash, omitted[0].ref], ['md5:01234567', hashOf(LONG)]);
  assert.ok(text.includes(`big: 5000 chars, ${hashOf(LONG).slice(0, 23)}\n`));
  assert.equal(await read(store, omitted[0].ref), LONG);
  await assert.rejects(store.read(hashOf('kept')), { code: 'REF_UNKNOWN' });
});

test('nothing is stored when there is no summary', async () => {
  const store = memoryStore();
  assert.equal((await into(store, documentOf(failed('a', log('big', LONG))), { budgetChars: 1 })).compressed, null);
  await assert.rejects(store.read(hashOf(LONG)), { code: 'REF_UNKNOWN' });
});

test('a store that fails costs the ref, and the longer line stays within every budget', async () => {
  const document = documentOf(succeeded('a', log('big', LONG), log('medium', 'x'.repeat(150))));
  for (let budgetChars = 100; budgetChars < 360; budgetChars += 1) {
    const store = memoryStore({ storeMaxEntryBytes: 1000 });
    const { text, omitted } = (await into(store, document, { budgetChars })).compressed;
    assert.ok(text.length <= budgetChars);
    assert.equal(omitted[0].ref, null);
    assert.match(text, /big: 5000 chars, not recoverable: |see --json/);
    if (omitted[1]) assert.equal(await read(store, omitted[1].ref), 'x'.repeat(150));
  }
});

test('a ref that a later section pushed out of the store is not printed', async () => {
  const store = memoryStore({ storeMaxEntries: 2 });
  const document = documentOf(succeeded('a', ...times(5, (index) => log(`s${index}`, LONG + index))));
  const { text, omitted } = (await into(store, document)).compressed;
  const refs = omitted.flatMap(({ ref }) => ref ?? []);
  assert.ok(refs.length > 0 && refs.length <= 2);
  assert.equal(text.match(/not recoverable/g).length, 5 - refs.length);
  for (const ref of refs) assert.equal(hashOf(await read(store, ref)), ref);
});

test('a slow store costs refs and not the summary', async () => {
  let now = 0;
  const store = memoryStore();
  const slow = {
    ...store,
    begin() {
      now += 20_000;
      return store.begin();
    },
  };
  const report = await into(slow, documentOf(succeeded('a', log('one', LONG), log('two', `${LONG}!`))), {}, () => now);
  assert.match(
    report.compressed.text,
    /one: 5000 chars, sha256:\w+\n.*two: 5001 chars, not recoverable: over --timeout-ms\n/,
  );
});

test('the stored copy follows the secrets setting, and a whole section is never masked', async () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const document = documentOf(succeeded('a', section('identifier', 'token', token), log('env', `${token}\n${LONG}`)));
  const store = memoryStore();

  const masked = (await into(store, document)).compressed;
  assert.ok(masked.text.includes(token));
  assert.match(masked.text, /\(1 secret masked\)\n/);
  assert.ok(!(await read(store, masked.omitted[0].ref)).includes(token));

  const refused = (await into(store, document, { secrets: 'refuse' })).compressed;
  assert.match(refused.text, /not recoverable: it holds a secret\n/);

  const kept = (await into(store, document, { secrets: 'keep' })).compressed;
  assert.equal(await read(store, kept.omitted[0].ref), `${token}\n${LONG}`);
});

const excerpted = (document, budgetChars) => pack(document, { budgetChars, evidence: 'excerpt' }).compressed;

test('an excerpt is marked, has the failure, and leaves the section among the omitted', () => {
  const { text, omitted } = excerpted(documentOf(failed('a', log('log', failingLog(), { pointer: 'a.log' }))), 800);
  assert.match(text, /^ {2}excerpt of evidence log: \d+ chars, sha256:\w{16}, a\.log\n```\n/m);
  assert.match(text, /^AssertionError: expected 41 to equal 42$/m);
  assert.match(text, /^\[lines \d+-\d+\]$/m);
  assert.equal(omitted.length, 1);
});

test('an excerpt is masked, with or without a store, and says so once', async () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const document = documentOf(failed('a', log('log', failingLog(`Error: ${token} was refused`))));
  const options = { budgetChars: 800, evidence: 'excerpt' };
  for (const { compressed } of [
    pack(document, options),
    await into(memoryStore(), document, options),
    await into(memoryStore(), document, { ...options, secrets: 'refuse' }),
  ]) {
    assert.match(compressed.text, /^Error: .*\[masked.* was refused$/m);
    assert.deepEqual([compressed.text.includes(token), compressed.text.match(/1 secret masked/g).length], [false, 1]);
  }
  assert.ok((await into(memoryStore(), document, { ...options, secrets: 'keep' })).compressed.text.includes(token));
});

test('a required section that says nothing makes the report incomplete', () => {
  const statusWith = (kind, text) => pack(documentOf(succeeded('a', section(kind, 'id', text)))).status;
  for (const text of [' \n\t', '\0\x07', '\x1b[31m\x1b[0m', '\u200b\ufeff']) {
    assert.deepEqual([statusWith('identifier', text), statusWith('evidence', text)], ['incomplete', 'pass']);
  }
  assert.equal(statusWith('identifier', '\x1b[31m注\x1b[0m'), 'pass');
});

test('evidence of one priority shares the room', () => {
  const sections = times(3, (index) => log(`log${index}`, failingLog(`Error: fault number ${index}`)));
  const { text } = excerpted(documentOf(failed('a', ...sections)), 1400);
  assert.equal(text.match(/^Error: fault number \d$/gm).length, 3);
});

test('evidence of a later priority does not take the room of an excerpt, but context is kept as ever', () => {
  const later = [
    log('later', 'y'.repeat(400), { priority: 6 }),
    section('context', 'c', 'z'.repeat(99), { priority: 9 }),
  ];
  const { text, omitted } = excerpted(documentOf(failed('a', log('first', failingLog()), ...later)), 780);
  assert.match(text, /AssertionError/);
  assert.deepEqual(
    omitted.map(({ name }) => name),
    ['first', 'later'],
  );
});

test('a store that cannot hold all gets the texts of failed results, wherever those stand', async () => {
  const store = memoryStore({ storeMaxEntries: 20 });
  const results = times(400, (at) => (at % 100 === 3 ? failed : succeeded)(`call-${at}`, log('out', `${LONG}${at}`)));
  const { omitted, text } = (await into(store, documentOf(...results), { budgetChars: 1500 })).compressed;
  assert.doesNotMatch(text, /not recoverable/);
  const stored = omitted.filter(({ ref }) => ref);
  assert.equal(stored.length, 20);
  for (const at of [3, 103, 203, 303])
    assert.equal(await read(store, stored.find(({ result }) => result === `call-${at}`).ref), `${LONG}${at}`);
});

test('successes that are only counted do not flood the store', async () => {
  const store = memoryStore();
  await into(store, documentOf(...times(400, (at) => succeeded(`call-${at}`, log('out', `${LONG}${at}`)))), {
    budgetChars: 200,
  });
  assert.equal((await store.stats()).held.entries, 200);
});
