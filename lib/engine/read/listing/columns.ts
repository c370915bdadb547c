// The columns of a listing: a table's own, the fields of its records, and its other lines as they are.
import type { Shape } from '../../classify/shape.ts';
import { type Column, type ColumnHead, columnOf } from '../../signals/columns.ts';
import { type KeyMeaning, traitsOfKey } from '../../signals/keys.ts';
import { cellsOf, FIELD, isField } from '../../signals/rows.ts';
import { BLANK } from '../../signals/vocabulary.ts';
import { type Entry, recordAround } from './entry.ts';
import { placeCharsOf } from './files.ts';

const MOST = { keys: 2000, cells: 24, amounts: 6 };
/** As in `- button "Save"` and `resolved "https://…"`. Such items are compared with those of their kind. */
const ITEM_KIND = /^\s*(?:- ([a-z]+)|(?:\w+=\S+ )?([a-z]+)(?= "))/;
const READ_CHARS = 600;
const AMOUNT = /(?<![^\s,;|])\d{1,15}(?:\.\d+)?[KMGT]?(?:i?B|ms|s|%)?(?![^\s,;|])/g;

/** Gathers values by their key. */
export class Cells {
  readonly #byKey = new Map<string, { values: string[]; offsets: number[] }>();

  add(key: string, value: string, { start }: Entry): void {
    let cells = this.#byKey.get(key);
    if (!cells && this.#byKey.size < MOST.keys) {
      cells = { values: [], offsets: [] };
      this.#byKey.set(key, cells);
    }
    cells?.values.push(value);
    cells?.offsets.push(start);
  }

  columns(headOf: (key: string, values: readonly string[]) => ColumnHead): Column[] {
    return [...this.#byKey].map(([key, { values, offsets }]) =>
      columnOf(
        headOf(key, values),
        values.length,
        (nth) => values[nth] as string,
        (nth) => offsets[nth] as number,
      ),
    );
  }
}

/** `fields` may hold those of markup already. */
export function columnsOf(
  entries: readonly Entry[],
  shape: Shape | undefined,
  records: number,
  fields: Cells,
): Column[] {
  const kind = shape?.kind;
  // In prose, failure words are ordinary and no line is like another.
  if (kind === 'html' || kind === 'help' || kind === 'sentences' || (kind === 'document' && records === 0)) return [];
  const [cells, texts, amounts] = [new Cells(), new Cells(), new Cells()];
  const hasOwnFields = kind === 'xml' || kind === 'literal';
  const hasRows = kind === 'table' || kind === 'hits' || kind === 'paths';
  let names: string[] = [];
  for (const entry of entries) {
    const { role, parent } = entry;
    const text = entry.text.slice(0, READ_CHARS);
    if (shape?.kind === 'table' && (role === 'row' || role === 'header')) {
      const row = cellsOf(text, shape.separator);
      if (role === 'header' && !/\b\d/.test(text)) names = row;
      else
        for (let at = 0; at < row.length && at < MOST.cells; at += 1)
          cells.add(`${at}`, unquoted(row[at] as string), entry);
    } else if (role === 'match') texts.add('match', text.slice(placeCharsOf(entry)), entry);
    else if (role === 'text' || role === 'record' || role === 'path') {
      // What people write may quote an `Error:`, which is no field of its record.
      const mayBeField =
        !hasRows && !hasOwnFields && (parent || role === 'record') && (/^[\sa-z]/.test(text) || isField(text));
      const field = mayBeField && !isQuotedItem(text) ? FIELD.exec(text) : null;
      if (field) fields.add(field[1] as string, unquoted(field[2] ?? ''), entry);
      // Each commit's message is unlike the others, which makes none of them odd. So such text is compared apart.
      const isInside = role === 'text' && recordAround(entry) !== undefined;
      const isCompared = isInside ? !field && !hasOwnFields && kind !== 'document' : role !== 'path';
      const item = isInside && isCompared ? ITEM_KIND.exec(text) : null;
      if (item) texts.add(`- ${item[1] ?? item[2]}`, text.slice(item[0].length).trim(), entry);
      else if (isCompared && !BLANK.test(text)) texts.add(isInside ? 'inside' : role, text.trim(), entry);
      // Rows that end in a path may differ in what they say of it.
      if (role === 'path' && text.endsWith(entry.path) && text.length > entry.path.length)
        texts.add('lead', text.slice(0, -entry.path.length).trim(), entry);
      if (records === 0)
        text
          .match(AMOUNT)
          ?.slice(0, MOST.amounts)
          .forEach((amount, at) => void amounts.add(`${at}`, amount, entry));
    }
  }
  const head = (key: string, meaning: KeyMeaning, holders: number): ColumnHead => ({
    key,
    meaning,
    inError: false,
    records: holders,
  });
  const keyed = (key: string, holders: number): ColumnHead => head(key, traitsOfKey(key).meaning, holders);
  return [
    ...cells.columns((at, values) => {
      const named = keyed(names[Number(at)] ?? '', entries.length);
      // A column of free text says what happened, whatever it is called.
      return named.meaning === 'plain' && values.slice(0, 20).every((value) => / \D/.test(value))
        ? { ...named, meaning: 'message' }
        : named;
    }),
    ...fields.columns((key) => keyed(key, records)),
    ...texts.columns((key) => {
      // Among rows, any other line is a rare one.
      if (key === 'text') return head(hasRows ? key : '', 'message', entries.length);
      if (ITEM_KIND.test(key)) return head(key, 'plain', records);
      if (key === 'lead') return head('', 'message', entries.length);
      // A match is source text, and a record's own text may quote any error.
      return head('', key === 'match' ? 'name' : 'plain', records);
    }),
    ...amounts.columns(() => head('', 'plain', entries.length)).map((column) => ({ ...column, values: [] })),
  ];
}

const isQuotedItem = (text: string): boolean => text.includes('"') && ITEM_KIND.exec(text)?.[2] !== undefined;

const unquoted = (cell: string): string =>
  cell.length > 1 && cell.startsWith('"') && cell.endsWith('"') ? cell.slice(1, -1) : cell;
