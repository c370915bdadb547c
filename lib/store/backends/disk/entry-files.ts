import { close, closeSync, lstatSync, openSync } from 'node:fs';
import { sep } from 'node:path';
import { isNewerFormat, originalSizeOf, SIGNATURE_ROOM } from '../../format.ts';
import { filesIn, ifPresent, readAt, removeFile } from './files.ts';

/** The system gives out the lowest free descriptor, so one below this shows that the process has plenty to spare. */
const FEW_DESCRIPTORS = 128;

export interface Listed {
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

  /** Moves on whenever an entry comes or goes. */
  changedAt(): number {
    return lstatSync(this.#folder + sep, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  find(id: string): Listed | undefined {
    const stats = lstatSync(this.pathOf(id), { throwIfNoEntry: false });
    return stats && { id, size: originalSizeOf(stats.size), usedAt: stats.mtimeMs };
  }

  list(): Listed[] {
    return filesIn(this.#folder, /^[0-9a-f]{16}$/).flatMap((id) => this.find(id) ?? []);
  }

  /** Leaves an entry that a later release wrote, and then says so. */
  remove(id: string): 'gone' | 'newer' {
    const file = this.pathOf(id);
    const descriptor = ifPresent(() => openSync(file, 'r'));
    if (descriptor === undefined) return 'gone';
    try {
      if (isNewerFormat(readAt(descriptor, 0, SIGNATURE_ROOM))) return 'newer';
      removeFile(file);
      return 'gone';
    } finally {
      // Closing a removed file frees its blocks, which can take longer than a whole write, so nobody waits for it.
      if (descriptor < FEW_DESCRIPTORS) close(descriptor, () => {});
      else closeSync(descriptor);
    }
  }
}
