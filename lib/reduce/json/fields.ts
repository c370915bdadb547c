import { detach } from '../../base/text.ts';
import { describesOutcome, isDormantKey, type KeyMeaning, meaningOfKey, writingOf } from './keys.ts';
import { mergeOffsets, NumberSample, type TableSpace, ValueCounter, type ValueCounts } from './values.ts';

const MOST_KEYS = 128;
const MOST_COLUMNS = 32;
const LONGEST_KEY = 256;
const DEEPEST = 48;
export const FIRST_OFFSETS = 4;

/** All the values at one path, with indexes left out: every `/data/N/status`. */
export interface Field
  extends Readonly<Pick<FieldCounter, 'key' | 'meaning' | 'writing' | 'inError' | 'isMap' | Counts>> {
  readonly named: ReadonlyMap<string, Field>;
  /** The items of its arrays. */
  readonly items: Field | undefined;
  /** The members of its objects that have no field of their own: those of a map, and those past the table's size. */
  readonly unnamed: Field | undefined;
  /** The scalars of rows, `[[1, "a"], [2, "b"]]`, by position. */
  readonly columns: readonly Field[];
  readonly children: readonly Field[];
  readonly firstOffsets: readonly number[];
  readonly values: ValueCounts;
  readonly numbers: Pick<NumberSample, 'offsets' | 'outliers'> | undefined;
}
type Counts = 'count' | 'objects' | 'arrays';

/** A field while it is being counted. Only the profiler changes it. */
export class FieldCounter implements Field {
  /** As written, quotes included. Empty if the field stands for many keys or none. */
  readonly key: string;
  readonly meaning: KeyMeaning;
  readonly writing: 'title' | 'text' | undefined;
  /** Whether it is under a key such as `errors`. */
  readonly inError: boolean;
  readonly named = new Map<string, FieldCounter>();
  items: FieldCounter | undefined;
  unnamed: FieldCounter | undefined;
  readonly columns: FieldCounter[] = [];
  isMap = false;
  count = 0;
  objects = 0;
  arrays = 0;
  readonly firstOffsets: number[] = [];
  readonly values: ValueCounter;
  numbers: NumberSample | undefined;
  /** Records repeat their keys in order, so remembering which key came next saves nearly every look-up. */
  firstKey: FieldCounter | undefined;
  nextKey: FieldCounter | undefined;
  readonly #space: TableSpace;
  readonly #depth: number;
  readonly #isDormant: boolean;
  #holdsRows = false;

  constructor(key: string, meaning: KeyMeaning, space: TableSpace, parent?: FieldCounter) {
    this.key = key;
    this.meaning = meaning;
    this.writing = writingOf(key);
    this.inError = meaning === 'error' || (parent?.inError ?? false);
    this.values = new ValueCounter(meaning, this.inError, space);
    this.#space = space;
    this.#depth = parent ? parent.#depth + 1 : 0;
    this.#isDormant = isDormantKey(key) || (parent ? parent.#isDormant : false);
    space.fieldsLeft -= 1;
  }

  get children(): FieldCounter[] {
    return [...this.named.values(), this.items, this.unnamed, ...this.columns].filter((field) => field !== undefined);
  }

  /** The field of a member, made if need be. */
  member(key: string): FieldCounter {
    const known = this.named.get(key);
    if (known) return known;
    const isFull = this.isMap || this.named.size >= MOST_KEYS || this.#space.fieldsLeft <= 0;
    if (isFull || key.length > LONGEST_KEY || this.#depth >= DEEPEST) return this.anyMember();
    const meaning = meaningOfKey(key);
    const isMuted = (this.#isDormant || isDormantKey(key)) && describesOutcome(meaning);
    const field = new FieldCounter(detach(key), isMuted ? 'plain' : meaning, this.#space, this);
    this.named.set(field.key, field);
    return field;
  }

  anyMember(): FieldCounter {
    if (!this.unnamed && this.#isLast()) return this;
    this.unnamed ??= new FieldCounter('', this.meaning === 'error' ? 'error' : 'plain', this.#space, this);
    return this.unnamed;
  }

  /** The field of an item, made if need be. Items take their meaning from the key of their array. */
  item(index: number, isScalar: boolean): FieldCounter {
    if (this.#isLast()) return this.items ?? this;
    if (isScalar && this.#holdsRows && index < MOST_COLUMNS) {
      while (this.columns.length <= index) this.columns.push(new FieldCounter('', 'plain', this.#space, this));
      return this.columns[index] as FieldCounter;
    }
    if (!this.items) {
      this.items = new FieldCounter('', this.meaning === 'paging' ? 'plain' : this.meaning, this.#space, this);
      this.items.#holdsRows = true;
    }
    return this.items;
  }

  /** Adds another field's counts to this one's, when both turn out to be members of one map. */
  absorb(other: FieldCounter): void {
    this.count += other.count;
    this.objects += other.objects;
    this.arrays += other.arrays;
    this.values.absorb(other.values);
    mergeOffsets(this.firstOffsets, other.firstOffsets, FIRST_OFFSETS);
    if (other.numbers) {
      this.numbers ??= new NumberSample();
      this.numbers.absorb(other.numbers);
    }
    this.#space.fieldsLeft += 1;
    for (const [key, field] of other.named) this.member(key).absorb(field);
    if (other.items) this.item(0, false).absorb(other.items);
    if (other.unnamed) this.anyMember().absorb(other.unnamed);
    for (const [index, column] of other.columns.entries()) this.item(index, true).absorb(column);
  }

  /** At this depth, or far past the table's size, a field also stands for all that is below it. */
  #isLast(): boolean {
    return this.#depth >= DEEPEST || this.#space.fieldsLeft < -MOST_KEYS * MOST_COLUMNS;
  }
}

/** An object is a map if most of its members, and at least this many, are of one sort. */
const FEWEST = { objects: 6, arrays: 12, scalars: 30 } as const;
const MOST_ARE = 0.8;

/** Finds the objects that are used as maps, and pools their members so that these are compared as an array's are. */
export function poolMaps(field: FieldCounter): void {
  const members = membersOfMap(field);
  if (members.length > 0) {
    field.isMap = true;
    for (const member of members) {
      field.named.delete(member.key);
      field.anyMember().absorb(member);
    }
  }
  for (const child of field.children) poolMaps(child);
}

function membersOfMap(field: FieldCounter): FieldCounter[] {
  const named = [...field.named.values()];
  const areMost = (some: readonly FieldCounter[], fewest: number): boolean =>
    some.length >= Math.max(fewest, MOST_ARE * named.length);
  const objects = named.filter((member) => member.objects > 0);
  if (areMost(objects, FEWEST.objects) && shareKeys(objects)) return objects;
  const arrays = named.filter((member) => member.arrays > 0);
  if (areMost(arrays, FEWEST.arrays)) return arrays;

  // A key that most objects have is part of a record, however many there are.
  const isOneOff = (member: FieldCounter): boolean => member.count <= Math.max(1, field.objects / 4);
  const scalars = named.filter((member) => member.objects + member.arrays === 0 && isOneOff(member));
  if (!areMost(scalars, FEWEST.scalars)) return [];
  return scalars.filter(({ meaning }) => meaning !== 'error' && meaning !== 'paging');
}

function shareKeys(objects: readonly FieldCounter[]): boolean {
  const holders = new Map<string, number>();
  for (const { named } of objects) for (const key of named.keys()) holders.set(key, (holders.get(key) ?? 0) + 1);
  return [...holders.values()].some((count) => count >= 0.6 * objects.length);
}
