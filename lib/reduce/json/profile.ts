import type { LineTest, ReduceOptions } from '../contract.ts';
import { ContainerEnds, LARGE_CHARS } from './ends.ts';
import { FIRST_OFFSETS, type Field, FieldCounter, poolMaps } from './fields.ts';
import { type Ends, OPEN_OBJECT, type Visitor, WHOLE, walk } from './scan.ts';
import { NumberSample, type TableSpace } from './values.ts';

const MOST_FIELDS = 10_000;
const MOST_GROUPS = 60_000;
export const DEEPEST_SHOWN = 600;
export const MOST_KEPT = 2000;

/** `--keep` and `--drop`, for the members of a document. */
export type Patterns = Pick<ReduceOptions, 'keep' | 'drop'>;

/** What the user asked for a member, given as written: `"key": value`, or up to the bracket for a container. */
export function patternActionFor(member: string, { keep, drop }: Patterns): 'keep' | 'drop' | undefined {
  const matches = (test: LineTest): boolean => test(member) !== undefined;
  return keep.some(matches) ? 'keep' : drop.some(matches) ? 'drop' : undefined;
}

export interface Profile {
  readonly root: Field;
  readonly ends: Ends;
  /** Where the members that `--keep` matches start. */
  readonly keptOffsets: readonly number[];
  readonly values: number;
  /** All the keys and values take at least this many characters, however they are laid out. */
  readonly leastChars: number;
  readonly dropped: number;
  readonly isFull: boolean;
  /** Whether it holds `NaN` or `Infinity`. */
  readonly hasNaN: boolean;
}

/** Reads JSON once and counts what each field holds. It keeps offsets into the input, and no text. */
export class Profiler implements Visitor {
  readonly #space: TableSpace = { fieldsLeft: MOST_FIELDS, groupsLeft: MOST_GROUPS, noted: -1 };
  /** A bare list of strings is read as messages. */
  readonly #root = new FieldCounter('', 'message', this.#space);
  readonly #totals = { ends: new ContainerEnds(), keptOffsets: [] as number[], values: 0, leastChars: 0, dropped: 0 };
  readonly #options: ReduceOptions;
  readonly #patterns: Patterns | undefined;
  #hasNaN = false;
  #text = '';
  #base = 0;
  /** The containers being read. One that is dropped has no field. */
  readonly #open: (FieldCounter | undefined)[] = [];
  #previous: FieldCounter | undefined;

  constructor(options: ReduceOptions, patterns: Patterns | undefined) {
    this.#options = options;
    this.#patterns = patterns;
  }

  /** What has been counted so far. */
  get root(): Field {
    return this.#root;
  }

  finish(): Profile {
    const isFull = this.#space.fieldsLeft <= 0 || this.#space.groupsLeft <= 0;
    poolMaps(this.#root);
    return { ...this.#totals, root: this.#root, isFull, hasNaN: this.#hasNaN };
  }

  /** Every offset that the tables refer to now. */
  offsets(): Set<number> {
    return offsetsOf(this.#root);
  }

  /** The highest grade among the values whose offsets were noted since the last call, or -1 if none was. */
  takeNotedGrade(): number {
    const { noted } = this.#space;
    this.#space.noted = -1;
    return noted;
  }

  /** Whether the text is JSON. Its offsets are counted from `base`. */
  read(text: string, base: number): boolean {
    this.#text = text;
    this.#base = base;
    const isJson = walk(text, this, this.#options) === WHOLE;
    if (!isJson) this.#open.length = 0;
    this.#text = '';
    return isJson;
  }

  open(keyStart: number, keyEnd: number, start: number): void {
    this.#open.push(this.#enter(keyStart, keyEnd, start, start + 1, false));
    this.#previous = undefined;
  }

  close(start: number, end: number, members: number): void {
    const field = this.#open.pop();
    this.#previous = field;
    // A document is held whole anyway, but a stream of records may be endless.
    const isWorthNoting = this.#base === 0 || end - start >= LARGE_CHARS;
    if (isWorthNoting && this.#open.length < DEEPEST_SHOWN) this.#totals.ends.add(this.#base + start, this.#base + end);
    if (!field) return;
    const isObject = this.#text.charCodeAt(start) === OPEN_OBJECT;
    if (isObject) field.objects += 1;
    else field.arrays += 1;
    field.values.addShape(isObject, members, this.#base + start);
  }

  scalar(keyStart: number, keyEnd: number, start: number, end: number): void {
    const field = this.#enter(keyStart, keyEnd, start, end, true);
    this.#previous = field;
    if (!field) return;
    const text = this.#text;
    field.values.addScalar(text, start, end, this.#base + start);
    const first = text.charCodeAt(start);
    const isNotFinite = first === 0x4e || first === 0x49 || (first === 0x2d && text[start + 1] === 'I');
    this.#hasNaN ||= isNotFinite;
    const isNumber = first >= 0x2d && first <= 0x39 && !isNotFinite;
    if (!isNumber || field.meaning === 'id' || field.meaning === 'name' || field.meaning === 'place') return;
    field.numbers ??= new NumberSample();
    const isNoted = field.numbers.add(Number(text.slice(start, end)), this.#base + start);
    if (isNoted) this.#space.noted = Math.max(this.#space.noted, 0);
  }

  #enter(keyStart: number, keyEnd: number, start: number, end: number, isScalar: boolean): FieldCounter | undefined {
    this.#totals.values += 1;
    this.#totals.leastChars += keyEnd - keyStart + end - start + 1;
    const depth = this.#open.length;
    let field = this.#root;
    if (depth > 0) {
      const parent = this.#open[depth - 1];
      const isItem = keyStart === keyEnd;
      if (!parent || (this.#patterns && this.#drops(isItem ? start : keyStart, start, end))) return undefined;
      field = isItem ? parent.item(keyStart, isScalar) : this.#memberOf(parent, keyStart, keyEnd);
    }
    if (field.count++ < FIRST_OFFSETS) {
      field.firstOffsets.push(this.#base + start);
      this.#space.noted = Math.max(this.#space.noted, 0);
    }
    return field;
  }

  #memberOf(parent: FieldCounter, keyStart: number, keyEnd: number): FieldCounter {
    const previous = this.#previous;
    const key = this.#text.slice(keyStart, keyEnd);
    const expected = previous ? previous.nextKey : parent.firstKey;
    if (expected?.key === key) return expected;
    const field = parent.member(key);
    if (previous) previous.nextKey = field;
    else parent.firstKey = field;
    return field;
  }

  #drops(from: number, start: number, end: number): boolean {
    const action = patternActionFor(this.#text.slice(from, end), this.#patterns as Patterns);
    if (action === 'keep' && this.#totals.keptOffsets.length < MOST_KEPT)
      this.#totals.keptOffsets.push(this.#base + start);
    if (action === 'drop') this.#totals.dropped += 1;
    return action === 'drop';
  }
}

function offsetsOf(field: Field, offsets = new Set<number>()): Set<number> {
  for (const offset of [...field.firstOffsets, ...(field.numbers?.offsets ?? [])]) offsets.add(offset);
  for (const group of field.values.groups.values()) for (const offset of group.offsets) offsets.add(offset);
  for (const child of field.children) offsetsOf(child, offsets);
  return offsets;
}
