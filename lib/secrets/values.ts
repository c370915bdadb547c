// Finds where a value ends.
import { isKnownProgram } from '../base/known-programs.ts';
import type { Secret } from './rule.ts';

/** Enough to judge a value by. Looking no further keeps the time linear on a line of many names. */
export const JUDGED_CHARS = 100;

/** A double quote may be escaped by up to three layers of JSON. */
export const QUOTE = String.raw`(?:\\{7}|\\{3}|\\)?"|'`;

/** The text may be JSON, so this never splits an escape, nor takes in a quote that may belong to the document. */
const BARE =
  /^(?:[^\s"'`\\,;&\0\x1b^]|\^(?!\[\[)|[,;&](?![\w.-]{1,40}[=:])|\\u(?!001[bB]|0000)[\da-fA-F]{4}|\\\\(?![\\"nrt])|\\[^\s"\\nrtu])*/;
/** What follows the closing quote of a JSON string. */
const AFTER_STRING = /^\s*(?:[,:\]}]|$)/;

/** A value without quotes, less the punctuation that follows it. */
export function bareValue(text: string, start: number, maxChars: number): Secret {
  let end = start + (BARE.exec(text.slice(start, start + maxChars))?.[0].length ?? 0);
  while (end > start && ',;.:)]}'.includes(text.charAt(end - 1))) end -= 1;
  return { start, end };
}

/** Words up to the end of the line or a comment. One that is a flag, an operator or another variable rules them out. */
const WORDS =
  /^[^\s"`\\\0\x1b]+(?: {1,3}(?![-|&;<>(=#]|[\w.]{1,60}=)[^\s"`\\\0\x1b]+){0,20}(?= {0,40}\r?$| {1,40}#|\\[nr])/;

/** A value without quotes that fills its line, as in a file of settings. In a shell, the second word would be a program. */
export function spacedValue(text: string, start: number): Secret | undefined {
  const words = WORDS.exec(text.slice(start, start + 10 * JUDGED_CHARS))?.[0];
  const [first = '', second = ''] = words?.split(/ +/) ?? [];
  const isCommand =
    isKnownProgram(second) ||
    /^(?:[.~]{0,2}\/|bin\/|\$|sudo$|exec$)|\.sh$/.test(second) ||
    /[,;]$|[,;&][A-Z_]{1,60}=/.test(first);
  return words && !isCommand ? { start, end: start + words.length } : undefined;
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

const MAX_DOUBLED_QUOTES = 8;

/** The same for a string of a command or of SQL, which writes a quote inside one twice. */
export function stringAt(line: string, start: number, opening: string): Secret | undefined {
  let value = quotedValue(line, start, opening, false);
  for (let doubled = 0; value && doubled < MAX_DOUBLED_QUOTES && line.startsWith("''", value.end); doubled += 1) {
    const rest = quotedValue(line, value.end + 2, opening, false);
    if (!rest) break;
    value = { start, end: rest.end };
  }
  return value;
}

const ITEM = new RegExp(String.raw`[[,] ?(${QUOTE})([^\s"'\\]+)\1`, 'y');

/** The strings of a list on one line, which starts with its bracket at `start`. */
export function listedValues(text: string, start: number): Secret[] {
  const items: Secret[] = [];
  ITEM.lastIndex = start;
  for (let item = ITEM.exec(text); item; item = ITEM.exec(text)) {
    const [, quote = '', value = ''] = item;
    const end = ITEM.lastIndex - quote.length;
    items.push({ start: end - value.length, end });
  }
  return items;
}
