import { readFileSync, renameSync } from 'node:fs';
import { appendRecord, ifPresent, removeFile } from './files.ts';

const LOG_BYTES = 2 ** 20;

/** Notes as lines that are only appended. A full log replaces the one before it, which bounds the two. */
export class NoteLog {
  readonly #current: string;
  readonly #previous: string;

  constructor(file: string) {
    this.#current = file;
    this.#previous = `${file}.old`;
  }

  set(key: string, value: string): void {
    const size = appendRecord(this.#current, `${key} ${value}`);
    if (size > LOG_BYTES) ifPresent(() => renameSync(this.#current, this.#previous));
  }

  get(key: string): string | undefined {
    return lastValueIn(this.#current, key) ?? lastValueIn(this.#previous, key);
  }

  clear(): void {
    removeFile(this.#previous);
    removeFile(this.#current);
  }
}

function lastValueIn(file: string, key: string): string | undefined {
  const log = ifPresent(() => readFileSync(file));
  const start = `\n${key} `;
  const at = log?.lastIndexOf(start) ?? -1;
  if (!log || at < 0) return undefined;
  const end = log.indexOf('\n', at + 1);
  return log.toString('latin1', at + start.length, end < 0 ? log.length : end);
}
