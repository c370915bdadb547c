// What every reader makes of its input, and all that the shared scorers know of it.
import type { Span } from '../base/text.ts';
import type { Options, OutcomePiece } from './contract.ts';
import type { Column } from './signals/columns.ts';

/** A stretch of the input that is shown or left out as one: a line, a part of a long line, or a JSON value. */
export type Unit = Span;

/** Units that are shown together or not at all. */
export interface Offer<U extends Unit> {
  readonly units: readonly U[];
  /** For the report, in place of its tier's. */
  readonly reason?: string | undefined;
  /** A last resort: they come without the units that they need. */
  readonly isBare?: boolean;
  /** Unfolds the strings of JSON among them to this many characters. */
  readonly width?: number | undefined;
}

/** A piece of the outcome, with the unit that holds it and the least that this can be shown with. */
export interface Told<U extends Unit> {
  readonly piece: OutcomePiece;
  readonly unit: U;
  readonly bare: readonly U[];
}

/** Whether a failure is counted: surely, not at all as it belongs to another, or with no number as it may. */
export type Tallied = 'sure' | 'no' | 'unsure';

/** A failed test, a diagnostic, or a row or record that says that it failed. */
export interface Failure<U extends Unit> {
  /** Says what went wrong. */
  readonly message: U;
  /** With any of these shown, the reader knows of it. */
  readonly marks: readonly U[];
  /** `sure` by default. */
  readonly tallied?: Tallied;
  /** It differs from an earlier one only in its time. */
  readonly isRepeat?: boolean;
  /** The same for failures that say the same. */
  cause(): string;
  /** Its heading, message, values and place. */
  whole(): readonly U[];
}

/** An input as units, each of which stands under others: a heading, a header row, a record. */
export interface Tree<U extends Unit> {
  readonly options: Options;
  /** What the reader removed or could not read, for the header. */
  readonly notes: readonly string[];
  /** The limits that it reached. */
  readonly limits: readonly string[];
  /** What `--keep` matches. */
  readonly pinned: readonly U[];
  /** In the order of the input. */
  readonly failures: readonly Failure<U>[];
  /** Some failures went by uncounted. */
  readonly hasMoreFailures: boolean;
  /** How many the input itself says that there are, if we found another number. It may say so in several ways. */
  readonly statedFailures?: number | 'unclear' | undefined;
  /** The values of its records, field by field. */
  readonly columns: readonly Column[];
  /** What the units are stretches of. */
  text(): string;
  /** The smallest unit that holds this offset of the text. */
  at(offset: number): U | undefined;
  /** All that is shown whenever the unit is, itself included. */
  needs(unit: U, budget: number): readonly U[];
  /** The first unit of what a reader takes as one thing with this one: its record, row, section or paragraph. */
  recordOf(unit: U): U;
  /** Where the text of a record lies, but for that of the records inside it. */
  spansOf(record: U): readonly Span[];
  /** A `name` says what its record is, as a heading or a title does. An `aside` is a page's menu or script. */
  emphasisOf(unit: U): 'name' | 'text' | 'aside';
  /** The texts that a record stands under, and is also known by. */
  headingsOf(record: U): readonly string[];
  /** What stands for a record that cannot be whole. */
  summaryOf(record: U): readonly U[];
  /** All the units of a record. None if they could never fit the budget. */
  wholeOf(record: U, budget: number): readonly U[];
  /** The units of a record, the most telling first. `near` are those that it is shown for. */
  detailsOf(record: U, near: readonly U[], budget: number): Iterable<Offer<U>>;
}

/** A read-only record while its reader still builds it. */
export type Draft<Record> = { -readonly [Key in keyof Record]: Record[Key] };
