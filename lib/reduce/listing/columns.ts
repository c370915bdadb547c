import { detach } from '../../base/text.ts';
import type { Column, Entry, Value } from './entry.ts';
import { cellsOf, FIELD, type Shape } from './shape.ts';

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

  /** Counts a line and notes its values on it. Tells whether it is among the first with one of them. */
  add(entry: Entry): boolean {
    const cells = this.#cellsOf(entry);
    if (cells.length === 0) return false;
    const values: Value[] = [];
    for (const [key, cell] of cells) {
      const column = this.#columns.get(key) ?? this.#create(key);
      if (!column) continue;
      column.lines += 1;
      if (entry.role !== 'row') entry.field = column;
      if (!column.isGivenUp) values.push(count(column, categoryOf(cell)));
    }
    entry.values = values;
    return values.some(({ lines }) => lines <= HELD_LINES);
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

function count(column: Column, category: string): Value {
  const value = column.values.get(category) ?? { column, lines: 0 };
  if (value.lines++ === 0) column.values.set(detach(category), value);
  column.isGivenUp = column.values.size > MAX_VALUES;
  if (column.isGivenUp) column.values.clear();
  return value;
}

/** A short number may be a code or a count; other numbers are amounts, which make no category. */
function categoryOf(cell: string): string {
  const start = cell.slice(0, 80);
  return !/\d/.test(start) || /^\d{1,3}$/.test(start) ? start : start.replace(/\b\w*\d[\w.:]*/g, '#');
}
