// A false mask hides a fact from the agent, so a value must also look like a secret.
import { MASK } from './rule.ts';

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
