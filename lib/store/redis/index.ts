import { randomBytes } from 'node:crypto';
import type { Clock } from '../../base/clock.ts';
import type { StoreSettings } from '../../options/store.ts';
import type { Backend, PendingEntry, StoredEntry } from '../backend.ts';
import type { FullStore, ResetOutcome } from '../contract.ts';
import { withSmallResults } from '../disk/small-results.ts';
import { encryptedCodec, keyFromText } from '../encryption.ts';
import { bestEffort, evicted, unavailable } from '../errors.ts';
import { DAY_MS, HOUR_MS, lifetimeOf } from '../limits.ts';
import { MAX_RUNS, maxNotesOf, noteLifetimeOf, RUN_LIFETIME_MS } from '../notes.ts';
import { createStore } from '../store.ts';
import { DAYS_KEPT, dayOf, MEASURES, type Tally, type UsageRow } from '../usage.ts';
import { Connection, DEADLINE_MS, within } from './connection.ts';
import * as lua from './scripts.ts';

/** A larger entry goes to the server in parts of about this size, each with a deadline of its own. */
const PART_BYTES = 2 ** 19;
/** How long the server keeps the draft of a writer that has gone quiet. */
const DRAFT_LIFETIME_MS = HOUR_MS;
const OUR_KEY =
  /^trc:(?:entry:([0-9a-f]{16})|draft:[0-9a-f]{32}|(?:usage|whole):\d{4}-\d\d-\d\d|runs:[\w-]{24}|notes|note-order)$/;
/** How many notes one request asks for. */
const NOTES_AT_ONCE = 1000;
const INDEX = [lua.ORDER, lua.SIZES];
/** How long a result waits for each note of its session, and for its statistics, before it goes on without them. */
const SESSION_MS = 400;
const RECORD_MS = 200;

/**
 * There is no key file here: a key that each machine made for itself would open nothing of the others'. With
 * `dataFolder`, the statistics include the small results that this machine counted there.
 */
export function openRedis(
  url: string,
  key: string | undefined,
  limits: StoreSettings,
  clock: Clock = Date.now,
  dataFolder?: string,
): FullStore {
  const redis = new Connection(url);
  const own = redisBackend(redis, limits);
  const backend = dataFolder ? withSmallResults(own, dataFolder) : own;
  return withDeadlines(createStore(backend, encryptedCodec(keyFromText(key)), limits, clock), redis);
}

/** Keeping a result takes several requests, so a slow server could meet each one's deadline and still hold it up. */
function withDeadlines(store: FullStore, redis: Connection): FullStore {
  const briefly = <Value>(work: () => Promise<Value>) => redis.load().then(() => within(SESSION_MS, work()));
  return {
    ...store,
    async begin() {
      const writer = await store.begin();
      return { ...writer, commit: () => within(DEADLINE_MS, writer.commit()) };
    },
    noteSent: (...args) => briefly(() => store.noteSent(...args)),
    runs: {
      earlier: (listener) => briefly(() => store.runs.earlier(listener)),
      note: (listener, run) => briefly(() => store.runs.note(listener, run)),
    },
    record: (usage) =>
      usage.kind === 'restored' ? store.record(usage) : bestEffort(() => within(RECORD_MS, store.record(usage))),
    recordWhole: (result) => bestEffort(() => redis.load().then(() => within(RECORD_MS, store.recordWhole(result)))),
  };
}

/** Redis or Valkey. The server expires every key, and makes room itself, so that clients never race to do it. */
function redisBackend(redis: Connection, limits: StoreSettings): Backend {
  return {
    create: () => redis.load().then(() => pendingValue(redis, limits)),
    open: (id, startBytes) => storedValue(redis, id, startBytes),
    async ids(limit) {
      const last = Number.isFinite(limit) ? limit - 1 : -1;
      return limit > 0 ? (await redis.call<Buffer[]>('ZREVRANGE', lua.ORDER, 0, last)).map(String) : [];
    },
    async totals() {
      const [entries, bytes] = await redis.run<[number, number]>(lua.TOTALS, INDEX);
      return { entries, bytes };
    },
    setNote: (key, value, now) =>
      redis.run(lua.SET_NOTE, [lua.NOTES, lua.NOTE_ORDER], key, value, now, noteLifetimeOf(limits), maxNotesOf(limits)),
    getNote: async (key) => (await redis.call<Buffer | null>('HGET', lua.NOTES, key))?.toString(),
    async getNotes(keys) {
      const values: (Buffer | null)[] = [];
      for (let at = 0; at < keys.length; at += NOTES_AT_ONCE) {
        values.push(...(await redis.call<typeof values>('HMGET', lua.NOTES, ...keys.slice(at, at + NOTES_AT_ONCE))));
      }
      return values.map((value) => value?.toString());
    },
    addRun: (key, value) => redis.run(lua.ADD_RUN, [lua.RUNS + key], value, MAX_RUNS, RUN_LIFETIME_MS),
    runs: async (key) => (await redis.call<Buffer[]>('LRANGE', lua.RUNS + key, 0, MAX_RUNS - 1)).map(String),
    async addUsage(tally, { day, label, counts }) {
      const measures = MEASURES.map((measure) => counts[measure] ?? 0);
      await redis.run(lua.ADD_USAGE, [lua.TALLIES[tally] + day], DAYS_KEPT * DAY_MS, label, ...measures);
    },
    async usage(tally, now) {
      const days = Array.from({ length: DAYS_KEPT }, (_, ago) => dayOf(now - ago * DAY_MS));
      return (await Promise.all(days.map((day) => usageOn(redis, tally, day)))).flat();
    },
    check: () => redis.run(lua.CHECK, [...INDEX, newDraftKey()]),
    clear: () => clear(redis),
    close: () => redis.close(),
  };
}

const newDraftKey = (): string => lua.DRAFT + randomBytes(16).toString('hex');

function pendingValue(redis: Connection, limits: StoreSettings): PendingEntry {
  const draft = newDraftKey();
  const unsent: Uint8Array[] = [];
  let length = 0;
  let sent = 0;
  return {
    async append(bytes) {
      unsent.push(bytes);
      length += bytes.length;
      if (length - sent < PART_BYTES) return;
      sent = length;
      await redis.run(lua.APPEND, [draft], Buffer.concat(unsent.splice(0)), DRAFT_LIFETIME_MS);
    },
    async publish({ id, header, size, now }) {
      const content = [Buffer.from(header), Buffer.concat(unsent.splice(0)), length, size];
      const bounds = [lifetimeOf(limits), limits.storeMaxEntries, limits.storeMaxBytes];
      const keys = [...INDEX, lua.ENTRY + id, draft];
      const isWhole = await redis.run<number>(lua.PUBLISH, keys, id, ...content, now, ...bounds);
      if (!isWhole) throw unavailable('Redis dropped a part of it');
    },
    async discard() {
      unsent.length = 0;
      if (sent > 0) await redis.call('UNLINK', draft);
    },
  };
}

async function storedValue(redis: Connection, id: string, startBytes: number): Promise<StoredEntry | undefined> {
  type ReadReply = [bytes: Buffer, length: number, usedAt: Buffer | null] | null;
  const fetch = (offset: number, length: number): Promise<ReadReply> =>
    redis.run(lua.READ, [lua.ORDER, lua.ENTRY + id], id, offset, offset + length - 1);
  const found = await fetch(0, startBytes);
  if (!found) return undefined;
  const [start, length, usedAt] = found;
  return {
    start,
    length,
    // If the index has lost the entry, only the server's own expiry applies.
    usedAt: usedAt ? Number(usedAt.toString()) : Number.POSITIVE_INFINITY,
    async read(offset, count) {
      const part = await fetch(offset, count);
      if (!part) throw evicted();
      return part[0];
    },
    renew: (now, lifetimeMs) => redis.run(lua.RENEW, [...INDEX, lua.ENTRY + id], id, now, lifetimeMs),
    close() {},
  };
}

async function usageOn(redis: Connection, tally: Tally, day: string): Promise<UsageRow[]> {
  const words = (await redis.call<Buffer[]>('HGETALL', lua.TALLIES[tally] + day)).map(String);
  return words.flatMap((field, at) => {
    const [label = '', index] = field.split(' ');
    const measure = at % 2 === 0 ? MEASURES[Number(index)] : undefined;
    return measure ? [{ day, label, counts: { [measure]: Number(words[at + 1]) || 0 } }] : [];
  });
}

async function clear(redis: Connection): Promise<ResetOutcome> {
  // A scan may give a key twice.
  const wasRemoved = new Map<string, boolean>();
  const remove = async (key: string): Promise<void> => {
    const [isOurs, id] = OUR_KEY.exec(key) ?? [];
    if (id) wasRemoved.set(id, (await redis.run<number>(lua.REMOVE, [...INDEX, key], id)) === 1);
    else if (isOurs) await redis.call('UNLINK', key);
  };
  await redis.call('UNLINK', ...INDEX);
  let cursor = '0';
  do {
    const [next, keys] = await redis.call<[Buffer, Buffer[]]>('SCAN', cursor, 'MATCH', 'trc:*', 'COUNT', 500);
    await Promise.all(keys.map(String).map(remove));
    cursor = next.toString();
  } while (cursor !== '0');
  const removed = [...wasRemoved.values()].filter(Boolean).length;
  return { removed, keptNewer: wasRemoved.size - removed };
}
