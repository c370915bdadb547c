import { joinBytes } from '../../base/bytes.ts';
import type { StoreSettings } from '../../options/store.ts';
import type { Backend, PendingEntry } from '../backend.ts';
import { holdingsOf, makeRoom, type UseOrder, unexpired } from '../limits.ts';
import { mostNotesOf } from '../notes.ts';
import { UsageTable } from '../usage.ts';

interface Entry {
  readonly id: string;
  readonly bytes: Uint8Array;
  readonly size: number;
  usedAt: number;
}

export function memoryBackend(limits: StoreSettings): Backend {
  // A map keeps the order of insertion, so taking a key out and putting it back makes it the newest.
  const entries = new Map<string, Entry>();
  const notes = new Map<string, string>();
  const holdings = { entries: 0, bytes: 0 };
  let usage = new UsageTable();

  const remove = (id: string): void => {
    holdings.bytes -= entries.get(id)?.size ?? 0;
    entries.delete(id);
    holdings.entries = entries.size;
  };
  const putLast = (entry: Entry): void => {
    remove(entry.id);
    holdings.entries = entries.set(entry.id, entry).size;
    holdings.bytes += entry.size;
  };
  const oldest = (spared: string): Entry | undefined => {
    for (const entry of entries.values()) if (entry.id !== spared) return entry;
    return undefined;
  };
  const order: UseOrder = { holdings, oldest, evict: remove };

  const create = (): PendingEntry => {
    const pieces: Uint8Array[] = [];
    return {
      append: (bytes) => void pieces.push(bytes),
      publish({ id, header, size, now }) {
        const bytes = joinBytes(pieces.splice(0));
        bytes.set(header);
        putLast({ id, bytes, size, usedAt: now });
        makeRoom(order, id, limits, now);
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
    holdings: (now) => holdingsOf(unexpired([...entries.values()], limits, now)),
    setNote(key, value) {
      notes.delete(key);
      notes.set(key, value);
      if (notes.size <= mostNotesOf(limits)) return;
      for (const old of [...notes.keys()].slice(0, notes.size / 10)) notes.delete(old);
    },
    getNote: (key) => notes.get(key),
    addUsage: (row, now) => usage.add(row, now),
    usage: () => usage.rows(),
    clear() {
      const removed = entries.size;
      for (const id of entries.keys()) remove(id);
      notes.clear();
      usage = new UsageTable();
      return { removed, keptNewer: 0 };
    },
    close() {},
  };
}
