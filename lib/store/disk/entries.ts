import { close, closeSync, fstatSync, futimesSync, lstatSync, openSync } from 'node:fs';
import { sep } from 'node:path';
import type { NewEntry, PendingEntry, StoredEntry } from '../backend.ts';
import { unavailable } from '../errors.ts';
import { isNewerFormat, MAX_SIGNATURE_BYTES, originalSizeOf } from '../format.ts';
import { filesIn, ifPresent, openPrivate, readAt, removeFile, writeAt } from './files.ts';

/** The system gives out the lowest free descriptor, so one below this shows that the process has plenty to spare. */
const FEW_DESCRIPTORS = 128;

export interface EntryInfo {
  readonly id: string;
  readonly size: number;
  readonly usedAt: number;
}

/** The folder of entries: one file each, named by its id, whose modification time is its last use. */
export class EntryFiles {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  pathOf(id: string): string {
    return this.#folder + sep + id;
  }

  /** Changes whenever an entry is added or removed. */
  changedAt(): number {
    return lstatSync(this.#folder + sep, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  find(id: string): EntryInfo | undefined {
    const stats = lstatSync(this.pathOf(id), { throwIfNoEntry: false });
    return stats && { id, size: originalSizeOf(stats.size), usedAt: stats.mtimeMs };
  }

  /** The most recently used first. */
  list(): EntryInfo[] {
    const entries = filesIn(this.#folder, /^[0-9a-f]{16}$/).flatMap((id) => this.find(id) ?? []);
    return entries.sort((a, b) => b.usedAt - a.usedAt);
  }

  /** An entry of a newer format is left in place. */
  remove(id: string): 'gone' | 'newer' {
    const file = this.pathOf(id);
    const descriptor = ifPresent(() => openSync(file, 'r'));
    if (descriptor === undefined) return 'gone';
    try {
      if (isNewerFormat(readAt(descriptor, 0, MAX_SIGNATURE_BYTES))) return 'newer';
      removeFile(file);
      return 'gone';
    } finally {
      // Closing a removed file frees its blocks, which can take longer than a whole write, so nobody waits for it.
      if (descriptor < FEW_DESCRIPTORS) close(descriptor, () => {});
      else closeSync(descriptor);
    }
  }
}

export function pendingFile(tempPath: string, moveIn: (tempPath: string, entry: NewEntry) => void): PendingEntry {
  const file = new OpenFile(openPrivate(tempPath, 'wx+'));
  let length = 0;
  return {
    append(bytes) {
      writeAt(file.descriptor, bytes, length);
      length += bytes.length;
    },
    publish(entry) {
      writeAt(file.descriptor, entry.header, 0);
      file.markUsed(entry.now);
      file.close();
      moveIn(tempPath, entry);
    },
    discard() {
      file.close();
      removeFile(tempPath);
    },
  };
}

/** An open file stays readable after it is evicted or replaced. */
export function storedFile(path: string, startBytes: number): StoredEntry {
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
