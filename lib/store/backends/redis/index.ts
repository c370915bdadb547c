import { randomBytes } from 'node:crypto';
import type { StoreSettings } from '../../../options/store.ts';
import type { Backend, PendingEntry, StoredEntry } from '../../backend.ts';
import type { ResetOutcome } from '../../contract.ts';
import { evicted, unavailable } from '../../failures.ts';
import { DAY_MS, HOUR_MS, lifetimeOf } from '../../limits.ts';
import { mostNotesOf, noteLifetimeOf } from '../../notes.ts';
import { DAYS_KEPT, dayOf, MEASURES, type UsageRow } from '../../usage.ts';
import { type Argument, Link } from './link.ts';
import * as lua from './scripts.ts';

/** A larger entry goes to the server in parts of about this size, each with a deadline of its own. */
const PART_BYTES = 2 ** 19;
/** How long the server keeps the draft of a writer that has gone quiet. */
const DRAFT_LIFETIME_MS = HOUR_MS;
const OUR_KEY = /^trc:(?:entry:([0-9a-f]{16})|draft:[0-9a-f]{32}|usage:\d{4}-\d\d-\d\d|notes|note-order)$/;
const INDEX = [lua.ORDER, lua.SIZES];

/** Redis or Valkey. The server expires every key, and makes room itself, so that clients never race to do it. */
export function redisBackend(url: string, limits: StoreSettings): Backend {
  const link = new Link(url);
  return {
    create: () => link.load().then(() => pendingValue(link, limits)),
    open: (id, startBytes) => storedValue(link, id, startBytes),
    async holdings() {
      const [entries, bytes] = await run<[number, number]>(link, lua.HOLDINGS, INDEX);
      return { entries, bytes };
    },
    setNote: (key, value, now) =>
      run(
        link,
        lua.SET_NOTE,
        [lua.NOTES, lua.NOTE_ORDER],
        key,
        value,
        now,
        noteLifetimeOf(limits),
        mostNotesOf(limits),
      ),
    getNote: async (key) => (await link.call<Buffer | null>('HGET', lua.NOTES, key))?.toString(),
    async addUsage({ day, label, counts }) {
      const measures = MEASURES.map((measure) => counts[measure] ?? 0);
      await run(link, lua.ADD_USAGE, [lua.USAGE + day], DAYS_KEPT * DAY_MS, label, ...measures);
    },
    async usage(now) {
      const days = Array.from({ length: DAYS_KEPT }, (_, ago) => dayOf(now - ago * DAY_MS));
      return (await Promise.all(days.map((day) => usageOn(link, day)))).flat();
    },
    clear: () => clear(link),
    close: () => link.close(),
  };
}

function run<Reply = void>(link: Link, script: string, keys: readonly string[], ...args: Argument[]): Promise<Reply> {
  return link.call('EVAL', script, keys.length, ...keys, ...args);
}

function pendingValue(link: Link, limits: StoreSettings): PendingEntry {
  const draft = lua.DRAFT + randomBytes(16).toString('hex');
  const unsent: Uint8Array[] = [];
  let length = 0;
  let sent = 0;
  return {
    async append(bytes) {
      unsent.push(bytes);
      length += bytes.length;
      if (length - sent < PART_BYTES) return;
      sent = length;
      await run(link, lua.APPEND, [draft], Buffer.concat(unsent.splice(0)), DRAFT_LIFETIME_MS);
    },
    async publish({ id, header, size, now }) {
      const content = [Buffer.from(header), Buffer.concat(unsent.splice(0)), length, size];
      const bounds = [lifetimeOf(limits), limits.storeMaxEntries, limits.storeMaxBytes];
      const keys = [...INDEX, lua.ENTRY + id, draft];
      const isWhole = await run<number>(link, lua.PUBLISH, keys, id, ...content, now, ...bounds);
      if (!isWhole) throw unavailable('Redis dropped a part of it');
    },
    async discard() {
      unsent.length = 0;
      if (sent > 0) await link.call('UNLINK', draft);
    },
  };
}

async function storedValue(link: Link, id: string, startBytes: number): Promise<StoredEntry | undefined> {
  type Found = [bytes: Buffer, length: number, usedAt: Buffer | null] | null;
  const fetch = (offset: number, length: number): Promise<Found> =>
    run(link, lua.READ, [lua.ORDER, lua.ENTRY + id], id, offset, offset + length - 1);
  const found = await fetch(0, startBytes);
  if (!found) return undefined;
  const [start, length, usedAt] = found;
  return {
    start,
    length,
    // An entry that the index has lost is as good as the server's own expiry says.
    usedAt: usedAt ? Number(usedAt.toString()) : Number.POSITIVE_INFINITY,
    async read(offset, count) {
      const part = await fetch(offset, count);
      if (!part) throw evicted();
      return part[0];
    },
    renew: (now, lifetimeMs) => run(link, lua.RENEW, [...INDEX, lua.ENTRY + id], id, now, lifetimeMs),
    close() {},
  };
}

async function usageOn(link: Link, day: string): Promise<UsageRow[]> {
  const words = (await link.call<Buffer[]>('HGETALL', lua.USAGE + day)).map(String);
  return words.flatMap((field, at) => {
    const [label = '', index] = field.split(' ');
    const measure = at % 2 === 0 ? MEASURES[Number(index)] : undefined;
    return measure ? [{ day, label, counts: { [measure]: Number(words[at + 1]) || 0 } }] : [];
  });
}

async function clear(link: Link): Promise<ResetOutcome> {
  // A scan may give a key twice.
  const wasRemoved = new Map<string, boolean>();
  const remove = async (key: string): Promise<void> => {
    const [isOurs, id] = OUR_KEY.exec(key) ?? [];
    if (id) wasRemoved.set(id, (await run<number>(link, lua.REMOVE, [...INDEX, key], id)) === 1);
    else if (isOurs) await link.call('UNLINK', key);
  };
  await link.call('UNLINK', ...INDEX);
  let cursor = '0';
  do {
    const [next, keys] = await link.call<[Buffer, Buffer[]]>('SCAN', cursor, 'MATCH', 'trc:*', 'COUNT', 500);
    await Promise.all(keys.map(String).map(remove));
    cursor = next.toString();
  } while (cursor !== '0');
  const removed = [...wasRemoved.values()].filter(Boolean).length;
  return { removed, keptNewer: wasRemoved.size - removed };
}
