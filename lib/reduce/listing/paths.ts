// Searches and lists of files: which file a line is about, and in what order to show files so that all folders are seen.
import type { Entry, Outliner } from './entry.ts';

const READ_CHARS = 400;
/** `git grep REV` puts the revision first, and Windows a drive. */
const LEAD = /(?:[^\s:]{1,80}:)??/.source;
const NUMBERED = new RegExp(`^(${LEAD}[^\\s:]*?[^\\s:.]\\.[A-Za-z]\\w{0,9})(?:(:)\\d+:|-\\d+-)`);
/** A file with no extension, or with a space in its name. */
const ODD_NUMBERED = new RegExp(`^(${LEAD}[A-Za-z./~][^\\s:]*|[\\w./~][^:\\t]{1,200}\\.[A-Za-z]\\w{0,9})(:)\\d+:`);
const UNNUMBERED = new RegExp(`^(${LEAD}[^\\s:]*?[^\\s:.]\\.[A-Za-z]\\w{0,9})(?:(:)(?![:\\d])|-(?=\\s|$))`);
/** A search of one file, or one that heads each file's hits with its name. */
const NUMBER_ONLY = /^()\d{1,7}(?:(:)(?!\d\d:)|-(?!\d\d-))/;
const PATH = /(?:^|\s)((?:[A-Z]:)?(?:[\w@.~$+[\]()-]{0,120}[/\\])+[^\s/\\]*)\s*$/;
const DEPENDENCY_FOLDER =
  /(?:^|[/\\])(node_modules|vendor|bower_components|site-packages|\.?venv|\.tox|Pods|\.git|__pycache__)[/\\]/;

export interface Hit {
  /** Empty if the line does not name it. */
  readonly path: string;
  readonly isMatch: boolean;
}

/** Reads a line of a search. `lastPath` is the file of the line before, which settles what is ambiguous. */
export function hitIn(line: string, lastPath: string, isSearch: boolean): Hit | undefined {
  if (lastPath !== '' && line.startsWith(lastPath)) {
    const mark = line[lastPath.length];
    if (mark === ':' || mark === '-') return { path: lastPath, isMatch: mark === ':' };
  }
  const text = line.slice(0, READ_CHARS);
  const found = NUMBER_ONLY.exec(text) ?? NUMBERED.exec(text) ?? ODD_NUMBERED.exec(text) ?? UNNUMBERED.exec(text);
  if (!found) return undefined;
  // With no line number, "a.txt: not found" is more often a program's remark than a hit.
  const isRemark = !isSearch && !/\d[:-]$/.test(found[0]) && /^ \w/.test(text.slice(found[0].length));
  return isRemark ? undefined : { path: found[1] as string, isMatch: found[2] !== undefined };
}

/** The path that a line ends with. */
export function pathIn(line: string): string | undefined {
  return PATH.exec(line.slice(0, READ_CHARS))?.[1];
}

export class HitOutliner implements Outliner {
  #lastPath = '';
  #heading: Entry | undefined;
  #previous: Entry | undefined;

  place(entry: Entry): void {
    const previous = this.#previous;
    this.#previous = entry;
    if (entry.role === 'blank' || entry.text === '--') {
      entry.role = 'blank';
      return;
    }
    const hit = hitIn(entry.text, this.#lastPath, true);
    if (!hit) return;
    entry.role = hit.isMatch ? 'match' : 'context';
    this.#lastPath = hit.path;
    if (hit.path === '' && previous?.role === 'text') {
      this.#heading = /^\S+$/.test(previous.text) ? previous : undefined;
      if (this.#heading) previous.role = 'heading';
    }
    if (hit.path === '') entry.parent = this.#heading;
    entry.path = hit.path || (this.#heading?.text ?? '');
  }
}

export class PathOutliner implements Outliner {
  /** The line that names the folder of the bare names below it. */
  #folder: Entry | undefined;
  #startsParagraph = true;

  place(entry: Entry): void {
    const startsParagraph = this.#startsParagraph;
    this.#startsParagraph = entry.role === 'blank';
    const { text, template } = entry;
    if (entry.role === 'blank') this.#folder = undefined;
    else if (startsParagraph && text.endsWith(':') && /^[.~]|^\S*[/\\]|^\S+$/.test(text)) {
      this.#folder = entry;
      entry.role = 'heading';
      entry.path = `${text.slice(0, -1)}/`;
    } else if (/^total \d|\s\.\.?$/.test(text)) {
      entry.role = 'context';
      entry.parent = this.#folder;
    } else if (template.grade === 0 || !/^\S+: /.test(text)) {
      // A name at the top has no slash to tell it by.
      const path = this.#folder
        ? this.#folder.path + text.replace(/^.*\s/, '')
        : (pathIn(text) ?? /^\S+$/.exec(text)?.[0]);
      if (path === undefined) return;
      entry.role = 'path';
      entry.parent = this.#folder;
      entry.path = path;
    }
  }
}

/** With its final slash. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** The folder of dependencies that a path lies in, such as `node_modules`. Its first `from` characters do not count. */
export function dependencyFolderOf(path: string, from = 0): string | undefined {
  return DEPENDENCY_FOLDER.exec(from > 0 ? path.slice(from) : path)?.[1];
}

/** The deepest folder that holds all these paths. */
export function commonFolderOf(entries: readonly Entry[]): string {
  let folder = folderOf(entries[0]?.path ?? '');
  for (const { path } of entries) while (!path.startsWith(folder)) folder = folderOf(folder.slice(0, -1));
  return folder;
}

interface Folder {
  readonly files: Entry[];
  readonly folders: Map<string, Folder>;
}

/** Each folder takes turns with its siblings, at every depth. So a large folder never hides a small one. */
export function inFairOrder(entries: readonly Entry[]): Entry[] {
  const root: Folder = { files: [], folders: new Map() };
  for (const entry of entries) {
    let folder = root;
    for (const name of entry.path.split(/[/\\]/, 32).slice(0, -1)) {
      const inner = folder.folders.get(name) ?? { files: [], folders: new Map() };
      folder.folders.set(name, inner);
      folder = inner;
    }
    folder.files.push(entry);
  }
  const orderOf = ({ files, folders }: Folder): Entry[] => byTurns([files, ...[...folders.values()].map(orderOf)]);
  return orderOf(root);
}

/** The first of each list, then the second of each, and so on. */
export function byTurns<Item>(lists: Iterable<readonly Item[]>): Item[] {
  const turns: Item[][] = [];
  for (const list of lists) {
    list.forEach((item, turn) => {
      turns[turn] ??= [];
      turns[turn].push(item);
    });
  }
  return turns.flat();
}
