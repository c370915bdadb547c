import { randomBytes } from 'node:crypto';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { MEASURES, type UsageRow, UsageTable } from '../../usage.ts';
import { appendRecord, filesIn, ifPresent, removeFile, writeNewFile } from './files.ts';

const LOG_BYTES = 2 ** 17;
/** Time enough for a writer that opened the log just before it was closed to finish its line. */
const SETTLE_MS = 10_000;
const CURRENT = 'current.log';
const NAME = /^(?:current|\d+-[0-9a-f]{12})\.log$/;
const LINE = /^\d{4}-\d\d-\d\d \S*(?: \d+){6};$/;

/** Usage as lines that are only appended. A full log is closed, and closed logs are added up into one. */
export class UsageLog {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  add(row: UsageRow, now: number): void {
    if (appendRecord(join(this.#folder, CURRENT), lineOf(row)) > LOG_BYTES && this.#claim(CURRENT, now))
      this.#fold(now);
  }

  rows(now: number): UsageRow[] {
    const files = filesIn(this.#folder, NAME).map((name) => join(this.#folder, name));
    return addedUp(files, now);
  }

  clear(): void {
    for (const name of filesIn(this.#folder, NAME)) removeFile(join(this.#folder, name));
  }

  #fold(now: number): void {
    const settled = filesIn(this.#folder, NAME).filter((name) => Math.abs(now - Number.parseInt(name, 10)) > SETTLE_MS);
    const claimed = settled.flatMap((name) => this.#claim(name, now) ?? []);
    if (claimed.length === 0) return;
    const sum = this.#newPath(now);
    try {
      writeNewFile(sum, addedUp(claimed, now).map(lineOf).join('\n'));
    } catch (error) {
      removeFile(sum);
      throw error;
    }
    for (const file of claimed) removeFile(file);
  }

  /** Only one process can move a file. Under its new name it still counts, and is left alone until it has settled. */
  #claim(name: string, now: number): string | undefined {
    const claimed = this.#newPath(now);
    return ifPresent(() => {
      renameSync(join(this.#folder, name), claimed);
      return claimed;
    });
  }

  #newPath(now: number): string {
    return join(this.#folder, `${Math.floor(now)}-${randomBytes(6).toString('hex')}.log`);
  }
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
