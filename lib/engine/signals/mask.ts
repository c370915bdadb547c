// Tells alike texts apart from unlike ones, by a hash of the words that do not vary.
import { once } from '../../base/memo.ts';
import { OUTCOME_WORDS } from './words.ts';

/**
 * - `numbers` masks words with a digit, and the lower-case words of paths and identifiers. All else counts, white
 *   space too, so texts that agree can be judged as one.
 * - `names` also masks every qualified or quoted name, and counts only words.
 */
export type Level = 'numbers' | 'names';

const LETTER = 0;
const DIGIT = 1;
/** Joins the words of one name. */
const JOINER = 2;
const QUOTE = 3;
const OTHER = 4;

const MASKED = 1;
const PRIME = 0x01000193;
const [ZERO, FOUR, FIVE, DOT, SLASH, COLON] = [48, 52, 53, 46, 47, 58];

const tables = once(() => {
  const classesWith = (joiners: string, quotes: string): Uint8Array => {
    const classes = new Uint8Array(0x10000).fill(OTHER, 0, 0xc0).fill(OTHER, 0x2000, 0x3000);
    classes.fill(DIGIT, 48, 58).fill(LETTER, 65, 91).fill(LETTER, 97, 123);
    for (const char of joiners) classes[char.charCodeAt(0)] = JOINER;
    for (const char of quotes) classes[char.charCodeAt(0)] = QUOTE;
    return classes;
  };
  const hashOf = (word: string): number =>
    [...word].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), PRIME), 0);
  // Each word's hash is in the slot that its top bits name.
  const outcomes = new Int32Array(1 << 12);
  for (const hash of OUTCOME_WORDS.flatMap((word) => [word, word.toUpperCase()]).map(hashOf))
    outcomes[hash >>> 20] = hash;
  return { numbers: classesWith('/_', ''), names: classesWith('/\\_.@:-#$<>+*&?!~^%[', '\'"`«»‘’“”'), outcomes };
});

/**
 * A hash of 52 bits, which is the same for texts that differ only in what the level masks. A word of failure is never
 * masked, as in `build_failed`. `fixed` gets the hash of each word that stands alone and unmasked.
 *
 * Every character of a log passes through here, so it is one loop that allocates nothing.
 */
export function mask(text: string, level: Level, fixed?: number[]): number {
  const { outcomes, [level]: classes } = tables();
  const masksNames = level === 'names';
  const end = text.length;
  let low = 0;
  let high = 0;
  let isJoined = false;
  let isQuoted = false;
  for (let at = 0; at < end; ) {
    let code = text.charCodeAt(at);
    let kind = classes[code] as number;
    let token = code;
    if (kind > DIGIT) {
      at += 1;
      isQuoted = kind === QUOTE || (isQuoted && kind === JOINER);
      isJoined = code === SLASH || (isJoined && kind === JOINER);
      if (masksNames) continue;
    } else {
      const start = at;
      const isLowerCase = code >= 97;
      let digits = 0;
      for (token = 0; kind <= DIGIT; kind = classes[code] as number) {
        token = Math.imul(token ^ code, PRIME);
        digits += kind;
        code = ++at < end ? text.charCodeAt(at) : 0;
      }
      let next = at;
      while (kind === JOINER) {
        kind = classes[++next < end ? text.charCodeAt(next) : 0] as number;
      }
      const joins = next > at && kind <= DIGIT;
      const isInName = joins || isJoined || (isQuoted && kind === QUOTE);
      isJoined = joins;
      isQuoted = false;
      if (digits > 0) token = masksNames ? MASKED : classOfNumber(text, start, at, digits);
      else if (!isInName) fixed?.push(token);
      else if (
        (masksNames || isLowerCase) &&
        outcomes[token >>> 20] !== token &&
        !(code === COLON && isException(text, at))
      )
        token = MASKED;
      // A name counts as one word, however many parts it has.
      if (token === MASKED && joins) at = next;
      if (token === MASKED && (joins || masksNames)) continue;
    }
    low = (Math.imul(low ^ token, PRIME) + (low >>> 15)) | 0;
    high = (Math.imul(high, 0x2c1b3c6d) + token + (low >>> 16)) | 0;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** A qualified exception's name says what happened, however it is joined. */
const isException = (text: string, end: number): boolean => text.endsWith('Error', end) || text.endsWith('ption', end);

/** Some numbers change what a line means: a lone zero, a status of 4xx or 5xx, and the level in `E0102` and `I0102`. */
function classOfNumber(text: string, start: number, end: number, digits: number): number {
  const first = text.charCodeAt(start);
  const length = end - start;
  if (digits < length) return digits >= 3 && digits === length - 1 && first >= 65 && first <= 90 ? first : MASKED;
  if (length === 1 ? first !== ZERO : length !== 3 || (first !== FOUR && first !== FIVE)) return MASKED;
  const before = start > 0 ? text.charCodeAt(start - 1) : 0;
  const isPartOfMore = before === DOT || before === SLASH || /^\.\d/.test(text.slice(end, end + 2));
  // No status of 4xx is higher than 451.
  return isPartOfMore || (first === FOUR && text.charCodeAt(start + 1) > FIVE) ? MASKED : first;
}
