import type { Hit, Query } from './query.ts';

/** So many units are read in full before any is passed over. */
const FIRST_UNITS = 2048;
/** After that, one in so many is. A prime, as data often repeats at round intervals. */
const SAMPLING = 31;
const WINDOW = 128;
const COMMON_SHARE = 0.5;

/**
 * Follows which terms most units of a long input hold. Such a term hardly changes a ranking and causes most of its work,
 * so a unit that has no other term need not be scored.
 */
export class CommonTerms {
  /** By term, the share of recent units that hold it, or 0 if it is not common. */
  shares: readonly number[] = [];
  readonly #query: Query;
  /** Finds the terms that are not common. */
  #others: RegExp;
  #unitsWith: number[];
  #units = 0;
  #sampled = 0;

  constructor(query: Query) {
    this.#query = query;
    this.#others = query.patternFor(() => true);
    this.#unitsWith = query.weights.map(() => 0);
  }

  /** Call it once for each unit. One that is of the sample must be read in full and given to `note`. */
  isNextSampled(): boolean {
    this.#units += 1;
    return this.#units <= FIRST_UNITS || this.#units % SAMPLING === 0;
  }

  /** `counts` is by term, with gaps for those that the unit lacks. */
  note(counts: readonly number[]): void {
    counts.forEach((_, term) => {
      this.#unitsWith[term] = (this.#unitsWith[term] ?? 0) + 1;
    });
    this.#sampled += 1;
    if (this.#sampled % WINDOW > 0) return;
    const shares = this.#unitsWith.map((units) => (units > COMMON_SHARE * WINDOW ? units / WINDOW : 0));
    if (shares.some((share, term) => !share !== !this.shares[term]))
      this.#others = this.#query.patternFor((term) => !shares[term]);
    this.shares = shares;
    this.#unitsWith = shares.map(() => 0);
  }

  isOther = ({ term }: Hit): boolean => !this.shares[term];

  /** The end of the next place, from `from` on, where a term that is not common may start. -1 if there is none. */
  nextOther(text: string, from = 0): number {
    this.#others.lastIndex = from;
    return this.#others.test(text) ? this.#others.lastIndex : -1;
  }
}
