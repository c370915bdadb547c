import { detach } from '../../base/text.ts';
import type { Line } from '../lines/line.ts';
import { HIT, PATH, type Shape } from './shape.ts';

/** The rows that have one value in one facet. */
export interface Tally {
  rows: number;
}

/** The first few rows with each value of a column are held, so that all of a rare value's can be shown. */
const TABLE = { values: 64, heldRows: 6 };
const PATHS = { values: 4000, heldRows: 1 };
const MAX_COLUMNS = 24;
const MAX_FOLDER_DEPTH = 5;

/** The ways in which rows fall into groups: by file, by folder at each depth, or by the value in each column. */
export class Facets {
  readonly #shape: Shape | undefined;
  /** For each facet the rows by value, or null once it has too many values to be a grouping. */
  readonly #tallies: (Map<string, Tally> | null)[] = [];
  rows = 0;

  constructor(shape: Shape | undefined) {
    this.#shape = shape;
  }

  /** Counts a line, and marks it if it is a row, and if it is among the first of some group. */
  add(line: Line): void {
    const values = this.valuesOf(line.text);
    const limits = this.#shape?.kind === 'table' ? TABLE : PATHS;
    line.isRow = values.length > 0;
    if (line.isRow) this.rows += 1;
    for (let facet = 0; facet < values.length; facet += 1) {
      const value = values[facet] as string;
      if (this.#tallies[facet] === undefined) this.#tallies[facet] = new Map();
      const tallies = this.#tallies[facet];
      if (!tallies) continue;
      const tally = tallies.get(value) ?? { rows: 0 };
      if (tally.rows === 0) tallies.set(detach(value), tally);
      if (tally.rows++ < limits.heldRows) line.opensGroup = true;
      if (tallies.size > limits.values) this.#tallies[facet] = null;
    }
  }

  talliesOf(facet: number): ReadonlyMap<string, Tally> | undefined {
    return this.#tallies[facet] ?? undefined;
  }

  /** A row's value in each facet. None for a line that is no row. */
  valuesOf(line: string): string[] {
    const shape = this.#shape;
    const text = line.slice(0, 600);
    if (shape?.kind === 'table') {
      const cells = text.trim().split(shape.separator, MAX_COLUMNS);
      return cells.length < 3 ? [] : cells.map(categoryOf);
    }
    const path = (shape?.kind === 'hits' ? HIT : PATH).exec(text)?.[1];
    if (path === undefined) return [];
    const values = shape?.kind === 'hits' ? [path] : [];
    // Each folder from the top down, and for a shallow path its deepest again. A file at the top stands for itself.
    let end = path.startsWith('./') ? 1 : 0;
    let folder = path;
    for (let depth = 0; depth < MAX_FOLDER_DEPTH; depth += 1) {
      if (end >= 0) end = path.indexOf(path.includes('/') ? '/' : '\\', end + 1);
      if (end >= 0) folder = path.slice(0, end);
      values.push(folder);
    }
    return values;
  }
}

/** A short number may be a code or a flag; other numbers are amounts, which make no group. */
function categoryOf(cell: string): string {
  return /^\d{1,3}$/.test(cell) ? cell : cell.replace(/\w*\d[\w.:]*/g, '#').slice(0, 80);
}
