// Searches and lists of files: which file each line is about.
import { hitIn, pathIn } from '../../signals/rows.ts';
import type { Entry, OpenEntry } from './entry.ts';

const DEPENDENCIES = /(node_modules|vendor|bower_components|site-packages|\.?venv|\.tox|Pods|\.git|__pycache__)/.source;
const DEPENDENCY_FOLDER = new RegExp(`(?:^|[/\\\\])${DEPENDENCIES}[/\\\\]`);
const DRAWN_FOLDER = new RegExp(`(?:^|[\\s/])${DEPENDENCIES}/?$`);
/** With fewer lines of the project's own, the dependencies are probably what was looked for. */
export const LEAST_OWN_LINES = 5;
/** Such as `find: './a': Permission denied`. */
const REMARK = /^\S+: .*\s/;

export function outlineHits(entries: readonly OpenEntry[]): void {
  let lastPath = '';
  let heading: OpenEntry | undefined;
  for (const entry of entries) {
    if (entry.text === '--') entry.role = 'blank';
    const hit = entry.role === 'blank' ? undefined : hitIn(entry.text, lastPath, true);
    if (!hit) continue;
    entry.role = hit.isMatch ? 'match' : 'context';
    lastPath = hit.path;
    const previous = entries[entry.index - 1];
    if (hit.path === '' && previous?.role === 'text') {
      heading = /^\S+$/.test(previous.text) ? previous : undefined;
      if (heading) heading.role = 'heading';
    }
    if (hit.path === '') entry.parent = heading;
    entry.path = hit.path || (heading?.text ?? '');
  }
}

export function outlinePaths(entries: readonly OpenEntry[]): void {
  /** The line that names the folder of the bare names below it. */
  let folder: Entry | undefined;
  for (const entry of entries) {
    const { text, index } = entry;
    const startsParagraph = index === 0 || entries[index - 1]?.role === 'blank';
    if (entry.role === 'blank') folder = undefined;
    else if (startsParagraph && text.endsWith(':') && /^[.~]|^\S*[/\\]|^\S+$/.test(text)) {
      folder = Object.assign(entry, { role: 'heading', path: `${text.slice(0, -1)}/` });
    } else if (/^total \d|\s\.\.?$/.test(text)) Object.assign(entry, { role: 'context', parent: folder });
    else if (!REMARK.test(text)) {
      // A name at the top has no slash to tell it by.
      const path = folder ? folder.path + text.replace(/^.*\s/, '') : (pathIn(text) ?? /^\S+$/.exec(text)?.[0]);
      if (path !== undefined) Object.assign(entry, { role: 'path', parent: folder, path });
    }
  }
}

export const isFileRow = ({ role }: Entry): boolean => role === 'match' || role === 'path';

/** With its final slash. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** For each line in a folder of dependencies, such as `node_modules`, that folder's name. */
export function dependenciesAmong(entries: readonly Entry[]): Map<Entry, string> {
  const rows = entries.filter(isFileRow);
  // Where all of it lies in a dependency, that is what was asked for.
  let root = folderOf(rows[0]?.path ?? '');
  for (const { path } of rows) while (!path.startsWith(root)) root = folderOf(root.slice(0, -1));
  const dependencies = new Map<Entry, string>();
  /** In a tree of files, a folder is a line of its own. */
  const drawn = new Map<Entry | undefined, string>();
  for (const entry of entries) {
    const { path, parent, role, index } = entry;
    const opened = path === '' && parent?.index === index - 1 && DRAWN_FOLDER.exec(parent.text.slice(-20))?.[1];
    if (opened) drawn.set(parent, opened);
    const isDrawnIn = drawn.size > 0 && role === 'text' && parent;
    const folder =
      path !== ''
        ? DEPENDENCY_FOLDER.exec(path.slice(root.length))?.[1]
        : isDrawnIn && (dependencies.get(parent) ?? drawn.get(parent));
    if (folder) dependencies.set(entry, folder);
  }
  return dependencies;
}

/** The length of the file and line number that lead a line of a search. */
export function placeCharsOf({ text, path, role }: Entry): number {
  if (role !== 'match' && role !== 'context') return 0;
  const file = text.startsWith(path) ? path.length : 0;
  return file + (/^[:-]?(?:\d+[:-])?/.exec(text.slice(file, file + 12))?.[0].length ?? 0);
}
