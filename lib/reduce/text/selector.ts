import type { Pricing } from '../../budget/choose.ts';
import type { Excerpt, Style } from './excerpt.ts';
import type { Line } from './line.ts';

/** A unit that tells of trouble, and the line that does. */
export interface Troubled {
  readonly unit: readonly Line[];
  readonly line: Line;
}

/** One family's way to choose among the held lines. */
export interface Selector {
  styleFor(budget: number): Style;
  /** What a line needs with it to be read rightly, itself included and in order. */
  readonly withHeadings: (line: Line) => readonly Line[];
  /** Adds lines to the excerpt within `room`, and returns how many distinct failures it left out. */
  fill(excerpt: Excerpt, room: number, earlierIds?: ReadonlySet<number>): number;
  /** See `Reduction`. */
  failureIds?(): readonly number[];
  /** The most that `fill` can return. */
  readonly failures: number;
  readonly reportChars?: number;
  /** The lines that say most in the least room, best first, in sets that belong together. */
  headlines(): (readonly Line[])[];
  /** For a question about trouble, where `fill` would not put it first by itself. */
  troubled?(): readonly Troubled[];
}

/** More pieces than this are not worth pricing: with their markers, so many could hardly fit. */
export function mostPiecesIn(room: number): number {
  return 60 + Math.floor(room / 30);
}

/** Prices lines that are wanted in the order given, each with its headings. */
export function inGivenOrder(excerpt: Excerpt, withHeadings: Selector['withHeadings'], reason: string): Pricing<Line> {
  const missing = (line: Line): Line[] => withHeadings(line).filter((part) => !excerpt.has(part));
  return {
    cost: (line) => excerpt.costOf(missing(line)),
    worth: () => 1,
    keep(line) {
      for (const part of missing(line)) excerpt.add(part, part === line ? reason : 'heading');
      return undefined;
    },
  };
}
