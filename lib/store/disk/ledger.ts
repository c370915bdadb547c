import { closeSync, linkSync, openSync, renameSync } from 'node:fs';
import { type LruIndex, totalsOf } from '../limits.ts';
import type { EntryFiles, EntryInfo } from './entries.ts';
import { ifPresent, openPrivate, readAt, removeFile, writeAt } from './files.ts';

/** Four numbers: entries, bytes, records left in the queue, and when the folder of entries last changed. */
const HEADER_BYTES = 32;
/** An id, and when that entry had last been used. */
const RECORD_BYTES = 16;

/**
 * Spares a writer from listing the store. It holds the totals, and a queue of the entries that the last listing found,
 * the oldest at the end. Whatever was written or read since is newer than all of those, so the queue's last record that
 * still matches its file is exactly the least recently used entry. The store is listed again when the queue runs out.
 *
 * It is a cache, not a lock. A writer takes it by moving it away; one that finds it missing or out of date lists the
 * store instead of waiting, so a killed writer costs the next one a listing and nothing more.
 */
export class Ledger implements LruIndex {
  readonly totals = { entries: 0, bytes: 0 };
  readonly #files: EntryFiles;
  readonly #sharedPath: string;
  readonly #privatePath: string;
  readonly #descriptor: number;
  #queued = 0;
  #isCurrent = false;
  #hasListed = false;
  #oldest: EntryInfo | undefined;

  /** Takes the ledger from `sharedPath` to the private path `privatePath`. */
  constructor(files: EntryFiles, sharedPath: string, privatePath: string) {
    this.#files = files;
    this.#sharedPath = sharedPath;
    this.#privatePath = privatePath;
    const found = ifPresent(() => {
      renameSync(sharedPath, privatePath);
      return openSync(privatePath, 'r+');
    });
    this.#descriptor = found ?? openPrivate(privatePath, 'wx+');
    const header = readAt(this.#descriptor, 0, HEADER_BYTES);
    if (header.length < HEADER_BYTES || header.readDoubleBE(24) !== files.changedAt()) return;
    this.totals.entries = header.readDoubleBE(0);
    this.totals.bytes = header.readDoubleBE(8);
    this.#queued = header.readDoubleBE(16);
    const counts = [this.totals.entries, this.totals.bytes, this.#queued];
    this.#isCurrent = counts.every((count) => count >= 0 && Number.isSafeInteger(count));
  }

  count(entry: { readonly size: number }, change: 1 | -1): void {
    this.totals.entries += change;
    this.totals.bytes += change * entry.size;
  }

  oldest(exceptId: string): EntryInfo | undefined {
    for (;;) {
      if (!this.#isCurrent || (this.#queued === 0 && !this.#hasListed)) this.#list();
      if (this.#queued === 0) return undefined;
      const record = readAt(this.#descriptor, HEADER_BYTES + (this.#queued - 1) * RECORD_BYTES, RECORD_BYTES);
      this.#oldest = record.length === RECORD_BYTES ? this.#files.find(record.toString('hex', 0, 8)) : undefined;
      // A file that is missing shows that the totals are wrong. One that is newer than its record was used since.
      if (!this.#oldest) this.#isCurrent = false;
      else if (this.#oldest.id === exceptId || this.#oldest.usedAt > record.readDoubleBE(8)) this.#queued -= 1;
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
      const header = Buffer.alloc(HEADER_BYTES);
      const changedAt = this.#isCurrent ? this.#files.changedAt() : Number.NaN;
      const numbers = [this.totals.entries, this.totals.bytes, this.#queued, changedAt];
      for (const [at, number] of numbers.entries()) header.writeDoubleBE(number, at * 8);
      writeAt(this.#descriptor, header, 0);
      linkSync(this.#privatePath, this.#sharedPath);
    } catch {
      removeFile(this.#sharedPath);
    } finally {
      closeSync(this.#descriptor);
      removeFile(this.#privatePath);
    }
  }

  #list(): void {
    const entries = this.#files.list();
    const queue = Buffer.alloc(entries.length * RECORD_BYTES);
    for (const [at, { id, usedAt }] of entries.entries()) {
      queue.write(id, at * RECORD_BYTES, 'hex');
      queue.writeDoubleBE(usedAt, at * RECORD_BYTES + 8);
    }
    writeAt(this.#descriptor, queue, HEADER_BYTES);
    Object.assign(this.totals, totalsOf(entries));
    this.#queued = entries.length;
    this.#isCurrent = true;
    this.#hasListed = true;
  }
}
