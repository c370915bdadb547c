import { detach } from '../../base/text.ts';
import { HIT, PATH, type Shape } from './shape.ts';

const MAX_VALUES = { table: 64, other: 4000 };
const MAX_COLUMNS = 24;
const MAX_FOLDER_DEPTH = 6;
/** The first few rows with each value are held, so that all of a rare value's can be shown. */
const HELD_ROWS = 6;

/** The ways in which rows fall into groups: by file, by folder at each depth, or by the value in each column. */
export class Facets {
  readonly #shape: Shape | undefined;
  /** For each facet the rows by value, or null once it has too many values to be a grouping. */
  readonly #counts: (Map<string, number> | null)[] = [];
  rows = 0;

  constructor(shape: Shape | undefined) {
    this.#shape = shape;
  }

  /** Counts a row, and says whether it is among the first of some group. */
  add(text: string): boolean {
    const values = this.valuesOf(text);
    const isTable = this.#shape?.kind === 'table';
    let isEarly = false;
    if (values.length > 0) this.rows += 1;
    values.forEach((value, facet) => {
      if (this.#counts[facet] === null) return;
      const counts = this.#counts[facet] ?? new Map<string, number>();
      const count = counts.get(value) ?? 0;
      counts.set(count === 0 ? detach(value) : value, count + 1);
      this.#counts[facet] = counts.size > (isTable ? MAX_VALUES.table : MAX_VALUES.other) ? null : counts;
      isEarly ||= count < (isTable ? HELD_ROWS : 1);
    });
    return isEarly;
  }

  countsOf(facet: number): ReadonlyMap<string, number> | undefined {
    return this.#counts[facet] ?? undefined;
  }

  /** A row's value in each facet. None for a line that is no row. */
  valuesOf(line: string): string[] {
    const [shape, text] = [this.#shape, line.slice(0, 600)];
    if (shape?.kind === 'table') {
      const cells = text.trim().split(shape.separator, MAX_COLUMNS);
      return cells.length < 3 ? [] : cells.map(categoryOf);
    }
    const path = (shape?.kind === 'hits' ? HIT : PATH).exec(text)?.[1];
    if (path === undefined) return [];
    const parts = path.replace(/^\.?\//, '').split(/[/\\]/);
    const folders = Array.from({ length: MAX_FOLDER_DEPTH }, (_, depth) =>
      parts.slice(0, Math.min(depth + 1, Math.max(parts.length - 1, 1))).join('/'),
    );
    return shape?.kind === 'hits' ? [path, ...folders] : folders;
  }
}

/** A short number may be a code or a flag; other numbers are amounts, which make no group. */
function categoryOf(cell: string): string {
  return /^\d{1,3}$/.test(cell) ? cell : cell.replace(/\w*\d[\w.:]*/g, '#').slice(0, 80);
}
