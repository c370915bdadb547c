import { counted } from '../../base/text.ts';
import type { Entry } from '../read/listing/entry.ts';
import { folderOf } from '../read/listing/files.ts';

/** A shorter gap is not worth the words. */
const LEAST_CHARS = 120;

/** Says what a gap holds, from running totals over the lines. A gap with lines that were dropped or thinned out gets no words. */
export class GapContents {
  readonly #entries: readonly Entry[];
  readonly #totalLines: number;
  /** The matches or paths in order, and for each how many files or folders were begun up to it. */
  readonly #rows: Entry[];
  readonly #groupsBegun: number[] = [];
  readonly #dependencyName: string;
  /** Each gives the total before a line's index. */
  readonly #before: Record<'chars' | 'rows' | 'dependencies' | 'records' | 'headings', Uint32Array>;

  constructor(entries: readonly Entry[], totalLines: number, dependencies: ReadonlyMap<Entry, string>) {
    const isRow = (entry: Entry): boolean =>
      entry.role === 'match' ||
      entry.role === 'path' ||
      (dependencies.size > 0 && entry.role === 'text' && dependencies.has(entry));
    this.#entries = entries;
    this.#totalLines = totalLines;
    this.#rows = entries.filter(isRow);
    this.#rows.forEach((row, at) => {
      const isNew = groupOf(row) !== groupOf(this.#rows[at - 1]);
      this.#groupsBegun.push((this.#groupsBegun[at - 1] ?? 0) + Number(isNew));
    });
    const [name = '', other] = new Set(dependencies.values());
    this.#dependencyName = other ? 'dependencies and caches' : name;
    const totals = (): Uint32Array => new Uint32Array(entries.length + 1);
    const [chars, rows, inDependencies, records, headings] = [totals(), totals(), totals(), totals(), totals()];
    for (const entry of entries) {
      const { index, text, role, path } = entry;
      chars[index + 1] = (chars[index] as number) + text.length;
      rows[index + 1] = (rows[index] as number) + Number(isRow(entry));
      inDependencies[index + 1] =
        (inDependencies[index] as number) + Number(dependencies.size > 0 && isRow(entry) && dependencies.has(entry));
      records[index + 1] = (records[index] as number) + Number(role === 'record');
      headings[index + 1] = (headings[index] as number) + Number(role === 'heading' && path === '');
    }
    this.#before = { chars, rows, dependencies: inDependencies, records, headings };
  }

  describe(above: Entry | undefined, below: Entry | undefined): string | undefined {
    const [from, to] = [(above?.index ?? -1) + 1, below?.index ?? this.#entries.length];
    const lines = (below?.number ?? this.#totalLines + 1) - (above?.number ?? 0) - 1;
    const within = (before: Uint32Array): number => (before[to] as number) - (before[from] as number);
    if (lines < 2 || lines !== to - from || within(this.#before.chars) < LEAST_CHARS) return undefined;

    const [records, headings] = [within(this.#before.records), within(this.#before.headings)];
    if (records > 0) return records === lines ? undefined : counted(records, 'record');
    const rows = within(this.#before.rows);
    if (rows === 0) return headings > 0 ? counted(headings, 'section') : undefined;

    const first = this.#before.rows[from] as number;
    const isSearch = this.#rows[first]?.role === 'match';
    const noun = isSearch ? (rows === 1 ? 'match' : 'matches') : rows === 1 ? 'path' : 'paths';
    const inDependencies = within(this.#before.dependencies);
    if (inDependencies === rows) return `${rows} ${noun} in ${this.#dependencyName}`;
    if (inDependencies > 0) return `${rows} ${noun}, ${inDependencies} in ${this.#dependencyName}`;
    const groups = 1 + (this.#groupsBegun[first + rows - 1] as number) - (this.#groupsBegun[first] as number);
    const continues = groups === 1 && groupOf(this.#rows[first]) === groupOf(this.#entries[from - 1]);
    if (isSearch) return continues ? `${rows} more ${noun}` : `${rows} ${noun} in ${counted(groups, 'file')}`;
    // A walk may come back to a folder, so folders are not counted.
    return continues ? `${rows} more in this folder` : undefined;
  }
}

function groupOf(row: Entry | undefined): string | undefined {
  return row?.role === 'path' ? folderOf(row.path) : row?.path;
}
