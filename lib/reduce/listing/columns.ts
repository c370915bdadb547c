import { detach } from '../../base/text.ts';
import type { Entry } from './entry.ts';
import { cellsOf, FIELD, type Shape } from './shape.ts';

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

const MAX_VALUES = 64;
const MAX_CELLS = 24;
const MAX_KEYS = 2000;
/** So many lines of each value are held, so that all of a rare value's can be shown. */
const HELD_LINES = 6;
const READ_CHARS = 600;
const XML_FIELD = /^\s*<([\w:.-]{1,80})(?:>([^<]*))?/;

/** Counts the values of a table's columns, or of records' fields, as the lines stream by. */
export class Columns {
  readonly #shape: Shape | undefined;
  readonly #columns = new Map<string | number, Column>();

  constructor(shape: Shape | undefined) {
    this.#shape = shape;
  }

  /** Counts a line, and tells whether it is among the first with one of its values. */
  add(entry: Entry): boolean {
    let isAmongFirst = false;
    for (const [key, cell] of this.#cellsOf(entry)) {
      const column = this.#columns.get(key) ?? this.#create(key);
      if (!column) continue;
      column.lines += 1;
      if (column.isGivenUp) continue;
      const category = categoryOf(cell);
      const value = column.values.get(category) ?? { column, lines: 0 };
      if (value.lines === 0) column.values.set(detach(category), value);
      if (value.lines++ < HELD_LINES) isAmongFirst = true;
      column.isGivenUp = column.values.size > MAX_VALUES;
      if (column.isGivenUp) column.values.clear();
    }
    return isAmongFirst;
  }

  valuesOf(entry: Entry): Value[] {
    return this.#cellsOf(entry).flatMap(([key, cell]) => {
      const column = this.#columns.get(key);
      return (column && !column.isGivenUp && column.values.get(categoryOf(cell))) || [];
    });
  }

  /** The column of a line that is one field. */
  fieldOf(entry: Entry): Column | undefined {
    const key = entry.role === 'row' ? undefined : this.#cellsOf(entry)[0]?.[0];
    return key === undefined ? undefined : this.#columns.get(key);
  }

  #create(key: string | number): Column | undefined {
    if (this.#columns.size >= MAX_KEYS) return undefined;
    const column = { values: new Map(), lines: 0, isGivenUp: false };
    this.#columns.set(typeof key === 'string' ? detach(key) : key, column);
    return column;
  }

  #cellsOf({ role, text, parent }: Entry): (readonly [key: string | number, cell: string])[] {
    const shape = this.#shape;
    const start = text.slice(0, READ_CHARS);
    if (shape?.kind === 'table')
      return role === 'row' ? [...cellsOf(start, shape.separator).slice(0, MAX_CELLS).entries()] : [];
    const field = role === 'text' && parent && (shape?.kind === 'xml' ? XML_FIELD : FIELD).exec(start);
    return field ? [[field[1] as string, field[2] ?? '']] : [];
  }
}

/** A short number may be a code or a count; other numbers are amounts, which make no category. */
function categoryOf(cell: string): string {
  return /^\d{1,3}$/.test(cell) ? cell : cell.replace(/\b\w*\d[\w.:]*/g, '#').slice(0, 80);
}
