// Most lines hold no word of interest. While a line's words are hashed, each is looked up in a table that is derived
// from the word lists, and only a line with a hit is shown to the costly patterns.
import * as words from './words.ts';

/** The line may hold a word of failure, trouble or warning. */
export const ALARM = 1;
/** The line may hold a word of a passed test, of totals or of a note. */
export const OUTCOME = 2;

/** A listed word is known by this many of its first letters, anywhere in a word. A shorter one must be the whole word. */
export const KEY_LETTERS = 5;
const TABLE_BITS = 17;

/** The last `KEY_LETTERS` letters of a word so far, with one more. Case is ignored. */
export const roll = (letters: number, code: number): number => ((letters << 5) | (code & 31)) & 0x1ffffff;
export const slotOf = (letters: number): number => Math.imul(letters, 0x9e3779b1) >>> (32 - TABLE_BITS);

export function lettersOf(word: string): number {
  let letters = 0;
  for (let at = 0; at < word.length; at += 1) letters = roll(letters, word.charCodeAt(at));
  return letters;
}

export function createPrefilter(): Uint8Array {
  const table = new Uint8Array(1 << TABLE_BITS);
  const { OUTCOME_KEYWORDS, COUNTED_WORDS, FAILED_STATUSES, TROUBLED_STATUSES, ...alarming } = words;
  const add = (phrases: readonly string[], bit: number): void => {
    for (const phrase of phrases) {
      const longest = phrase.split(/[ '’]/).reduce((best, word) => (word.length > best.length ? word : best));
      const slot = slotOf(lettersOf(longest.slice(0, KEY_LETTERS)));
      table[slot] = (table[slot] as number) | bit;
    }
  };
  add(Object.values(alarming).flat(), ALARM);
  add([...OUTCOME_KEYWORDS, ...COUNTED_WORDS], OUTCOME);
  return table;
}
