// Notes, runs and usage are lines that are only ever appended, so that processes can share them without a lock.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { MEASURES, type UsageRow, UsageTable } from '../usage.ts';
import { appendRecord, filesIn, ifPresent, removeFile, writeNewFile } from './files.ts';
import { USAGE_LOG_BYTES } from './quick-count.ts';

const KEYED_LOG_BYTES = 2 ** 20;

/** Lines of a key and a value. A full log replaces the previous one, so there are at most two. */
export class KeyedLog {
  readonly #current: string;
  readonly #previous: string;

  constructor(file: string) {
    this.#current = file;
    this.#previous = `${file}.old`;
  }

  add(key: string, value: string): void {
    const size = appendRecord(this.#current, `${key} ${value}`);
    if (size > KEYED_LOG_BYTES) ifPresent(() => renameSync(this.#current, this.#previous));
  }

  /** The last `count` values of a key, newest first. */
  newest(key: string, count: number): string[] {
    const values: string[] = [];
    const start = `\n${key} `;
    for (const log of this.#logs()) {
      for (let at = log.lastIndexOf(start); at >= 0; at = log.subarray(0, at).lastIndexOf(start)) {
        const end = log.indexOf('\n', at + 1);
        values.push(log.toString('latin1', at + start.length, end < 0 ? log.length : end));
        if (values.length === count) return values;
      }
    }
    return values;
  }

  /** The last value of every key. */
  all(): Map<string, string> {
    const lines = [...this.#logs()].reverse().flatMap((log) => log.toString('latin1').split('\n'));
    return new Map(lines.map((line) => [line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ') + 1)]));
  }

  clear(): void {
    removeFile(this.#previous);
    removeFile(this.#current);
  }

  /** The newer first. The older is read only if it is needed. */
  *#logs(): Generator<Buffer> {
    for (const file of [this.#current, this.#previous]) yield ifPresent(() => readFileSync(file)) ?? Buffer.alloc(0);
  }
}

/** Time enough for a writer that opened the log just before it was closed to finish its line. */
const SETTLE_MS = 10_000;
const CURRENT = 'current.log';
const NAME = /^(?:current|\d+-[0-9a-f]{12})\.log$/;
const LINE = /^\d{4}-\d\d-\d\d \S*(?: \d+){6};$/;

/** Not from `node:crypto`, which is too slow to load for a small result. Names need only differ. */
const randomDigits = (): string =>
  Math.floor(Math.random() * 2 ** 48)
    .toString(16)
    .padStart(12, '0');

/** A full log is closed by renaming it, and closed logs are later summed into one. */
export function usageLog(folder: string) {
  const logs = (): string[] => filesIn(folder, NAME).map((name) => join(folder, name));
  const newPath = (now: number): string => join(folder, `${Math.floor(now)}-${randomDigits()}.log`);

  /** Only one process wins the rename. The file still counts under its new name, and is left alone for `SETTLE_MS`. */
  function rotate(name: string, now: number): string | undefined {
    const renamed = newPath(now);
    return ifPresent(() => {
      renameSync(join(folder, name), renamed);
      return renamed;
    });
  }

  function compact(now: number): void {
    const settled = filesIn(folder, NAME).filter((name) => Math.abs(now - Number.parseInt(name, 10)) > SETTLE_MS);
    const renamed = settled.flatMap((name) => rotate(name, now) ?? []);
    if (renamed.length === 0) return;
    const sum = newPath(now);
    try {
      writeNewFile(sum, addedUp(renamed, now).map(lineOf).join('\n'));
    } catch (error) {
      removeFile(sum);
      throw error;
    }
    for (const file of renamed) removeFile(file);
  }

  return {
    add(row: UsageRow, now: number): void {
      if (appendRecord(join(folder, CURRENT), lineOf(row)) > USAGE_LOG_BYTES && rotate(CURRENT, now)) compact(now);
    },
    rows: (now: number): UsageRow[] => addedUp(logs(), now),
    clear: (): void => logs().forEach(removeFile),
  };
}

function lineOf({ day, label, counts }: UsageRow): string {
  return `${day} ${label} ${MEASURES.map((measure) => counts[measure] ?? 0).join(' ')};`;
}

function addedUp(files: readonly string[], now: number): UsageRow[] {
  const table = new UsageTable();
  for (const row of files.flatMap(rowsIn)) table.add(row, now);
  return table.rows();
}

/** A line that was cut short or damaged is passed over. */
function rowsIn(file: string): UsageRow[] {
  const lines = ifPresent(() => readFileSync(file, 'latin1').split('\n')) ?? [];
  return lines
    .filter((line) => LINE.test(line))
    .map((line) => {
      const [day = '', label = '', ...numbers] = line.slice(0, -1).split(' ');
      return { day, label, counts: Object.fromEntries(MEASURES.map((measure, at) => [measure, Number(numbers[at])])) };
    });
}
