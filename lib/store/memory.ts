import { joinBytes } from '../base/bytes.ts';
import type { Clock } from '../base/clock.ts';
import { hashOf, startHash, writeDigest } from '../base/hash.ts';
import { checkOptions, settle } from '../options/option.ts';
import { storeOptions } from '../options/store.ts';
import type { Backend, Codec, PendingEntry } from './backend.ts';
import type { FullStore, Store, StoreLimitOptions } from './contract.ts';
import { DIGEST_BYTES, SEGMENT_BYTES } from './format.ts';
import { makeRoom, totalsOf, unexpired } from './limits.ts';
import { MAX_RUNS, maxNotesOf } from './notes.ts';
import { createStore } from './store.ts';
import { UsageTable } from './usage.ts';

/** Not taken from the table of options, whose types need a library that users do not install. */
type Limits = Readonly<Record<keyof StoreLimitOptions, number>>;

/** A store that lasts as long as the process. It writes nothing and needs nothing of Node. */
export function memoryStore(options: StoreLimitOptions = {}): Store {
  return openMemory(settle(storeOptions, checkOptions(storeOptions, options)));
}

export function openMemory(limits: Limits, clock: Clock = Date.now): FullStore {
  return createStore(memoryBackend(limits), plainCodec, limits, clock);
}

/** Runs are kept for this many agents, those that ran something last. */
const MAX_LISTENERS = 1000;

interface MemoryEntry {
  readonly id: string;
  readonly bytes: Uint8Array;
  readonly size: number;
  usedAt: number;
}

export function memoryBackend(limits: Limits): Backend {
  // A map keeps the order of insertion, so taking a key out and putting it back makes it the newest.
  const entries = new Map<string, MemoryEntry>();
  const notes = new Map<string, string>();
  const runs = new Map<string, string[]>();
  const totals = { entries: 0, bytes: 0 };
  const newTallies = () => ({ usage: new UsageTable(), whole: new UsageTable() });
  let tallies = newTallies();

  const remove = (id: string): void => {
    totals.bytes -= entries.get(id)?.size ?? 0;
    entries.delete(id);
    totals.entries = entries.size;
  };
  const putLast = (entry: MemoryEntry): void => {
    remove(entry.id);
    totals.entries = entries.set(entry.id, entry).size;
    totals.bytes += entry.size;
  };
  const oldest = (exceptId: string): MemoryEntry | undefined => {
    for (const entry of entries.values()) if (entry.id !== exceptId) return entry;
    return undefined;
  };

  const create = (): PendingEntry => {
    const pieces: Uint8Array[] = [];
    return {
      append: (bytes) => void pieces.push(bytes),
      publish({ id, header, size, now }) {
        const bytes = joinBytes(pieces.splice(0));
        bytes.set(header);
        putLast({ id, bytes, size, usedAt: now });
        makeRoom({ totals, oldest, evict: remove }, id, limits, now);
      },
      discard: () => void pieces.splice(0),
    };
  };

  return {
    create,
    open(id, startBytes) {
      const entry = entries.get(id);
      if (!entry) return undefined;
      const read = (offset: number, length: number): Uint8Array => entry.bytes.slice(offset, offset + length);
      const renew = (now: number): void => {
        entry.usedAt = now;
        if (entries.has(id)) putLast(entry);
      };
      return { start: read(0, startBytes), length: entry.bytes.length, usedAt: entry.usedAt, read, renew, close() {} };
    },
    ids: (limit) => [...entries.keys()].reverse().slice(0, limit),
    totals: (now) => totalsOf(unexpired([...entries.values()], limits, now)),
    setNote(key, value) {
      notes.delete(key);
      notes.set(key, value);
      if (notes.size <= maxNotesOf(limits)) return;
      for (const old of [...notes.keys()].slice(0, notes.size / 10)) notes.delete(old);
    },
    getNote: (key) => notes.get(key),
    getNotes: (keys) => keys.map((key) => notes.get(key)),
    addRun(key, value) {
      const newest = [value, ...(runs.get(key) ?? [])].slice(0, MAX_RUNS);
      runs.delete(key);
      runs.set(key, newest);
      const [oldest = key] = runs.keys();
      if (runs.size > MAX_LISTENERS) runs.delete(oldest);
    },
    runs: (key) => runs.get(key) ?? [],
    addUsage: (tally, row, now) => tallies[tally].add(row, now),
    usage: (tally) => tallies[tally].rows(),
    clear() {
      const removed = entries.size;
      for (const id of entries.keys()) remove(id);
      notes.clear();
      runs.clear();
      tallies = newTallies();
      return { removed, keptNewer: 0 };
    },
    close() {},
  };
}

/** For bytes that never leave the process: the digest, then the original. It needs nothing of Node. */
export const plainCodec: Codec = {
  headerBytes: DIGEST_BYTES,
  startBytes: DIGEST_BYTES,
  encoder() {
    const hash = startHash();
    return {
      push(bytes) {
        hash.update(bytes);
        return [new Uint8Array(bytes)];
      },
      end() {
        const header = hash.digest();
        return { ref: writeDigest(header), header, last: new Uint8Array() };
      },
    };
  },
  decode: (entry) => ({
    ref: writeDigest(entry.start),
    size: entry.length - DIGEST_BYTES,
    lifetimeMs: Number.POSITIVE_INFINITY,
    verify: async () => {},
    async *chunks() {
      for (let at = DIGEST_BYTES; at < entry.length; at += SEGMENT_BYTES) yield await entry.read(at, SEGMENT_BYTES);
    },
  }),
  fingerprint: hashOf,
  label: (text) => `=${encodeURIComponent(text)}`,
  readLabel: (label) => decodeURIComponent(label.slice(1)),
};
