import { CompressorError } from '../../base/errors.ts';
import { hashOf } from '../../base/hash.ts';
import { PRODUCT } from '../../base/version.ts';
import { fillPlugin, findHooks, hasPluginMark, isOurServer } from '../common/commands.ts';
import { asList, type Entry, type SettingsFile, type Target } from '../common/setup.ts';
import { SettingsDocument } from './document.ts';
import type { Path } from './formats/editing.ts';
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

export function planInstall(target: Target, found: Found, readPlugin: (name: string) => string): Change {
  const { file } = target;
  const original = withoutUs(target, found);
  let after: string | undefined;
  if ('entries' in target) {
    after = target.entries.every((entry) => entry.unwanted) ? original : withUs(target, found.text, original);
  } else if (original !== undefined) {
    throw new CompressorError('BAD_FILE', `${file} is there already, and is not ours`);
  } else if ('text' in target) {
    after = target.text;
  } else {
    after = target.settings ? fillPlugin(readPlugin(target.source), target.settings) : readPlugin(target.source);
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
  if (!('entries' in target)) return hasPluginMark(text) ? undefined : text;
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

/** Whether the document has an entry that only we can have written. A plain item may be the user's own. */
function isSurelyOurs(document: SettingsDocument, entry: Entry): boolean {
  return (entry.kind !== 'item' || entry.value === PRODUCT) && placeOf(document, entry) !== undefined;
}

/** Adds an entry, or brings it up to date where it is: Codex ties its trust to a hook's position. */
function addEntry(document: SettingsDocument, entry: Entry): void {
  const setFields = (path: Path, fields: object): void => {
    for (const [key, value] of Object.entries(fields)) document.set([...path, key], value);
  };
  const present = document.at(entry.path);
  if (entry.kind === 'server') {
    if (present === undefined) document.set(entry.path, entry.fields);
    else if (isOurServer(present)) setFields(entry.path, entry.fields);
  } else if (entry.kind === 'hook') {
    const [found] = findHooks(present);
    const { matcher, handler } = entry;
    if (found) setFields([...entry.path, found.group, 'hooks', found.index], handler);
    else document.append(entry.path, { ...(matcher && { matcher }), hooks: [handler] });
  } else if (!asList(present).includes(entry.value) && (Array.isArray(present) || !entry.needsList)) {
    document.append(entry.path, entry.value);
  }
}

/** Removes an entry, and the tables that held nothing else. Whatever was in `original`, before the install, stays. */
function removeEntry(document: SettingsDocument, entry: Entry, original: SettingsDocument | undefined): void {
  if (entry.kind === 'item' && original && placeOf(original, entry)) return;
  const goesWithItsMember = (table: Path): boolean =>
    Object.keys(document.at(table) ?? {}).length === 1 && original?.at(table) === undefined;
  for (let path = placeOf(document, entry); path; path = placeOf(document, entry)) {
    let parent = path.slice(0, -1);
    while (parent.length > 0 && goesWithItsMember(parent)) {
      [path, parent] = [parent, parent.slice(0, -1)];
    }
    document.remove(path);
  }
}

function placeOf(document: SettingsDocument, entry: Entry): Path | undefined {
  const present = document.at(entry.path);
  if (entry.kind === 'server') return isOurServer(present) ? entry.path : undefined;
  if (entry.kind === 'hook') {
    const [found] = findHooks(present);
    return found && [...entry.path, found.group, ...(found.isAlone ? [] : ['hooks', found.index])];
  }
  const index = asList(present).indexOf(entry.value);
  return index < 0 ? undefined : [...entry.path, index];
}
