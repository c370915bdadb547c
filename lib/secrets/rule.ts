import { colourCode, ESCAPE } from '../base/colour.ts';

/** The escape character may also be written as JSON, Python or a shell does. */
export const ANY_ESCAPE = String.raw`${ESCAPE}|\\(?<!\\\\)\\{0,3}(?:u001[bB]|x1[bB]|033|e)`;
export const COLOUR = colourCode(ANY_ESCAPE);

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

export type Span = readonly [start: number, end: number];

/** Is given each line after a secret's name in turn, and returns its secrets, or nothing once the name reaches no further. */
export type Follower = (line: string) => readonly Secret[] | undefined;

/** One way in which a credential is written. */
export interface Rule {
  /** A line without this text is passed over, which spares compiling the pattern. */
  readonly keyword?: string;
  /** Global, and never empty. It is given one line, without its line feed. */
  readonly pattern: RegExp;
  /** The secrets that a match stands for, in order. */
  locate(match: RegExpExecArray): Secret | Secret[] | undefined;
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
  /** Whether a line that it finds may name a secret that stands elsewhere: in another field, or on another line. */
  readonly findsNames?: boolean;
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

export function shifted(secrets: readonly Secret[], by: number): readonly Secret[] {
  return by === 0 ? secrets : secrets.map((secret) => ({ ...secret, start: secret.start + by, end: secret.end + by }));
}

/** Joins overlapping secrets, as several rules may find the same one. */
export function merged(secrets: Secret[]): Secret[] {
  const apart: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && secret.start < last.end)
      apart[apart.length - 1] = {
        ...last,
        end: Math.max(last.end, secret.end),
        isHandle: last.isHandle ?? secret.isHandle,
      };
    else apart.push(secret);
  }
  return apart;
}

export function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
