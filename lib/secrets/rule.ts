import { colourCode, ESCAPE } from '../base/colour.ts';

/** A colour code may also have its escape character written as JSON does. */
export const COLOUR = colourCode(String.raw`${ESCAPE}|\\u001[bB]`);

/** The source of a pattern for the name of a cursor, without which an agent cannot fetch the next page. */
export const PAGING_TOKEN =
  '(?:pag(?:e|ing|ination)|next|prev(?:ious)?|after|before|forward|backward|sequence|continu(?:e|ation)|' +
  'sync|cursor|scroll|offset|marker|skip|delta|resum(?:e|ption)|starting)[_-]?token';

/** Text to be masked, from `start` up to `end`. It never holds a line end. */
export interface Secret {
  readonly start: number;
  readonly end: number;
  /** A quote to put round the mask, where JSON has a number. */
  readonly quote?: string;
  /**
   * Whether it only lets its holder go on with one operation, as a signed link does. Such a handle may be shown to the
   * caller. Unset if its form does not tell.
   */
  readonly isHandle?: boolean | undefined;
  /** A further line of a secret that has been counted. */
  readonly isContinuation?: boolean;
}

/** One way in which a credential is written. */
export interface Rule {
  /** A line without this text is passed over, which spares compiling the pattern. */
  readonly keyword?: string;
  /** Global, and never empty. It is given one line, without its line feed. */
  readonly pattern: RegExp;
  /** The secret that a match stands for, if it is one. */
  locate(match: RegExpExecArray): Secret | undefined;
}

/** How many characters a group's search may need before or after a keyword. */
export const SEARCH_REACH = 256;

/** Rules behind one quick search, so that most text is passed over in native code and most patterns never compile. */
export interface RuleGroup {
  /**
   * Every match of `search` has one of these, in either case if it ignores case. Each is 3 or more ASCII characters.
   * A group whose keywords would be everywhere has none, and is searched for in the whole text.
   */
  readonly keywords?: readonly string[];
  /** Global. It matches within every line that one of the rules would, and never matches a line feed. */
  readonly search: RegExp;
  /** Most streams never need them, so they are made on demand. */
  rules(): readonly Rule[];
}

/** The source of a pattern that matches any of these texts. */
export function anyOf(texts: readonly string[]): string {
  return `(?:${texts.map((text) => text.replace(/[.(\\]/g, '\\$&')).join('|')})`;
}

/** Rules whose search is for the keywords themselves. */
export function byKeywords(keywords: readonly string[], rules: () => readonly Rule[]): RuleGroup {
  return { keywords, search: new RegExp(anyOf(keywords), 'gi'), rules: once(rules) };
}

export function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
