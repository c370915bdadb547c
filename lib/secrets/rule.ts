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
  /** Pieces of three or four characters, in either case. The pattern sees only lines that hold one. */
  readonly cues: readonly string[];
  /** Global, and never empty. Whatever it needs to know of the text before a match, it looks behind for. */
  readonly pattern: RegExp;
  /** The secret that a match stands for, if it is one. */
  locate(match: RegExpExecArray): Secret | undefined;
}

/** The source of a pattern for a colour code: raw, as JSON escapes it, or as `cat -v` spells it. */
export const COLOUR = String.raw`(?:\x1b|\\u001[bB]|\^\[)\[[\d;:]{0,40}[mK]`;

/** The end of a match, which its group `secret` holds. */
export function secretGroup({ index, 0: whole, groups }: RegExpExecArray): Secret {
  const end = index + whole.length;
  return { start: end - (groups?.secret ?? whole).length, end };
}
