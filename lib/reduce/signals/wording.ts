import { ALARM, createPrefilter, KEY_LETTERS, lettersOf, OUTCOME, roll, slotOf } from './prefilter.ts';
import { OUTCOME_WORDS } from './words.ts';

/** A line's words, as hashes. */
export interface Wording {
  /** The same for lines that differ only in numbers, paths, identifiers and quoted names. */
  readonly pattern: number;
  /** How many words the pattern has. With none it says little about a line. */
  readonly fixedWords: number;
  /** The first word that is part of the pattern. */
  readonly lead: number;
  /** Every run of three letters or more that is not joined to a digit. */
  readonly words: readonly number[];
  /** The prefilter's bits that the words outside paths and identifiers have. */
  readonly hits: number;
}

/** Only this much of a line is read and judged. */
export const JUDGED_CHARS = 400;

const ERROR_END = lettersOf('error');
const EXCEPTION_END = lettersOf('ption');

const LETTER = 0;
const DIGIT = 1;
/** Joins the words of a path or an identifier. */
const GLUE = 2;
const JOINER = 3;
const QUOTE = 4;
const BREAK = 5;
const OTHER = 6;

const createTables = () => ({
  classes: createClasses(),
  prefilter: createPrefilter(),
  outcomes: new Set(OUTCOME_WORDS.map(hashOfWord)),
  encoder: new TextEncoder(),
  /** A loop over bytes is several times faster than one over a string. */
  bytes: new Uint8Array(3 * JUDGED_CHARS + 1),
});
let tables: ReturnType<typeof createTables> | undefined;

function createClasses(): Uint8Array {
  const classes = new Uint8Array(128)
    .fill(OTHER)
    .fill(BREAK, 0, 33)
    .fill(DIGIT, 48, 58)
    .fill(LETTER, 65, 91)
    .fill(LETTER, 97, 123);
  for (const [chars, kind] of Object.entries({ '/\\_': GLUE, '.@:-': JOINER, '\'"`': QUOTE, '=,;(){}[]|': BREAK })) {
    for (const char of chars) classes[char.charCodeAt(0)] = kind;
  }
  return classes;
}

/** The class of the character whose first or later byte is at `at`: quotes and symbols, or else a letter. */
function classBeyondAscii(bytes: Uint8Array, at: number): number {
  let start = at;
  while (((bytes[start] as number) & 0xc0) === 0x80) start -= 1;
  const second = bytes[start + 1] as number;
  if (bytes[start] === 0xc2) return at === start && (second === 0xab || second === 0xbb) ? QUOTE : OTHER;
  if (bytes[start] !== 0xe2) return LETTER;
  return at === start && second === 0x80 && ((bytes[start + 2] as number) & 0xf8) === 0x98 ? QUOTE : OTHER;
}

const hashOfWord = (word: string): number =>
  [...word].reduce((hash, letter) => (31 * hash + letter.charCodeAt(0)) | 0, 0);
const mix = (hash: number, value: number): number => (Math.imul(hash ^ value, 0x01000193) + (hash >>> 15)) | 0;

/** Splits into parts. One with a digit, an inner joiner or quotes on both sides is a variable, and so is its `[index]`. */
export function wordingOf(line: string): Wording {
  tables ??= createTables();
  const { outcomes, classes, prefilter, encoder, bytes } = tables;
  const words: number[] = [];
  const end = encoder.encodeInto(line.slice(0, JUDGED_CHARS), bytes).written;
  bytes[end] = 32;
  let pattern = 0;
  let fixedWords = 0;
  let lead = 0;
  let hits = 0;
  let part = 0;
  let quotes = 0;
  let isVariable = false;
  for (let at = 0; at <= end; at += 1) {
    const start = at;
    let word = 0;
    let letters = 0;
    let wordHits = 0;
    let digits = 0;
    let code = 0;
    let kind = LETTER;
    for (; ; at += 1) {
      code = bytes[at] as number;
      if (code < 128) kind = classes[code] as number;
      else {
        kind = classBeyondAscii(bytes, at);
        hits = ALARM | OUTCOME;
      }
      if (kind > DIGIT) break;
      word = ((word << 5) - word + (code | 32)) | 0;
      digits += kind;
      letters = roll(letters, code);
      if (at - start >= KEY_LETTERS - 1) wordHits |= prefilter[slotOf(letters)] as number;
    }

    const length = at - start;
    if (length > 0) {
      const first = bytes[start] as number;
      if (length < KEY_LETTERS) wordHits = prefilter[slotOf(letters)] as number;
      // It may be an HTTP status of 4xx or 5xx.
      if (digits === 3 && length === 3 && (first === 52 || first === 53)) wordHits |= ALARM;
      if (kind !== GLUE || first < 97) hits |= wordHits;
      if (length >= 3 && digits === 0) words.push(word & 0x3fffffff);
      isVariable ||= digits > 0 || part !== 0;
      // A qualified exception's name says what happened, however it is joined.
      if (isVariable && code === 58 && length > 5 && (letters === ERROR_END || letters === EXCEPTION_END))
        pattern = mix(pattern, word);
      // So does a word of failure, as in `build_failed` or `result:FAIL`.
      else if (digits === 0 && wordHits !== 0 && outcomes.has(word)) pattern = mix(pattern, word);
      part = word;
    }
    if (kind === QUOTE) quotes += 1;
    else if (kind === BREAK && !(isVariable && (code === 91 || code === 93))) {
      if (part !== 0 && !isVariable && quotes < 2) {
        pattern = mix(pattern, part);
        if (fixedWords++ === 0) lead = part;
      }
      part = quotes = 0;
      isVariable = false;
    }
  }
  return { pattern, fixedWords, lead, words, hits };
}
