import { closeSync, linkSync, openSync, renameSync } from 'node:fs';
import { holdingsOf, type UseOrder } from '../../limits.ts';
import type { EntryFiles, Listed } from './entry-files.ts';
import { ifPresent, openPrivate, readAt, removeFile, writeAt } from './files.ts';

/** Four numbers: entries, bytes, records left in the queue, and when the folder of entries last changed. */
const TOTALS_BYTES = 32;
/** An id, and when that entry had last been used. */
const RECORD_BYTES = 16;

/**
 * Spares a writer from listing the store. It holds the totals, and a queue of the entries that the last listing found,
 * the oldest at the end. Whatever was written or read since is newer than all of those, so the queue's last record that
 * still matches its file is exactly the least recently used entry. The store is listed again when the queue runs out.
 *
 * It is a cache and no lock. A writer takes it by moving it away; one that finds it missing or out of date lists the
 * store instead of waiting, so a killed writer costs the next one a listing and nothing more.
 */
export class Ledger implements UseOrder {
  readonly holdings = { entries: 0, bytes: 0 };
  readonly #files: EntryFiles;
  readonly #home: string;
  readonly #taken: string;
  readonly #descriptor: number;
  #queued = 0;
  #isCurrent = false;
  #hasListed = false;
  #oldest: Listed | undefined;

  /** Takes the ledger from `home` to the private path `taken`. */
  constructor(files: EntryFiles, home: string, taken: string) {
    this.#files = files;
    this.#home = home;
    this.#taken = taken;
    const found = ifPresent(() => {
      renameSync(home, taken);
      return openSync(taken, 'r+');
    });
    this.#descriptor = found ?? openPrivate(taken, 'wx+');
    const totals = readAt(this.#descriptor, 0, TOTALS_BYTES);
    if (totals.length < TOTALS_BYTES || totals.readDoubleBE(24) !== files.changedAt()) return;
    this.holdings.entries = totals.readDoubleBE(0);
    this.holdings.bytes = totals.readDoubleBE(8);
    this.#queued = totals.readDoubleBE(16);
    const counts = [this.holdings.entries, this.holdings.bytes, this.#queued];
    this.#isCurrent = counts.every((count) => count >= 0 && Number.isSafeInteger(count));
  }

  count(entry: { readonly size: number }, change: 1 | -1): void {
    this.holdings.entries += change;
    this.holdings.bytes += change * entry.size;
  }

  oldest(spared: string): Listed | undefined {
    for (;;) {
      if (!this.#isCurrent || (this.#queued === 0 && !this.#hasListed)) this.#list();
      if (this.#queued === 0) return undefined;
      const record = readAt(this.#descriptor, TOTALS_BYTES + (this.#queued - 1) * RECORD_BYTES, RECORD_BYTES);
      this.#oldest = record.length === RECORD_BYTES ? this.#files.find(record.toString('hex', 0, 8)) : undefined;
      // A file that is missing shows that the totals are wrong. One that is newer than its record was used since.
      if (!this.#oldest) this.#isCurrent = false;
      else if (this.#oldest.id === spared || this.#oldest.usedAt > record.readDoubleBE(8)) this.#queued -= 1;
      else return this.#oldest;
    }
  }

  evict(id: string): void {
    this.#queued -= 1;
    if (this.#files.remove(id) === 'gone' && this.#oldest) this.count(this.#oldest, -1);
  }

  /** If another ledger has appeared meanwhile, neither knows of the other's entry, so both go. */
  putBack(): void {
    try {
      const totals = Buffer.alloc(TOTALS_BYTES);
      const changedAt = this.#isCurrent ? this.#files.changedAt() : Number.NaN;
      const numbers = [this.holdings.entries, this.holdings.bytes, this.#queued, changedAt];
      for (const [at, number] of numbers.entries()) totals.writeDoubleBE(number, at * 8);
      writeAt(this.#descriptor, totals, 0);
      linkSync(this.#taken, this.#home);
    } catch {
      removeFile(this.#home);
    } finally {
      closeSync(this.#descriptor);
      removeFile(this.#taken);
    }
  }

  #list(): void {
    const entries = this.#files.list().sort((a, b) => b.usedAt - a.usedAt);
    const queue = Buffer.alloc(entries.length * RECORD_BYTES);
    for (const [at, { id, usedAt }] of entries.entries()) {
      queue.write(id, at * RECORD_BYTES, 'hex');
      queue.writeDoubleBE(usedAt, at * RECORD_BYTES + 8);
    }
    writeAt(this.#descriptor, queue, TOTALS_BYTES);
    Object.assign(this.holdings, holdingsOf(entries));
    this.#queued = entries.length;
    this.#isCurrent = true;
    this.#hasListed = true;
  }
}
