import { existsSync, lstatSync } from 'node:fs';
import type { Choices, FileReader, HostSetup, Scope, Setup } from '../common/setup.ts';
import { SettingsDocument } from './document.ts';
import { missingFolders, readText } from './files.ts';
import { describeMachine, findOnPath, readPlugin } from './machine.ts';
import { type Change, type Found, planInstall, planUninstall } from './plan.ts';
import { readReceipt } from './records.ts';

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

export function changesToInstall({ files }: Setup): Change[] {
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
