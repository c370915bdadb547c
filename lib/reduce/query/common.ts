import type { Hit, Query } from './query.ts';
import type { Ranking, TermCounts } from './ranking.ts';

/** After the first units, the sample thins out as the input goes on. The widest step is a prime, as data often repeats at round intervals. */
const STEP = { perUnit: 1 / 32, most: 509 };
/** So many units of the sample decide which terms are common. Few, as sorted data changes its words as it goes. */
const WINDOW = 32;
const COMMON_SHARE = 0.5;

/**
 * Follows which terms most units of a long input hold. Such a term hardly changes a ranking and causes most of its work,
 * so a unit that has no other term need not be scored.
 */
export class CommonTerms {
  readonly #query: Query;
  readonly #ranking: Pick<Ranking<unknown>, 'addUnread'>;
  readonly #firstUnits: number;
  /** By term, the share of recent units that hold it, or 0 if it is not common. */
  #shares: readonly number[];
  #unitsWith: number[];
  /** Finds the terms that are not common. */
  #others: RegExp | undefined;
  #notBefore = '(?!)';
  #units = 0;
  #nextSampled = 0;
  #sampled = 0;
  /** Since the last unit of the sample. */
  #passed = 0;
  #passedChars = 0;

  /** The `firstUnits` are all read in full. */
  constructor(query: Query, ranking: Pick<Ranking<unknown>, 'addUnread'>, firstUnits: number) {
    this.#firstUnits = firstUnits;
    this.#query = query;
    this.#ranking = ranking;
    this.#shares = query.weights.map(() => 0);
    this.#unitsWith = [...this.#shares];
  }

  /** A term is no reason to read a unit where what follows its start matches this pattern. */
  ignoreBefore(pattern: string): void {
    this.#notBefore = pattern;
    this.#others = undefined;
  }

  /**
   * Call it once for each unit, with the hits in what the unit stands under. If it says no, give the unit to `note`.
   * A unit that is passed over is taken to hold the common terms as often as the sample does.
   */
  passesOver(text: string, above: readonly Hit[]): boolean {
    this.#units += 1;
    if (this.#units >= this.#nextSampled) return false;
    for (const { term } of above) if (!this.#shares[term]) return false;
    this.#others ??= this.#patternOfOthers();
    if (this.#others.test(text)) return false;
    this.#passed += 1;
    this.#passedChars += text.length;
    return true;
  }

  note({ counts }: TermCounts): void {
    const units = this.#units;
    if (units < this.#nextSampled) return;
    this.#nextSampled = units + (units < this.#firstUnits ? 1 : Math.min(Math.floor(units * STEP.perUnit), STEP.most));
    this.#ranking.addUnread(this.#passed, this.#passedChars, this.#shares);
    this.#passed = 0;
    this.#passedChars = 0;
    counts.forEach((_, term) => {
      this.#unitsWith[term] = (this.#unitsWith[term] ?? 0) + 1;
    });
    this.#sampled += 1;
    if (this.#sampled % WINDOW > 0) return;
    const shares = this.#unitsWith.map((count) => (count > COMMON_SHARE * WINDOW ? count / WINDOW : 0));
    if (shares.some((share, term) => !share !== !this.#shares[term])) this.#others = undefined;
    this.#shares = shares;
    this.#unitsWith.fill(0);
  }

  #patternOfOthers(): RegExp {
    const { source } = this.#query.patternFor((term) => !this.#shares[term]);
    return new RegExp(`(?:${source})(?!${this.#notBefore})`);
  }
}
