import { choose } from '../../budget/choose.ts';
import { GRADE } from '../signals/grade.ts';
import type { Excerpt, Style } from '../text/excerpt.ts';
import { Filler } from '../text/filler.ts';
import type { Line } from '../text/line.ts';
import { mostPiecesIn, type Selector, type Troubled } from '../text/selector.ts';
import { edgesOf, type Survey } from '../text/survey.ts';
import { type Entry, enclosing, subtreeOf, withHeadings } from './entry.ts';
import { GapContents } from './gaps.ts';
import { type Order, orderOf, type Piece } from './order.ts';
import type { Listing } from './reader.ts';
import { findStandouts, hasFailedStatus, SCORE, type Standout, StandoutPricing } from './standouts.ts';
import { floodTestOf, styleOf } from './style.ts';

/** The most that each step may take of the room that is left by then. */
const SHARE = { edge: 0.25, strong: 0.95, weak: 0.4, around: 0.5, overview: 0.7, start: 0.5 };
const MOST_TROUBLED = 50;

/** Shows as much of a listing as fits: its ends, what stands out, a line for each of its units, and then the rest. */
export class ListingSelector implements Selector {
  readonly failures = 0;
  readonly #listing: Listing;
  readonly #survey: Survey;
  #analysis: { order: Order; gaps: GapContents; standouts: readonly Standout[] } | undefined;

  constructor(listing: Listing, survey: Survey) {
    this.#listing = listing;
    this.#survey = survey;
  }

  /** Not needed for a listing that fits whole. */
  #analyse(): { order: Order; gaps: GapContents; standouts: readonly Standout[] } {
    if (!this.#analysis) {
      const order = orderOf(this.#listing);
      const gaps = new GapContents(this.#listing.entries, this.#survey.totalLines, order.dependencies);
      const standouts = findStandouts(this.#listing, this.#survey).filter(
        ({ entry }) => !order.dependencies.has(entry),
      );
      this.#analysis = { order, gaps, standouts };
    }
    return this.#analysis;
  }

  styleFor(budget: number): Style {
    return styleOf(this.#listing, this.#survey, this.#analyse().gaps, budget);
  }

  readonly withHeadings = (line: Line): readonly Line[] => withHeadings([this.#entryOf(line)]);

  fill(excerpt: Excerpt, room: number): number {
    const { order, standouts } = this.#analyse();
    const filler = new Filler(excerpt, room, this.withHeadings, floodTestOf(this.#listing, this.#survey));
    const pricing = new StandoutPricing(excerpt);
    const candidates = standouts.slice(0, 4 * mostPiecesIn(room));
    const takeStandouts = (leastScore: number, share: number): void => {
      pricing.leastScore = leastScore;
      filler.spend(share, (chars) => choose(candidates, chars, pricing));
    };
    const { head, tail, isStated } = this.#edges(order);

    filler.take([...head.slice(0, 1), ...order.overview.slice(0, 1)], 'head', SHARE.edge);
    takeStandouts(SCORE.strong, SHARE.strong);
    filler.takeUnbroken(head, 'head', isStated ? 1 : SHARE.edge);
    filler.takeUnbroken(tail, 'tail', isStated ? 1 : SHARE.edge);
    if (filler.fits(order.overview)) filler.take(order.overview, 'group');
    filler.take(this.#recordsAround(pricing.kept), 'context', SHARE.around);
    takeStandouts(SCORE.least, SHARE.weak);
    filler.takeUnbroken(order.overview, 'group', SHARE.overview);
    filler.takeUnbroken(order.start, 'in order', SHARE.start);
    filler.take(order.overview, 'group');
    takeStandouts(SCORE.least, SHARE.weak);
    filler.take(order.rest, 'in order');
    return 0;
  }

  headlines(): (readonly Line[])[] {
    const { entries } = this.#listing;
    const failures = entries.filter((entry) => entry.template.grade >= GRADE.report || hasFailedStatus(entry));
    const { head, tail } = edgesOf(this.#survey);
    const named = (entry: Entry): Line[] => [entry, ...withHeadings([enclosing(entry, 'record') ?? entry]).slice(-1)];
    return [...failures.slice(0, 3).map(named), ...[...head.slice(0, 1), ...tail.slice(0, 1)].map((line) => [line])];
  }

  troubled(): Troubled[] {
    const strong = this.#analyse().standouts.filter(({ score }) => score >= SCORE.strong);
    const failures = strong.filter(({ reason }) => reason === 'failure');
    // Trouble may be in words that we do not know, and is then among the rare values.
    const troubled = failures.length > 0 ? failures : strong.filter(({ value }) => value);
    const units = new Map<Entry, Troubled>();
    for (const { entry } of troubled.slice(0, MOST_TROUBLED)) {
      const top = enclosing(entry, 'record') ?? entry;
      if (!units.has(top))
        units.set(top, { unit: top.role === 'header' ? [top] : subtreeOf(top, this.#listing.entries), line: entry });
    }
    return [...units.values()];
  }

  /** Unless a number is stated: the first and the last line of a listing that has units, and a few more of any other. */
  #edges({ overview, dependencies }: Order): { head: Piece[]; tail: Piece[]; isStated: boolean } {
    const { headLines, tailLines } = this.#survey.options;
    const { head, tail } = edgesOf(this.#survey);
    const isStated = headLines !== undefined || tailLines !== undefined;
    const piecesOf = (lines: readonly Line[], stated: number | undefined): Piece[] => {
      const entries = lines.map((line) => this.#entryOf(line));
      if (stated !== undefined) return entries.map((entry) => [entry]);
      // The last match or the last field of the last record says no more than any other.
      const isOwn = (entry: Entry): boolean => entry.role === 'text' && !entry.parent && !dependencies.has(entry);
      return (overview.length > 0 ? entries.filter(isOwn).slice(0, 3) : entries).map((entry) => [entry]);
    };
    return { head: piecesOf(head, headLines), tail: piecesOf(tail, tailLines), isStated };
  }

  /** The records of the lines that stood out, each from that line outwards. */
  #recordsAround(standouts: readonly Entry[]): Piece[] {
    const seen = new Set<Entry>();
    return standouts.flatMap((entry) => {
      const record = enclosing(entry, 'record');
      if (!record || seen.has(record)) return [];
      seen.add(record);
      const distance = (line: Entry): number => Math.abs(line.index - entry.index - 0.5);
      const lines = subtreeOf(record, this.#listing.entries).sort((a, b) => distance(a) - distance(b));
      return lines.map((line) => [line]);
    });
  }

  #entryOf(line: Line): Entry {
    return this.#listing.entries[line.index] as Entry;
  }
}
