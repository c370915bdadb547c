import { closeSync, fstatSync, futimesSync, openSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { StoreSettings } from '../../../options/store.ts';
import type { Arrival, Backend, PendingEntry, StoredEntry } from '../../backend.ts';
import { unavailable } from '../../failures.ts';
import { holdingsOf, makeRoom, unexpired } from '../../limits.ts';
import { EntryFiles } from './entry-files.ts';
import { ifPresent, inFolder, openPrivate, readAt, removeFile, writeAt } from './files.ts';
import { Ledger } from './ledger.ts';
import { NoteLog } from './note-log.ts';
import { Scratch } from './scratch.ts';
import { UsageLog } from './usage-log.ts';

/**
 * Plain files under `folder`, shared by any number of processes without a lock. The calls are synchronous: each takes
 * microseconds, far less than a trip through the thread pool. Nothing is synced, as an entry is checked when it is read.
 */
export function diskBackend(folder: string, limits: StoreSettings): Backend {
  const files = new EntryFiles(join(folder, 'entries'));
  const scratch = new Scratch(join(folder, 'tmp'));
  const notes = new NoteLog(join(folder, 'notes.log'));
  const usage = new UsageLog(join(folder, 'usage'));
  const ledgerFile = join(folder, 'ledger');

  const shelve = (draft: string, arrival: Arrival): void => {
    const ledger = new Ledger(files, ledgerFile, scratch.newPath());
    try {
      const file = files.pathOf(arrival.id);
      const replaced = files.find(arrival.id);
      inFolder(file, () => renameSync(draft, file));
      if (replaced) ledger.count(replaced, -1);
      ledger.count(arrival, 1);
      makeRoom(ledger, arrival.id, limits, arrival.now);
    } finally {
      ledger.putBack();
    }
  };

  return {
    create() {
      scratch.sweep();
      return pendingFile(scratch.newPath(), shelve);
    },
    open: (id, startBytes) => ifPresent(() => storedFile(files.pathOf(id), startBytes)),
    holdings: (now) => holdingsOf(unexpired(files.list(), limits, now)),
    setNote: (key, value) => notes.set(key, value),
    getNote: (key) => notes.get(key),
    addUsage: (row, now) => usage.add(row, now),
    usage: (now) => usage.rows(now),
    clear() {
      notes.clear();
      usage.clear();
      scratch.clear();
      const outcomes = files.list().map(({ id }) => files.remove(id));
      removeFile(ledgerFile);
      const keptNewer = outcomes.filter((outcome) => outcome === 'newer').length;
      return { removed: outcomes.length - keptNewer, keptNewer };
    },
    close() {},
  };
}

function pendingFile(draft: string, shelve: (draft: string, arrival: Arrival) => void): PendingEntry {
  const file = new OpenFile(openPrivate(draft, 'wx+'));
  let length = 0;
  return {
    append(bytes) {
      writeAt(file.descriptor, bytes, length);
      length += bytes.length;
    },
    publish(arrival) {
      writeAt(file.descriptor, arrival.header, 0);
      file.markUsed(arrival.now);
      file.close();
      shelve(draft, arrival);
    },
    discard() {
      file.close();
      removeFile(draft);
    },
  };
}

/** An open file stays readable after it is evicted or replaced. */
function storedFile(path: string, startBytes: number): StoredEntry {
  const file = new OpenFile(openSync(path, 'r'));
  try {
    const { size, mtimeMs } = fstatSync(file.descriptor);
    return {
      start: readAt(file.descriptor, 0, Math.min(size, startBytes)),
      length: size,
      usedAt: mtimeMs,
      read: (offset, length) => readAt(file.descriptor, offset, length),
      renew: (now) => file.markUsed(now),
      close: () => file.close(),
    };
  } catch (error) {
    file.close();
    throw error;
  }
}

/** Guards a descriptor from use after closing, when its number may belong to another file. */
class OpenFile {
  #descriptor: number | undefined;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  get descriptor(): number {
    if (this.#descriptor === undefined) throw unavailable('the entry was closed');
    return this.#descriptor;
  }

  markUsed(now: number): void {
    futimesSync(this.descriptor, now / 1000, now / 1000);
  }

  close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
