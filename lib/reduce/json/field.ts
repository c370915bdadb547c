import { detach } from '../../base/text.ts';
import { type Role, roleOf } from './keys.ts';
import { Spread } from './spread.ts';
import { type Ledger, mergeSpots, Tally } from './tally.ts';

const MOST_KEYS = 128;
const MOST_COLUMNS = 32;
const LONGEST_KEY = 256;
const DEEPEST = 48;
export const FIRST_SPOTS = 4;

/** All the values at one path, with indexes left out: every `/data/N/status`. */
export class Field {
  readonly role: Role;
  readonly inError: boolean;
  readonly tally: Tally;
  /** As written, quotes included. Empty if the field stands for many keys or none. */
  readonly key: string;
  readonly named = new Map<string, Field>();
  /** The items of its arrays. */
  items: Field | undefined;
  /** The members of its objects that have no field of their own: those of a map, and those past the table's size. */
  unnamed: Field | undefined;
  /** The scalars of rows, `[[1, "a"], [2, "b"]]`, by position. */
  readonly columns: Field[] = [];
  isMap = false;
  count = 0;
  objects = 0;
  arrays = 0;
  spread: Spread | undefined;
  readonly firstSpots: number[] = [];
  /** Records repeat their keys in order, so the key that followed last time spares nearly every look-up. */
  firstKey: Field | undefined;
  nextKey: Field | undefined;
  readonly #ledger: Ledger;
  readonly #depth: number;
  #holdsRows = false;

  constructor(key: string, role: Role, ledger: Ledger, parent?: Field) {
    this.key = key;
    this.role = role;
    this.inError = role === 'error' || (parent?.inError ?? false);
    this.tally = new Tally(role, this.inError, ledger);
    this.#ledger = ledger;
    this.#depth = parent ? parent.#depth + 1 : 0;
    ledger.fieldsLeft -= 1;
  }

  get children(): Field[] {
    return [...this.named.values(), this.items, this.unnamed, ...this.columns].filter((field) => field !== undefined);
  }

  /** The field of a member, made if need be. */
  member(key: string): Field {
    const known = this.named.get(key);
    if (known) return known;
    const isFull = this.isMap || this.named.size >= MOST_KEYS || this.#ledger.fieldsLeft <= 0;
    if (isFull || key.length > LONGEST_KEY || this.#depth >= DEEPEST) return this.anyMember();
    const field = new Field(detach(key), roleOf(key), this.#ledger, this);
    this.named.set(field.key, field);
    return field;
  }

  anyMember(): Field {
    if (!this.unnamed && this.#isLast()) return this;
    this.unnamed ??= new Field('', this.role === 'error' ? 'error' : 'plain', this.#ledger, this);
    return this.unnamed;
  }

  /** The field of an item, made if need be. Items take their role from the key of their array. */
  item(index: number, isScalar: boolean): Field {
    if (this.#isLast()) return this.items ?? this;
    if (isScalar && this.#holdsRows && index < MOST_COLUMNS) {
      while (this.columns.length <= index) this.columns.push(new Field('', 'plain', this.#ledger, this));
      return this.columns[index] as Field;
    }
    if (!this.items) {
      this.items = new Field('', this.role === 'paging' ? 'plain' : this.role, this.#ledger, this);
      this.items.#holdsRows = true;
    }
    return this.items;
  }

  /** Takes in all that is known of another field, as when keys turn out to be those of a map. */
  absorb(other: Field): void {
    this.count += other.count;
    this.objects += other.objects;
    this.arrays += other.arrays;
    this.tally.absorb(other.tally);
    mergeSpots(this.firstSpots, other.firstSpots, FIRST_SPOTS);
    if (other.spread) {
      this.spread ??= new Spread();
      this.spread.absorb(other.spread);
    }
    this.#ledger.fieldsLeft += 1;
    for (const [key, field] of other.named) this.member(key).absorb(field);
    if (other.items) this.item(0, false).absorb(other.items);
    if (other.unnamed) this.anyMember().absorb(other.unnamed);
    for (const [index, column] of other.columns.entries()) this.item(index, true).absorb(column);
  }

  /** At this depth, or far past the table's size, a field also stands for all that is below it. */
  #isLast(): boolean {
    return this.#depth >= DEEPEST || this.#ledger.fieldsLeft < -MOST_KEYS * MOST_COLUMNS;
  }
}
