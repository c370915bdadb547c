import type { LineTest, ReduceOptions } from '../contract.ts';
import { FIRST_SPOTS, Field } from './field.ts';
import { OPEN_OBJECT, type Visitor, WHOLE, walk } from './scan.ts';
import { Spread } from './spread.ts';
import type { Ledger } from './tally.ts';

const MOST_FIELDS = 10_000;
const MOST_ENTRIES = 60_000;
/** Containers from this size have their end noted, so that stepping over them later costs nothing. */
const LARGE_CHARS = 1 << 16;
export const DEEPEST_SHOWN = 600;
export const MOST_KEPT = 2000;

/** `--keep` and `--drop`, for the members of a document. */
export type Patterns = Pick<ReduceOptions, 'keep' | 'drop'>;

/** What the user asked for a member, given as written: `"key": value`, or up to the bracket for a container. */
export function wishFor(member: string, { keep, drop }: Patterns): 'keep' | 'drop' | undefined {
  const matches = (test: LineTest): boolean => test(member) !== undefined;
  return keep.some(matches) ? 'keep' : drop.some(matches) ? 'drop' : undefined;
}

/** Reads JSON once and counts what each field holds. It keeps offsets, called spots, and no text. */
export class Profile implements Visitor {
  readonly ledger: Ledger = { fieldsLeft: MOST_FIELDS, entriesLeft: MOST_ENTRIES, noted: -1 };
  /** A bare list of strings is read as messages. */
  readonly root = new Field('', 'message', this.ledger);
  /** Ends by start, both as spots. */
  readonly largeEnds = new Map<number, number>();
  readonly keptSpots: number[] = [];
  values = 0;
  /** The keys and values read so far take at least this many characters, however they are laid out. */
  leastChars = 0;
  dropped = 0;
  readonly #options: ReduceOptions;
  readonly #patterns: Patterns | undefined;
  #text = '';
  #base = 0;
  /** The containers being read. One that is dropped has no field. */
  readonly #open: (Field | undefined)[] = [];
  #previous: Field | undefined;

  constructor(options: ReduceOptions, patterns: Patterns | undefined) {
    this.#options = options;
    this.#patterns = patterns;
  }

  get isFull(): boolean {
    return this.ledger.fieldsLeft <= 0 || this.ledger.entriesLeft <= 0;
  }

  /** Whether the text is JSON. Its spots are counted from `base`. */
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
    if (end - start >= LARGE_CHARS && this.#open.length < DEEPEST_SHOWN) {
      this.largeEnds.set(this.#base + start, this.#base + end);
    }
    if (!field) return;
    const isObject = this.#text.charCodeAt(start) === OPEN_OBJECT;
    if (isObject) field.objects += 1;
    else field.arrays += 1;
    field.tally.addShape(isObject, members, this.#base + start);
  }

  scalar(keyStart: number, keyEnd: number, start: number, end: number): void {
    const field = this.#enter(keyStart, keyEnd, start, end, true);
    this.#previous = field;
    if (!field) return;
    const text = this.#text;
    field.tally.addScalar(text, start, end, this.#base + start);
    const first = text.charCodeAt(start);
    const isNumber = first >= 0x2d && first <= 0x39;
    if (!isNumber || field.role === 'id' || field.role === 'name' || field.role === 'place') return;
    field.spread ??= new Spread();
    if (field.spread.add(Number(text.slice(start, end)), this.#base + start)) this.#note();
  }

  #enter(keyStart: number, keyEnd: number, start: number, end: number, isScalar: boolean): Field | undefined {
    this.values += 1;
    this.leastChars += keyEnd - keyStart + end - start + 1;
    const depth = this.#open.length;
    let field = this.root;
    if (depth > 0) {
      const parent = this.#open[depth - 1];
      const isItem = keyStart === keyEnd;
      if (!parent || (this.#patterns && this.#drops(isItem ? start : keyStart, start, end))) return undefined;
      field = isItem ? parent.item(keyStart, isScalar) : this.#memberOf(parent, keyStart, keyEnd);
    }
    if (field.count++ < FIRST_SPOTS) {
      field.firstSpots.push(this.#base + start);
      this.#note();
    }
    return field;
  }

  #memberOf(parent: Field, keyStart: number, keyEnd: number): Field {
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
    const wish = wishFor(this.#text.slice(from, end), this.#patterns as Patterns);
    if (wish === 'keep' && this.keptSpots.length < MOST_KEPT) this.keptSpots.push(this.#base + start);
    if (wish === 'drop') this.dropped += 1;
    return wish === 'drop';
  }

  #note(): void {
    if (this.ledger.noted < 0) this.ledger.noted = 0;
  }
}

/** Every spot that a field or those below it refer to. */
export function spotsOf(field: Field, spots = new Set<number>()): Set<number> {
  for (const spot of [...field.firstSpots, ...(field.spread?.spots ?? [])]) spots.add(spot);
  for (const entry of field.tally.entries.values()) for (const spot of entry.spots) spots.add(spot);
  for (const child of field.children) spotsOf(child, spots);
  return spots;
}
