// Where a value ends, and whether it looks like a secret. A false mask hides a fact, so a name alone is not enough.
import { MASK, type Secret } from './rule.ts';

/** Enough to judge a value by. Looking no further keeps the time linear on a line of many names. */
export const JUDGED_CHARS = 100;

/** The text may be JSON, so this never splits an escape, nor takes in a quote that may belong to the document. */
const BARE =
  /^(?:[^\s"'`\\,;&\x1b^]|\^(?!\[\[)|[,;&](?![\w.-]{1,40}[=:])|\\u(?!001[bB])[\da-fA-F]{4}|\\\\(?![\\"nrt])|\\[^\s"\\nrtu])*/;
/** What follows the closing quote of a JSON string. */
const AFTER_STRING = /^\s*(?:[,:\]}]|$)/;

/** A value without quotes, less the punctuation that follows it. */
export function bareValue(text: string, start: number, maxChars: number): Secret {
  let end = start + (BARE.exec(text.slice(start, start + maxChars))?.[0].length ?? 0);
  while (end > start && ',;.:)]}'.includes(text.charAt(end - 1))) end -= 1;
  return { start, end };
}

/** A value in quotes, which `opening` began: `'`, `"`, or `"` as one or more layers of JSON have escaped it. */
export function quotedValue(text: string, start: number, opening: string, isJsonMember: boolean): Secret | undefined {
  const endsString = (at: number): boolean => AFTER_STRING.test(text.slice(at, at + JUDGED_CHARS));
  // In `["password=", "x"]` the quote closes a string.
  if (opening === '"' && !isJsonMember && endsString(start)) return undefined;

  const escapes = opening.length - 1;
  let backslashes = 0;
  for (let at = start; at < text.length; at += 1) {
    const char = text[at];
    // Each layer doubles the backslashes before a quote and adds one.
    if (char === opening.at(-1) && backslashes % (2 * escapes + 2) === escapes) return { start, end: at - escapes };
    if (char === '"' && backslashes % 2 === 0 && endsString(at + 1)) break;
    backslashes = char === '\\' ? backslashes + 1 : 0;
  }
  return undefined;
}

/** A value without quotes is read without a closing bracket at its end. */
const OPEN_MASK = MASK.slice(0, -1);
const PLACEHOLDERS = [
  /^(?:\$+[{(]|\$[A-Z_][A-Z\d_]*$|\$(?:env:)?[a-z_][A-Za-z_]*$|%\w+%$|%[sv(]|[#{]\{)/,
  /^[<([{](?:.*[>)\]}]|[A-Za-z_ .-]*)$/,
  /^(?:[Xx*#•_-]+|\W+)$|\*{3}|\.{3}|…/,
  /^(?:your|insert|replace)[ _-][a-z _-]*$|^_*(?:redacted|masked|hidden|filtered|placeholder)_*$/i,
];
/** Where a secret is kept, which is no secret. */
const LOCATION = /^(?:[~.]{0,2}\/[a-z_.][a-z\d_.-]*(?:\/|$)|[A-Za-z]:\\|[a-z]+:\/\/|[au]rn:)/;
/** What stands after `password:` in a message, a type or a setting. */
const ORDINARY_WORD =
  /^(?:null|nil|none|undefined|true|false|yes|string|str|bytes|text|varchar|number|bool(?:ean)?|any|unknown|object|optional|required|missing|empty|unset|invalid|incorrect|wrong|expired|expected|(?:un)?changed|updated|accepted|denied|failed|failure|error|success|passed|skipped|enabled|disabled|provided|present|default|prompt|options?|flag|argument)$/i;
const SENTENCE =
  /(?:^| )(?:is|are|was|must|should|can|cannot|can't|not|no|the|this|your|to|of|too|has|does|enter|invalid|required|password)(?: |$)/i;

/** Whether the value is a placeholder for a secret, the place where one is kept, or a message about one. */
export function isPlaceholder(value: string): boolean {
  if (value.includes(OPEN_MASK) || LOCATION.test(value) || PLACEHOLDERS.some((pattern) => pattern.test(value)))
    return true;
  return value.includes(' ') ? SENTENCE.test(value) : ORDINARY_WORD.test(value);
}

const EXPRESSIONS = [
  /^[-=<([{]|^![a-z]+[A-Z][A-Za-z]*$|^\/\^|^:[a-z]+:/,
  /^[&*@!]?[A-Za-z_$][\w$]*(?:(?:\??\.#?|::|->)[A-Za-z_$][\w$]*)*!?[([<{]/,
  /^[&*@$]?[A-Za-z_$]+\d?(?:(?:\??\.#?|::|->)[A-Za-z_$]+\d{0,2})+[!?]?$/,
];

/** A literal in brackets, a negation, a call, an index or a path of names, as source code has them. */
export function isExpression(value: string): boolean {
  return EXPRESSIONS.some((pattern) => pattern.test(value));
}

const NOT_A_WORD =
  /(?:^|[\s_./:-])(?!(?:[A-Z]{0,15}|[A-Za-z][a-z]{0,14}(?:[A-Z][a-z]{2,14}|(?:By|To|Of|Id)(?![a-z]))*)\d{0,4}(?:[\s_./:-]|$))/;

/** Made of words and small numbers, as names are: `db-tls-2`, `getAccessToken`, `T_STRING`. */
export function isWords(value: string): boolean {
  return !NOT_A_WORD.test(value);
}
