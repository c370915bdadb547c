import { detach } from '../../base/text.ts';
import type { Line, Overflow, Part } from '../text/line.ts';
import type { Template } from '../text/templates.ts';

export type Role =
  /** Nothing but space, or the `--` between a search's groups. */
  | 'blank'
  | 'text'
  /** Opens a section of a document. */
  | 'heading'
  /** Opens a record, such as a commit, a pod or a YAML document. */
  | 'record'
  /** The first row of a table. */
  | 'header'
  | 'row'
  | 'match'
  /** Printed by a search for standing near a match, or by `ls -la` in every folder. */
  | 'context'
  | 'path'
  /** A web page's scripts, styles, navigation and bare tags. */
  | 'boilerplate';

/** A table's column, or one key across all records. */
export interface Column {
  /** Empty once it had too many values to be a category. */
  readonly values: Map<string, Value>;
  lines: number;
  isGivenUp: boolean;
}

/** How many lines have one value in one column. */
export interface Value {
  readonly column: Column;
  lines: number;
}

const NONE: readonly never[] = [];

/** A line of a listing, with its place in the listing's outline. */
export class Entry implements Line {
  readonly number: number;
  readonly template: Template;
  readonly hash: number;
  readonly pinnedAt: number;
  readonly overflow: Overflow | undefined;
  readonly part: Part | undefined;
  readonly banner = undefined;
  readonly isName = false;
  readonly isScript = false;
  text: string;
  stamp: string;
  /** -1 until it is held. */
  index = -1;
  isHeld = false;
  role: Role = 'text';
  /** It starts a row of an HTML table or a term of a definition list, and the rest of that stands under it. */
  opensItem = false;
  /** What it stands under: a heading, a record, a key, a folder or a table's header. */
  parent: Entry | undefined = undefined;
  /** The lines below a record's first that say which record it is. */
  names: readonly Entry[] = NONE;
  /** The file of a match or its context, or a listed path in full. */
  path = '';
  /** Of a row's cells, or of the one field that the line is. */
  values: readonly Value[] = NONE;
  field: Column | undefined = undefined;
  #isDetached = false;

  constructor(line: Line, number: number = line.number, part?: Part) {
    this.number = number;
    this.template = line.template;
    this.hash = line.hash;
    this.pinnedAt = line.pinnedAt;
    this.overflow = line.overflow;
    this.part = part;
    this.text = line.text;
    this.stamp = line.stamp;
  }

  /** Lets go of the block of input that its texts were sliced from, and so do the lines that name it. */
  detach(): void {
    if (this.#isDetached) return;
    this.#isDetached = true;
    this.text = detach(this.text);
    if (this.stamp !== '') this.stamp = detach(this.stamp);
    if (this.path !== '') this.path = detach(this.path);
    this.parent?.detach();
    for (const name of this.names) name.detach();
  }
}

/** Gives each line its role and its parent, as the lines stream by. */
export interface Outliner {
  place(entry: Entry): void;
}

/** The lines with all that names them: each line that they stand under, and the names of those. In order. */
export function withHeadings(entries: readonly Entry[]): Entry[] {
  const needed = new Set<Entry>();
  for (const entry of entries) {
    for (let above: Entry | undefined = entry; above; above = above.parent) {
      needed.add(above);
      for (const name of above.names) if (name.isHeld) needed.add(name);
    }
  }
  return [...needed].sort((a, b) => a.index - b.index);
}

/** The nearest line of this role that the line stands under, or is. */
export function enclosing(entry: Entry, role: Role): Entry | undefined {
  let above: Entry | undefined = entry;
  while (above && above.role !== role) above = above.parent;
  return above;
}

/** The lines from this one to the last that stands under it. */
export function subtreeOf(top: Entry, entries: readonly Entry[]): Entry[] {
  const inside = new Set([top]);
  for (let at = top.index + 1; at < entries.length; at += 1) {
    const entry = entries[at] as Entry;
    if (entry.role === 'blank') continue;
    if (!entry.parent || !inside.has(entry.parent)) break;
    inside.add(entry);
  }
  return [...inside];
}

const LIST_ITEM = /^\s*(?:[-*+•] |\d+[.)] |--?\w|<(?:li|p|dt|tr)\b|\|)/;

/** Whether a line of prose goes on with the paragraph or the item of the line above. */
export function continuesBlock(above: Entry, line: Entry): boolean {
  return above.role === 'text' && line.role === 'text' && line.index === above.index + 1 && !LIST_ITEM.test(line.text);
}
