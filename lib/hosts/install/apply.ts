import { existsSync, lstatSync, rmdirSync, rmSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { CompressorError, isCompressorError, messageOf, systemCodeOf } from '../../base/errors.ts';
import { assertWritable, listFolder, readText } from './files.ts';
import type { Change } from './plan.ts';
import { backUp, keepReceipt } from './records.ts';

export interface Applied extends Change {
  readonly backup?: string | undefined;
}

export const changesText = ({ before, after }: Change): boolean => before !== after;

/** Throws unless every change can be made, so that a host is never left half set up. */
export function checkChanges(changes: readonly Change[]): void {
  for (const { file, before } of changes.filter(changesText)) {
    assertWritable(file);
    if (readText(file) !== before) throw new CompressorError('BAD_FILE', `${file} has just changed; try again`);
  }
}

/** Makes one host's changes. All backups are made before the first file is touched. */
export function applyChanges(changes: readonly Change[]): Applied[] {
  try {
    const applied = changes.map((change) => {
      const { file, before } = change;
      return { ...change, backup: changesText(change) && before !== undefined ? backUp(file, before) : undefined };
    });
    for (const change of changes) write(change);
    removeEmptyFolders(changes.flatMap((change) => change.folders ?? []));
    return applied;
  } catch (error) {
    if (isCompressorError(error) || !systemCodeOf(error)) throw error;
    throw new CompressorError('BAD_FILE', `stopped by ${messageOf(error)}`);
  }
}

function write(change: Change): void {
  const { file, after, receipt, cacheFolder } = change;
  if (receipt) keepReceipt(file, receipt);
  if (changesText(change) && after !== undefined) writeFileSync(file, after);
  else if (changesText(change)) rmSync(file);
  if (cacheFolder) rmSync(cacheFolder, { recursive: true, force: true });
  if (!receipt) keepReceipt(file, undefined);
}

function removeEmptyFolders(folders: readonly string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    if (existsSync(folder) && lstatSync(folder).isDirectory() && listFolder(folder).length === 0) rmdirSync(folder);
  }
}
