import { CompressorError } from '../../base/errors.ts';
import { hashOf } from '../../base/hash.ts';
import { fillPlugin, PLUGIN_MARK } from '../common/commands.ts';
import type { PluginFile, SettingsFile } from '../common/setup.ts';
import { SettingsDocument } from './document.ts';
import { addEntry, isSurelyOurs, removeEntry } from './entries.ts';
import type { Receipt } from './records.ts';

/** A file as it is found. No text means no file. */
export interface Found {
  readonly text: string | undefined;
  readonly isLink: boolean;
  readonly receipt: Receipt | undefined;
  readonly missingFolders: readonly string[];
}

/** The planned change to one file. */
export interface Change {
  readonly file: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** What a later uninstall needs to know. */
  readonly receipt?: Receipt | undefined;
  /** The host's cache of a plugin, deleted with all that is in it. */
  readonly cacheFolder?: string | undefined;
  /** Folders to delete if they end up empty. */
  readonly folders?: readonly string[] | undefined;
}

type Target = SettingsFile | PluginFile;

export function planInstall(target: Target, found: Found, readPlugin: (name: string) => string): Change {
  const { file } = target;
  const original = withoutUs(target, found);
  let after: string | undefined;
  if ('source' in target) {
    if (original !== undefined) throw new CompressorError('BAD_FILE', `${file} is there already, and is not ours`);
    after = target.settings ? fillPlugin(readPlugin(target.source), target.settings) : readPlugin(target.source);
  } else {
    after = target.entries.every((entry) => entry.unwanted) ? original : withUs(target, found.text, original);
  }
  if (after === undefined || after === original) return { file, before: found.text, after };
  const folders = found.missingFolders.length > 0 ? [...found.missingFolders] : (found.receipt?.folders ?? []);
  const receipt: Receipt = { version: 1, original: original ?? null, written: hashOf(after), folders };
  return { file, before: found.text, after, receipt };
}

export function planUninstall(target: Target, found: Found): Change {
  const after = withoutUs(target, found);
  const cacheFolder = 'source' in target && after !== found.text ? target.cacheFolder : undefined;
  return { file: target.file, before: found.text, after, cacheFolder, folders: found.receipt?.folders };
}

function withUs(
  { file, format, entries }: SettingsFile,
  text: string | undefined,
  original: string | undefined,
): string | undefined {
  const document = new SettingsDocument(file, format, text ?? '');
  const usersOwn = new SettingsDocument(file, format, original ?? '');
  for (const entry of entries) {
    if (entry.unwanted) removeEntry(document, entry, usersOwn);
    else addEntry(document, entry);
  }
  return document.text === '' ? text : document.text;
}

/** The file without our entries, but with whatever the user has changed since the install. */
function withoutUs(target: Target, { text, isLink, receipt }: Found): string | undefined {
  if (text === undefined) return undefined;
  if ('source' in target) return text.includes(PLUGIN_MARK) ? undefined : text;
  // A file that we made and the user has since moved behind a link is theirs now.
  const isOurFile = receipt?.original === null && !isLink;
  if (receipt?.written === hashOf(text) && (isOurFile || receipt.original !== null))
    return receipt.original ?? undefined;

  const { file, format, entries } = target;
  const document = new SettingsDocument(file, format, text);
  if (!receipt && !entries.some((entry) => isSurelyOurs(document, entry))) return text;
  const original = receipt && new SettingsDocument(file, format, receipt.original ?? '');
  for (const entry of entries) removeEntry(document, entry, original);
  return isOurFile && /^(?:\{\})?$/.test(document.text.trim()) ? undefined : document.text;
}
