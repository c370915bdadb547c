export const MASK = '[masked]';

/** Text to be masked, from `start` up to `end`. It never holds a line end. */
export interface Secret {
  readonly start: number;
  readonly end: number;
  /** A quote to put round the mask, where JSON has a number. */
  readonly quote?: string;
  /** A further line of a secret that has been counted. */
  readonly isContinuation?: boolean;
}

/** One way in which a credential is written. */
export interface Rule {
  /** Global, and never empty. It is given one line, without its line feed. */
  readonly pattern: RegExp;
  /** The secret that a match stands for, if it is one. */
  locate(match: RegExpExecArray): Secret | undefined;
}

/** Rules behind one quick search, so that most text is passed over in native code and most patterns never compile. */
export interface RuleGroup {
  /** Global. It matches within every line that one of the rules would, and never takes in a line feed. */
  readonly cue: RegExp;
  readonly rules: readonly Rule[];
}

/** The source of a pattern for a colour code: raw, as JSON escapes it, or as `cat -v` spells it. */
export const COLOUR = String.raw`(?:\x1b|\\u001[bB]|\^\[)\[[\d;:]{0,40}[mK]`;
