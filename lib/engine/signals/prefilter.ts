// Most lines hold no word of interest. Each word of a line is looked up in a table that is derived from the word lists,
// and only a line with a hit is shown to the costly patterns.
import { once } from '../../base/memo.ts';
import * as words from './words.ts';

/** The line may hold a word of failure, trouble or warning. */
export const ALARM = 1;
/** The line may hold a word of a passed test, of totals or of a note. */
export const OUTCOME = 2;
/** Only this much of a line is read and judged. */
export const JUDGED_CHARS = 400;

/** A listed word is known by this many of its first letters, anywhere in a word. A shorter one must be the whole word. */
const KEY_LETTERS = 5;
const TABLE_BITS = 17;

/** The last `KEY_LETTERS` letters of a word so far, with one more. Case is ignored. */
const roll = (letters: number, code: number): number => ((letters << 5) | (code & 31)) & 0x1ffffff;
const slotOf = (letters: number): number => Math.imul(letters, 0x9e3779b1) >>> (32 - TABLE_BITS);

const tableOfKeys = once(() => {
  const table = new Uint8Array(1 << TABLE_BITS);
  const { OUTCOME_KEYWORDS, COUNTED_WORDS, FAILED_STATUSES, TROUBLED_STATUSES, ...alarming } = words;
  const add = (phrases: readonly string[], bit: number): void => {
    for (const phrase of phrases) {
      const longest = phrase.split(/[ '’]/).reduce((best, word) => (word.length > best.length ? word : best));
      let letters = 0;
      for (let at = 0; at < longest.length && at < KEY_LETTERS; at += 1)
        letters = roll(letters, longest.charCodeAt(at));
      table[slotOf(letters)] = (table[slotOf(letters)] as number) | bit;
    }
  };
  add(Object.values(alarming).flat(), ALARM);
  add([...OUTCOME_KEYWORDS, ...COUNTED_WORDS], OUTCOME);
  return table;
});

/** The bits of a line's words. `found` gets a hash of each word of three letters or more that has no digit. */
export function hitsOf(line: string, found?: number[]): number {
  const table = tableOfKeys();
  const end = Math.min(line.length, JUDGED_CHARS);
  let hits = 0;
  for (let at = 0; at < end; at += 1) {
    const start = at;
    let word = 0;
    let letters = 0;
    let wordHits = 0;
    let digits = 0;
    let code = 0;
    for (; at < end; at += 1) {
      code = line.charCodeAt(at);
      if (code >= 128) hits = ALARM | OUTCOME;
      if (code >= 48 && code <= 57) digits += 1;
      else if (code < 128 ? (code | 32) < 97 || (code | 32) > 122 : code < 0xc0 || code >> 12 === 2) break;
      word = ((word << 5) - word + (code | 32)) | 0;
      letters = roll(letters, code);
      if (at - start >= KEY_LETTERS - 1) wordHits |= table[slotOf(letters)] as number;
    }
    const length = at - start;
    if (length === 0) continue;
    const first = line.charCodeAt(start);
    if (length < KEY_LETTERS) wordHits = table[slotOf(letters)] as number;
    // It may be an HTTP status of 4xx or 5xx.
    if (digits === 3 && length === 3 && (first === 52 || first === 53)) wordHits |= ALARM;
    // A lower-case word before a slash or an underscore is inside a path or an identifier.
    if (first < 97 || (code !== 47 && code !== 92 && code !== 95)) hits |= wordHits;
    if (length >= 3 && digits === 0) found?.push(word & 0x3fffffff);
  }
  return hits;
}
