import { existsSync, lstatSync, rmdirSync, rmSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { CompressorError, isCompressorError, messageOf, orNothing, systemCodeOf } from '../../base/errors.ts';
import type { Choices, FileReader, HostSetup, Scope, Setup } from '../common/setup.ts';
import { SettingsDocument } from './document.ts';
import { assertWritable, missingFolders, readText } from './files.ts';
import { describeMachine, findOnPath, readPlugin } from './machine.ts';
import { type Change, type Found, planInstall, planUninstall } from './plan.ts';
import { backUp, keepReceipt, readReceipt } from './records.ts';

const DEFAULT_CHOICES: Choices = { policy: 'off', noFailureTrap: false, codexDirectTools: false };

export function setupOf(host: HostSetup, scope: Scope, choices: Choices = DEFAULT_CHOICES): Setup {
  return host.setup(describeMachine(scope), choices);
}

/** Whether the host seems to be on this machine. Nothing is run to find out. */
export function isPresent({ presence }: Setup): boolean {
  return existsSync(presence.folder) || findOnPath(presence.program).length > 0;
}

function find(file: string): Found {
  const text = readText(file);
  const isLink = text !== undefined && lstatSync(file).isSymbolicLink();
  return { text, isLink, receipt: readReceipt(file), missingFolders: missingFolders(file) };
}

export function changesToInstall({ files, needsPosixShell }: Setup): Change[] {
  if (needsPosixShell && process.platform === 'win32') {
    const remedy = 'run the host in WSL, or give it "trc mcp" and "trc run"';
    throw new CompressorError(
      'BAD_FILE',
      `its hooks are POSIX shell commands, which do not work on Windows; ${remedy}`,
    );
  }
  return files.map((target) => planInstall(target, find(target.file), readPlugin));
}

export function changesToUninstall({ files }: Setup): Change[] {
  return files.map((target) => planUninstall(target, find(target.file)));
}

/** Reads the files as they are, or as they will be after `changes`. */
export function fileReader(changes: readonly Change[] = []): FileReader {
  const text = (file: string): string | undefined => {
    const change = changes.find((one) => one.file === file);
    return change ? change.after : readText(file);
  };
  return { text, value: (file, format, ...path) => new SettingsDocument(file, format, text(file) ?? '').at(path) };
}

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

export function removeEmptyFolders(folders: readonly string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    // It fails, as it should, on a folder that holds something and on a link.
    orNothing(() => rmdirSync(folder));
  }
}
