import { detach } from '../../base/text.ts';
import type { Line } from '../text/line.ts';
import { HIT, PATH, type Shape } from './shape.ts';

/** One way in which rows fall into groups: by file, by folder at one depth, or by the value in one column. */
export interface Facet {
  /** Empty once it had too many values to be a grouping. */
  readonly tallies: Map<string, Tally>;
  isGivenUp: boolean;
}

/** The rows that have one value in one facet. */
export interface Tally {
  readonly facet: Facet;
  rows: number;
}

/** The first few rows with each value of a column are held, so that all of a rare value's can be shown. */
const TABLE = { values: 64, heldRows: 6 };
const PATHS = { values: 4000, heldRows: 1 };
const MAX_COLUMNS = 24;
const MAX_FOLDER_DEPTH = 5;
const READ_CHARS = 600;

/** Sorts the rows of a listing into groups as they stream by. */
export class Facets {
  readonly #shape: Shape | undefined;
  readonly #facets: Facet[] = [];
  readonly #ranks = new Map<number, number>();
  rows = 0;

  constructor(shape: Shape | undefined) {
    this.#shape = shape;
  }

  /** Counts a line, and tells whether it is among the first rows of a group. */
  add(line: Line): boolean {
    const values = this.#valuesOf(line);
    const limits = this.#shape?.kind === 'table' ? TABLE : PATHS;
    let rank = Number.POSITIVE_INFINITY;
    for (let at = 0; at < values.length; at += 1) {
      this.#facets[at] ??= { tallies: new Map(), isGivenUp: false };
      const facet = this.#facets[at] as Facet;
      if (facet.isGivenUp) continue;
      const tally = facet.tallies.get(values[at] as string) ?? { facet, rows: 0 };
      if (tally.rows === 0) facet.tallies.set(detach(values[at] as string), tally);
      if (tally.rows++ < limits.heldRows) rank = Math.min(rank, facet.tallies.size);
      facet.isGivenUp = facet.tallies.size > limits.values;
      if (facet.isGivenUp) facet.tallies.clear();
    }
    if (values.length > 0) this.rows += 1;
    if (Number.isFinite(rank)) this.#ranks.set(line.number, rank);
    return Number.isFinite(rank);
  }

  /** If the line is among the first rows of a group, how many groups of that sort there were by then. */
  rankOf(line: Line): number {
    return this.#ranks.get(line.number) ?? Number.POSITIVE_INFINITY;
  }

  /** It is a hit, a path or a line of a table. */
  isRow(line: Line): boolean {
    return this.#valuesOf(line).length > 0;
  }

  groupsOf(line: Line): Tally[] {
    return this.#valuesOf(line).flatMap((value, at) => this.#facets[at]?.tallies.get(value) ?? []);
  }

  /** A row's value in each facet. None for a line that is no row. */
  #valuesOf(line: Line): string[] {
    const shape = this.#shape;
    if (!shape || shape.kind === 'prose') return [];
    const text = line.text.slice(0, READ_CHARS);
    if (shape?.kind === 'table') {
      const cells = text.trim().split(shape.separator, MAX_COLUMNS);
      return cells.length < 3 ? [] : cells.map((cell, at) => (this.#facets[at]?.isGivenUp ? '' : categoryOf(cell)));
    }
    const path = (shape?.kind === 'hits' ? HIT : PATH).exec(text)?.[1];
    if (path === undefined) return [];
    const folders = foldersOf(path);
    if (shape?.kind === 'hits') return [path, ...folders];
    // A file at the top stands for itself.
    return folders.length > 0 ? folders : [path];
  }
}

/** From the top down. */
function foldersOf(path: string): string[] {
  const separator = path.includes('/') ? '/' : '\\';
  const folders: string[] = [];
  let end = path.indexOf(separator, path.startsWith('./') ? 2 : 1);
  for (; end >= 0 && folders.length < MAX_FOLDER_DEPTH; end = path.indexOf(separator, end + 1))
    folders.push(path.slice(0, end));
  return folders;
}

/** A short number may be a code or a flag; other numbers are amounts, which make no group. */
function categoryOf(cell: string): string {
  return /^\d{1,3}$/.test(cell) ? cell : cell.replace(/\b\w*\d[\w.:]*/g, '#').slice(0, 80);
}
