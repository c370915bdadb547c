import { PRODUCT } from '../../base/version.ts';
import { findHooks, isOurServer } from '../common/commands.ts';
import { asList, type Entry } from '../common/setup.ts';
import type { SettingsDocument } from './document.ts';
import type { Path } from './formats/editing.ts';

/** Whether the document has an entry that only we can have written. A plain item may be the user's own. */
export function isSurelyOurs(document: SettingsDocument, entry: Entry): boolean {
  return (entry.kind !== 'item' || entry.value === PRODUCT) && placeOf(document, entry) !== undefined;
}

/** Adds an entry, or brings it up to date where it is: Codex ties its trust to a hook's position. */
export function addEntry(document: SettingsDocument, entry: Entry): void {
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
export function removeEntry(document: SettingsDocument, entry: Entry, original: SettingsDocument | undefined): void {
  if (entry.kind === 'item' && original && placeOf(original, entry)) return;
  for (let path = placeOf(document, entry); path; path = placeOf(document, entry)) {
    let parent = path.slice(0, -1);
    while (
      parent.length > 0 &&
      Object.keys(document.at(parent) ?? {}).length === 1 &&
      original?.at(parent) === undefined
    ) {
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
