import type { Line } from '../../input/lines.ts';
import type { Draft } from '../../tree.ts';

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

/** A line of a listing, with its place in the listing's outline. */
export interface Entry extends Line {
  readonly role: Role;
  /** What it stands under: a heading, a record, a key, a folder or a table's header. */
  readonly parent: Entry | undefined;
  /** The lines below a record's first that say which record it is. */
  readonly names: readonly Entry[];
  /** The file of a match or its context, or a listed path in full. */
  readonly path: string;
  /** It starts a row of an HTML table or a term of a definition list, and the rest of that stands under it. */
  readonly opensItem: boolean;
}

export type OpenEntry = Draft<Entry>;

const NO_NAMES: readonly Entry[] = [];

export function entryOf({ start, end, index, number, stamp, whole, text, before, after }: Line): OpenEntry {
  // biome-ignore format: one line for the fields of a line, and one for those of an entry
  return {
    start, end, index, number, stamp, whole, text, before, after, template: undefined,
    role: text.trim() === '' ? 'blank' : 'text', parent: undefined, names: NO_NAMES, path: '', opensItem: false,
  };
}

/** The line and each that it stands under, the innermost first. */
export function pathFrom(entry: Entry | undefined): Entry[] {
  const path: Entry[] = [];
  for (let above = entry; above; above = above.parent) path.push(above);
  return path;
}

/** The first line of the record that a line is in. */
export function recordAround(entry: Entry): Entry | undefined {
  let above: Entry | undefined = entry;
  while (above && above.role !== 'record') above = above.parent;
  return above;
}

const LIST_ITEM = /^\s*(?:[-*+•] |\d+[.)] |--?\w|<(?:li|p|dt|tr)\b|\|)/;

/** Whether a line of prose goes on with the paragraph or the item of the line above. */
export function continuesBlock(above: Entry, line: Entry): boolean {
  return above.role === 'text' && line.role === 'text' && line.index === above.index + 1 && !LIST_ITEM.test(line.text);
}
