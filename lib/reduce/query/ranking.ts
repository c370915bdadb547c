// BM25 over a stream. Search libraries such as MiniSearch and Lunr index every word of every unit and keep that index,
// so their memory grows with the input. Here the query is known first, and only its own terms are counted.
import type { Hit, Query } from './query.ts';

/** BM25's k1: how soon a repeat of a term stops adding to the score. Low, as one more term says more than a repeat. */
const SATURATION = 0.6;
/** BM25's b: how much a long unit is marked down. */
const LENGTH_PENALTY = 0.4;
/** A unit that scores under this share of the best one shares only a word with the question, and is no match. */
const LEAST_SHARE = 0.4;
/** How rare a term is shows only at the end, so this many of the best units of each term are held whatever they score. */
const HELD_PER_TERM = 4;

/** The terms that one unit holds. A unit of several lines or values is counted a text at a time. */
export class TermCounts {
  chars = 0;
  /** By term, and empty until there is a hit. */
  readonly counts: number[] = [];

  /** `weight` makes a hit count for more, as one in a heading or a name should. */
  add(hits: readonly Hit[], chars: number, weight = 1): this {
    this.chars += chars;
    for (const { term } of hits) this.counts[term] = (this.counts[term] ?? 0) + weight;
    return this;
  }
}

export interface Ranked<Unit> {
  readonly unit: Unit;
  readonly score: number;
}

interface Candidate<Unit> {
  readonly unit: Unit;
  readonly terms: TermCounts;
  readonly arrival: number;
}

/** Finds the units that match a query best, and holds only a few times `most` of them however many there are. */
export class Ranking<Unit> {
  readonly #query: Query;
  readonly #most: number;
  /** By term, how many units hold it. */
  readonly #unitsWith: number[];
  #held: Candidate<Unit>[] = [];
  #units = 0;
  #chars = 0;
  /** Since the last pruning: the rarities as they were then, and the least score that stayed. */
  #bar: { readonly rarities: readonly number[]; readonly score: number; readonly units: number } | undefined;

  constructor(query: Query, most: number) {
    this.#query = query;
    this.#most = most;
    this.#unitsWith = query.weights.map(() => 0);
  }

  /** Every unit must be added, also one with no hit. `make` is called only for a unit that is held. */
  add(terms: TermCounts, make: () => Unit): void {
    this.#units += 1;
    this.#chars += terms.chars;
    if (terms.counts.length === 0) return;
    let isAmongFirst = false;
    terms.counts.forEach((_, term) => {
      this.#unitsWith[term] = (this.#unitsWith[term] ?? 0) + 1;
      isAmongFirst ||= (this.#unitsWith[term] ?? 0) <= HELD_PER_TERM;
    });
    // Rarities drift as the input goes on, so the bar is set again each time the count of units doubles.
    if (this.#bar && this.#units >= 2 * this.#bar.units) this.#prune();
    if (this.#bar && !isAmongFirst && this.#score(terms, this.#bar.rarities) <= this.#bar.score) return;
    this.#held.push({ unit: make(), terms, arrival: this.#units });
    if (this.#held.length > 2 * (this.#most + HELD_PER_TERM * this.#unitsWith.length)) this.#prune();
  }

  /** Counts units that were not searched. `shares` says, by term, how many of them are taken to hold it. */
  addUnread(units: number, chars: number, shares: readonly number[]): void {
    this.#units += units;
    this.#chars += chars;
    shares.forEach((share, term) => {
      this.#unitsWith[term] = (this.#unitsWith[term] ?? 0) + share * units;
    });
  }

  /** At most `most` units that match, the best first and equals in the order of their arrival. */
  best(): Ranked<Unit>[] {
    const ranked = this.#ranked(this.#rarities()).slice(0, this.#most);
    const least = LEAST_SHARE * (ranked[0]?.score ?? 0);
    return ranked.filter(({ score }) => score >= least).map(({ unit, score }) => ({ unit, score }));
  }

  /** The score of any unit, or part of one, by the rarities so far. */
  scoreOf(terms: TermCounts): number {
    return this.#score(terms, this.#rarities());
  }

  /** The hit that says most, for folding a long text around it. */
  rarestOf(hits: readonly Hit[]): Hit | undefined {
    const rarities = this.#rarities();
    const rarityOf = (hit: Hit | undefined): number => (hit ? (rarities[hit.term] ?? 0) : -1);
    return hits.reduce<Hit | undefined>((best, hit) => (rarityOf(hit) > rarityOf(best) ? hit : best), undefined);
  }

  #rarities(): number[] {
    return this.#query.weights.map((weight, term) => {
      // A rare form of a common word is no rare word.
      const withTerm = this.#unitsWith[this.#query.termOfKin(term) ?? -1] ?? 0;
      const units = Math.min((this.#unitsWith[term] ?? 0) + withTerm, this.#units);
      return weight * Math.log(1 + (this.#units - units + 0.5) / (units + 0.5));
    });
  }

  #score({ counts, chars }: TermCounts, rarities: readonly number[]): number {
    const relativeLength = (chars * this.#units) / Math.max(1, this.#chars);
    const damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relativeLength);
    return counts.reduce((sum, count, term) => sum + ((rarities[term] ?? 0) * count) / (count + damping), 0);
  }

  #ranked(rarities: readonly number[]): (Candidate<Unit> & Ranked<Unit>)[] {
    const scored = this.#held.map((candidate) => ({ ...candidate, score: this.#score(candidate.terms, rarities) }));
    return scored.sort((a, b) => b.score - a.score || a.arrival - b.arrival);
  }

  #prune(): void {
    const rarities = this.#rarities();
    const ranked = this.#ranked(rarities);
    const heldWith = rarities.map(() => 0);
    this.#held = ranked.filter(({ terms }, rank) => {
      let isBestOfATerm = false;
      terms.counts.forEach((_, term) => {
        heldWith[term] = (heldWith[term] ?? 0) + 1;
        isBestOfATerm ||= (heldWith[term] ?? 0) <= HELD_PER_TERM;
      });
      return rank < this.#most || isBestOfATerm;
    });
    this.#bar = { rarities, score: ranked[this.#most - 1]?.score ?? 0, units: this.#units };
  }
}
