// The one place where a budget is spent.
import type { Options } from '../contract.ts';
import type { Page } from '../page.ts';
import type { Offer, Told, Tree, Unit } from '../tree.ts';

/** Offers units, the most wanted first. It may look at the selection between one offer and the next. */
export type Scorer<U extends Unit, T> = (tree: T, selection: Selection<U>) => Iterable<Offer<U>>;

/** One step of a plan. It takes what fits of its offers, in their order. */
export interface Tier<U extends Unit, T> {
  readonly offers: Scorer<U, T>;
  /** Why its units were kept, for the report. */
  readonly reason: string;
  /** The most that it may take of the room that is left by then. */
  readonly share?: number;
  /** It leaves the room that these later offers need, up to a share of all the room. */
  readonly leaves?: { readonly roomFor: Scorer<U, T>; readonly upTo: number };
  /** It stops at the first offer that does not fit. */
  readonly isUnbroken?: boolean;
  /** `--error-lines` does not hold it back. */
  readonly isUnlimited?: boolean;
}

export type Plan<U extends Unit, T> = readonly Tier<U, T>[];

/** With less room left, asking the later tiers is not worth the time. */
const CRUMBS = { chars: 32, share: 0.01 };
/** After so many offers in a row that did not fit, a tier's room counts as full. */
const MOST_MISSES = 40;

/** No unit that says anything is shorter than this, so no more could fit. */
export const mostOffersIn = (room: number): number => Math.ceil(room / 8);

/** What `spend` needs of a tree. */
export type Spendable<U extends Unit> = Pick<Tree<U>, 'failures' | 'needs'> & {
  readonly options: Pick<Options, 'errorLines' | 'checkTime'>;
};

export interface Purse<U extends Unit> {
  readonly page: Page<U>;
  /** For the whole text. */
  readonly budget: number;
  /** What is left of that beside the header and the page as it is. */
  readonly room: number;
  /** The failures of the last run of the same command. */
  readonly earlierIds?: ReadonlySet<number> | undefined;
  readonly outcome?: readonly Told<U>[];
}

const outerFirst = (a: Unit, b: Unit): number => a.start - b.start || b.end - a.end;

/** Fills a page tier by tier, and returns the room that is left. */
export function spend<U extends Unit, T extends Spendable<U>>(plan: Plan<U, T>, tree: T, purse: Purse<U>): number {
  const selection = new Selection(tree, purse);
  for (const tier of plan) {
    if (!selection.hasRoomFor(Math.min(CRUMBS.chars, CRUMBS.share * purse.room))) break;
    const { roomFor, upTo = 0 } = tier.leaves ?? {};
    const forLater = roomFor ? selection.costOfAll(roomFor(tree, selection), upTo * purse.room) : 0;
    const reserved = Math.max(forLater, (1 - (tier.share ?? 1)) * selection.left);
    let misses = 0;
    for (const offer of tier.offers(tree, selection)) {
      tree.options.checkTime();
      const { size } = selection.shown;
      if (!selection.take(offer, tier, reserved)) misses += 1;
      else if (selection.shown.size > size) misses = 0;
      if (misses > (tier.isUnbroken ? 0 : MOST_MISSES)) break;
    }
  }
  return selection.left;
}

/** One choice of units, for one budget. */
export class Selection<U extends Unit> {
  readonly budget: number;
  readonly earlierIds: ReadonlySet<number> | undefined;
  readonly outcome: readonly Told<U>[];
  /** Each with its reason, in the order in which they were taken. */
  readonly shown = new Map<U, string>();
  readonly #tree: Spendable<U>;
  readonly #page: Page<U>;
  readonly #messages: ReadonlySet<U>;
  readonly #tallies: ((unit: U) => void)[] = [];
  #left: number;
  #failuresLeft: number;
  #hasGrown = false;

  constructor(tree: Spendable<U>, { page, budget, room, earlierIds, outcome = [] }: Purse<U>) {
    this.outcome = outcome;
    this.budget = budget;
    this.earlierIds = earlierIds;
    this.#tree = tree;
    this.#page = page;
    this.#messages = new Set(tree.failures.map(({ message }) => message));
    this.#left = room;
    this.#failuresLeft = tree.options.errorLines;
  }

  get left(): number {
    return this.#left;
  }

  /** Whether as many failures are shown as `--error-lines` allows. */
  get isAtLimit(): boolean {
    return this.#failuresLeft <= 0;
  }

  readonly has = (unit: U | undefined): boolean => unit !== undefined && this.#page.has(unit);

  /** The units and all that they need, as far as those are not shown yet, in order. */
  missing(units: readonly U[]): U[] {
    const missing = new Set<U>();
    for (const unit of units) {
      if (this.#page.has(unit)) continue;
      for (const needed of this.#tree.needs(unit, this.budget)) if (!this.#page.has(needed)) missing.add(needed);
    }
    return missing.size < 2 ? [...missing] : [...missing].sort(outerFirst);
  }

  costOf(units: readonly U[]): number {
    return this.#page.costOf(this.missing(units));
  }

  /** What all these offers would add, up to `most`. */
  costOfAll(offers: Iterable<Offer<U>>, most: number): number {
    const units: U[] = [];
    let priced = 8;
    for (const offer of offers) {
      units.push(...offer.units.filter((unit) => !this.has(unit)));
      // Offers may be many more than fit, and are slow to make.
      if (units.length < 3 * priced) continue;
      priced = units.length;
      if (priced > mostOffersIn(most) || this.costOf(units) >= most) return most;
    }
    return Math.min(this.costOf(units), most);
  }

  /** It shortens the page without loss if it has to. */
  hasRoomFor(chars: number): boolean {
    if (chars > this.#left && this.#hasGrown) {
      this.#hasGrown = false;
      this.#left += this.#page.compact();
    }
    return chars <= this.#left;
  }

  /** Tells, now and later, how many shown units have a key. */
  tally<Key>(keyOf: (unit: U) => Key): (key: Key) => number {
    const counts = new Map<Key, number>();
    const count = (unit: U): void => {
      const key = keyOf(unit);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    };
    for (const unit of this.shown.keys()) count(unit);
    this.#tallies.push(count);
    return (key) => counts.get(key) ?? 0;
  }

  /** Shows all of an offer if that leaves `reserved` characters, and else none. Tells whether it is now shown. */
  take(
    { units, reason, width, isBare }: Offer<U>,
    tier: Pick<Tier<U, never>, 'reason' | 'isUnlimited'>,
    reserved = 0,
  ): boolean {
    const missing = isBare ? units.filter((unit) => !this.has(unit)) : this.missing(units);
    const changed = width === undefined || missing.length > 0 ? missing : units;
    if (changed.length === 0) return true;
    const failures = missing.filter((unit) => this.#messages.has(unit)).length;
    if (failures > 0 && this.isAtLimit && !tier.isUnlimited) return false;

    let cost = this.#page.costOf(changed, width);
    const before = this.#left;
    this.hasRoomFor(cost + reserved);
    if (this.#left > before) cost = this.#page.costOf(changed, width);
    if (cost > Math.max(0, this.#left - reserved)) return false;

    const own = new Set(units);
    const reasonOf = (unit: U): string => (own.has(unit) ? (reason ?? tier.reason) : 'heading');
    this.#page.add(changed, reasonOf, width);
    for (const unit of missing) {
      this.shown.set(unit, reasonOf(unit));
      for (const count of this.#tallies) count(unit);
    }
    this.#left -= cost;
    this.#failuresLeft -= failures;
    this.#hasGrown = true;
    return true;
  }
}
