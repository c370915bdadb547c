import type { Span } from '../base/text.ts';

export type Family = 'log' | 'json' | 'listing' | 'protected';

/** Lines of the original, counted from 1 and both included, with why they were kept. */
export interface KeptRange {
  readonly from: number;
  readonly to: number;
  readonly reason: string;
}

export type LineTest = (line: string) => Span | undefined;

/** An input's kind is judged from this much of its start. */
export const SAMPLE_CHARS = 2 ** 20;

export const USUAL = { edgeLines: 8, lineChars: 300 } as const;

/** Gives each of a log's lines the share of the run's explanation that it is likely to hold. They add up to 1. */
export type LineModel = (
  lines: readonly { readonly number: number; readonly body: string }[],
  features: Readonly<Record<string, Int32Array>>,
) => Float64Array;

export interface Around {
  readonly before: string;
  readonly after: string;
}

export interface Options {
  readonly command: string | undefined;
  readonly tool?: string | undefined;
  /** It may be known only once the input has ended. */
  readonly exitCode: number | undefined;
  /** Stated by the user, in place of our guess. */
  readonly family?: Family | undefined;
  /** These three are `undefined` unless someone stated them. A stated value is kept to, and `USUAL` is only a guide. */
  readonly headLines: number | undefined;
  readonly tailLines: number | undefined;
  readonly maxLineChars: number | undefined;
  readonly errorLines: number;
  readonly maxDepth: number;
  /** Past `maxDepth`, in place of giving up. */
  readonly readsDeepJsonAsLines?: boolean;
  readonly keep: readonly LineTest[];
  readonly drop: readonly LineTest[];
  /** A question in plain words. The units that match it best are chosen first, and whole. */
  readonly query: string | undefined;
  /** Of each JSON record only these are kept. `b.c` is the field `c` of `b`. */
  readonly fields: readonly string[] | undefined;
  /** Fields that belong to the outcome. `b.c` is any `c` right under a `b`. */
  readonly pin: readonly string[];
  /** Protected text, in whole lines, that stood before and after the input. It is printed as it is. */
  readonly around?: Around;
  /** No `fit` will ask for more. */
  readonly largestBudget: number;
  /** Only `npm run fit` gives one, to try a model in place of the committed one. */
  readonly model?: LineModel;
  /** Throws `LimitReached` when time is up. Call it now and then inside long work. */
  checkTime(): void;
}

/** What the engine has to say in the header. */
export interface Account {
  /** Such as "kept 11 of 2140 lines". */
  readonly kept: string;
  /** Such as "12 more failures", the most important first. */
  readonly notes: readonly string[];
  /** The ways to select from the original that suit its shape. */
  readonly selectors: 'lines' | 'pointer' | 'bytes' | 'none';
  /** No line is left out, so there is no rest to restore. */
  readonly isWhole?: boolean;
}

export interface Frame {
  /** For the whole text: header, markers and final newline. */
  readonly budget: number;
  /** The fullest header within `room`: one line, `[trc: …]`, with no line end. Empty if none fits. */
  header(account: Account, room: number): string;
}

export interface Fitted {
  readonly text: string;
  readonly kept: readonly KeptRange[];
  /** Distinct failures that the text does not show. `some` is for a number that would not be sure. */
  readonly failuresLeftOut: number | 'some';
  /** The limits that were reached, in a few words each. The header names them too. */
  readonly limits?: readonly string[];
}

export interface NumberedLine {
  readonly number: number;
  readonly text: string;
}

/** A JSON record with its pointer, or lines in their order. The lines that name a unit, such as a header row, are among them. */
export type MatchedUnit =
  { readonly pointer: string; readonly text: string } | { readonly lines: readonly NumberedLine[] };

export interface QueryMatches {
  readonly count: number;
  /** The best is the 0th. It is whole, unless it has more than about `width` characters. */
  unit(nth: number, width: number): MatchedUnit;
}

/** These are kinds of section in `pack` too. */
export type OutcomeKind = 'failure' | 'identifier' | 'context' | 'next-action';

export interface OutcomePiece extends Span {
  readonly kind: OutcomeKind;
  /** As it is written, or folded. */
  readonly text: string;
  /** Otherwise it is kept only because we cannot tell what matters. */
  readonly isSure: boolean;
  readonly isPinned?: boolean | undefined;
  /** It is a key with its value, and no line of prose. */
  readonly isField?: boolean;
  /** What it says of the call as a whole. */
  readonly verdict?: CallOutcome['verdict'];
}

/** What a reply says of the call that it answers. */
export interface CallOutcome {
  /** That it was refused, or is not settled. Text never makes a success. */
  readonly verdict: 'failed' | 'unknown' | undefined;
  /** What the caller pinned, and then the weightiest first. */
  readonly pieces: readonly OutcomePiece[];
  /** The call surely did nothing but read. */
  readonly isRead: boolean;
  /** It is a run of tests or a build that reports failures, and its command line may hide its exit code. */
  readonly isFailedRun?: boolean;
}

/** What the engine found in the whole input. It can be fitted to any budget, any number of times. */
export interface Reduction {
  readonly family: Family;
  readonly hasFailures: boolean;
  /** How many, where that is sure. */
  readonly failures: number | undefined;
  /** The limits that reading it reached. */
  readonly limits: readonly string[];
  /** The size of what a run with no failure reports in tables, such as coverage or benchmarks. */
  readonly reportChars: number;
  /** Set when there is a query. */
  readonly matches: QueryMatches | undefined;
  outcome(): CallOutcome;
  fit(frame: Frame): Fitted;
  /** Only a log has these. A number for each failure, which is the same for it in the next run. */
  failureIds(): readonly number[] | undefined;
  /** The same reduction, with new failures first and a header that says what changed since a run with these ids. */
  since(earlierIds: readonly number[]): Reduction;
  /** What `fit` gives if nothing has to go but escape codes, white space and repeats of a prefix. */
  fitWhole(frame: Frame): Fitted | undefined;
  /** The top failure lines or else the totals, verbatim or folded, within `room`. Empty if there are none. */
  headline(room: number, mostFailures?: number): string;
}

/** Ends the engine's work: the head and tail are shown instead, with the limit's flag. */
export class LimitReached extends Error {
  readonly option: string;

  constructor(option: string) {
    super(`${option} exceeded`);
    this.option = option;
  }
}
