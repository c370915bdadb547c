// The forms of line that listings are made of: a search hit, a path, a field and a table's row.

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

/** Captures the key and the value. */
export const FIELD =
  /^\s*(?:[-+~] )?"?([A-Za-z_][\w./-]{0,80}(?: [A-Z(][\w()-]{0,20}){0,2})"?(?::(?:\s+|$)|\s*=\s*)(.*)/;
/** These lead the lines of a log, which so look like fields. */
const LABEL = /^(?:error|warning|fatal|failed|ok|note|info|debug|trace|remote|time|level|ts)$|\w(?:error|exception)$/i;

export function isField(line: string): boolean {
  const key = FIELD.exec(line)?.[1];
  return key !== undefined && !LABEL.test(key);
}

/** A separator inside quotes separates nothing. */
export function cellsOf(line: string, separator: RegExp): string[] {
  const text = line.includes('"') ? line.replace(/"[^"]*"/g, (cell) => cell.replace(/[,;]/g, ' ')) : line;
  return text.trim().split(separator);
}
