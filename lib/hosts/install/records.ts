// What the installer keeps in our own data folder. A host's settings may hold keys, so only their owner can read it.
import { mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeFileSync } from 'atomically';
import * as v from 'valibot';
import { hashOf } from '../../base/hash.ts';
import { findFolders } from '../../config/folders.ts';
import { readText } from './files.ts';

const Receipt = v.object({
  version: v.literal(1),
  /** The file without us; null if there was none. */
  original: v.nullable(v.string()),
  /** The hash of what we wrote. While the file still has it, `original` is the whole undo. */
  written: v.string(),
  /** The folders that were made for the file, deepest first. */
  folders: v.array(v.string()),
});
export type Receipt = v.InferOutput<typeof Receipt>;

const nameOf = (file: string): string => `${hashOf(file).slice(-12)}-${basename(file)}`;
const receiptFile = (file: string): string => join(findFolders().data, 'receipts', `${nameOf(file)}.json`);

function writePrivately(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, text, { mode: 0o600 });
}

export function readReceipt(file: string): Receipt | undefined {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), Receipt), readText(receiptFile(file)));
  return read.success ? read.output : undefined;
}

export function keepReceipt(file: string, receipt: Receipt | undefined): void {
  if (receipt) writePrivately(receiptFile(file), JSON.stringify(receipt));
  else rmSync(receiptFile(file), { force: true });
}

/** Returns where the copy is. It is not beside the file, where a host might load it or a user commit it. */
export function backUp(file: string, text: string): string {
  const time = new Date().toISOString().replace(/[-:]/g, '');
  const backup = join(findFolders().data, 'backups', `${time}-${nameOf(file)}`);
  writePrivately(backup, text);
  return backup;
}
