// What the two printers have in common, and all that `spend` and `fit` know of them.
import type { Account, Fitted, MatchedUnit, OutcomePiece } from './contract.ts';
import type { Unit } from './tree.ts';

/** How much of the input a page shows, as the header says it. */
export type Tally = Pick<Account, 'kept' | 'selectors'>;

/** The fullest header within `room`. */
export type Header = (tally: Tally, room: number) => string;

/** The units that are kept so far, in the form in which they will be printed. Its prices are exact, markers included. */
export interface Page<U extends Unit> {
  /** The length of the text while it shows nothing, but for the header's own words. */
  readonly emptyChars: number;
  /** At least as long as any tally that it can end with. */
  readonly widestTally: Tally;
  has(unit: U): boolean;
  /** What showing these units, which are distinct and in order, would add to the text. */
  costOf(units: readonly U[], width?: number): number;
  add(units: readonly U[], reasonOf: (unit: U) => string, width?: number): void;
  /** Shortens the text without loss, and returns the characters that this frees. */
  compact(): number;
  print(header: Header, headerRoom: number): Pick<Fitted, 'text' | 'kept'>;
  /** For a budget that holds no more than a header. */
  printHeader(header: Header, budget: number): string;
  /** What it shows of one record, for `restore`. */
  printAlone(record: U): MatchedUnit;
}

/** What the caller asked for, as far as it bears on how a unit is printed. */
export interface Focus<U extends Unit> {
  isAnswer(unit: U): boolean;
  /** Where `--keep` matches a unit's text and, in an answer, where the query does. The best place first. */
  placesIn(text: string, unit: U): number[];
  /** The pieces of the outcome that a unit holds, the weightiest first. */
  outcomeIn(unit: U): readonly OutcomePiece[];
  /** What the empty page leaves for units. A unit that is printed any wider could never be shown. */
  readonly room: number;
}
