import { OUTCOME_WORDS } from '../signals/words.ts';

const LF = 10;
const RETURN = 13;
const ESCAPE = 27;
const DOT = 46;
const SLASH = 47;
const UNDERSCORE = 95;
const MASKED = 1;

/** 0 for a letter or any byte of another script, 1 for a digit, 2 for the rest. */
const CLASSES = new Uint8Array(256).fill(2, 0, 128).fill(1, 48, 58).fill(0, 65, 91).fill(0, 97, 123);

/**
 * Hashes a line with its numbers, ids, paths and identifiers masked and its colours skipped. Every byte of the input passes through here,
 * and through little else unless its line is of a new template. So it reads bytes, which is several times faster than
 * reading a string, and leaves its results in fields.
 */
export class Fingerprint {
  key = 0;
  /** A second hash, so that two templates are taken for one only if both collide. */
  check = 0;
  /** A hash with nothing masked. */
  exact = 0;
  /** False if the line has a CR, a NUL or other escape codes than colours: take it again as displayed. */
  isPlain = true;
  readonly #outcomes = hashesOf(OUTCOME_WORDS);

  /** Reads from `start` up to the next LF, which must be there, and returns its place. */
  take(bytes: Uint8Array, start: number): number {
    const classes = CLASSES;
    const outcomes = this.#outcomes;
    let key = 0;
    let check = 0;
    let exact = 0;
    let at = start;
    let isGlued = false;
    this.isPlain = true;
    for (;;) {
      const tokenStart = at;
      let token = 0;
      let digits = 0;
      let code = bytes[at] as number;
      for (let kind = classes[code] as number; kind < 2; kind = classes[code] as number) {
        token = Math.imul(token ^ code, 0x01000193);
        digits += kind;
        code = bytes[++at] as number;
      }
      exact = Math.imul(exact ^ token, 0x5bd1e995) + (code > 31 ? code : 0);
      if (digits > 0)
        token =
          digits === at - tokenStart ? numberClass(bytes, tokenStart, at) : codeClass(bytes, tokenStart, at, digits);
      // A path or an identifier counts as one word, however many parts it has. Capitals may be a tool's own code,
      // and a word of failure is never masked.
      const isGlue = code === SLASH || code === UNDERSCORE;
      if (
        (isGlue || isGlued) &&
        (token === MASKED || ((bytes[tokenStart] as number) >= 97 && outcomes[token >>> 20] !== token))
      ) {
        token = MASKED;
        if (isGlue) {
          isGlued = true;
          at += 1;
          continue;
        }
      }
      isGlued = isGlue;
      if (code === RETURN && bytes[at + 1] === LF) code = bytes[++at] as number;
      key = (Math.imul(key ^ token, 0x01000193) + code) | 0;
      check = (Math.imul(check, 0x2c1b3c6d) + token + (key >>> 16)) | 0;
      if (code < 32) {
        if (code === LF) break;
        if (code === ESCAPE) at = this.#skipColour(bytes, at);
        else if (code === RETURN || code === 0) this.isPlain = false;
      }
      at += 1;
    }
    this.key = key & 0x3fffffff;
    this.check = check >> 2;
    this.exact = exact >> 2;
    return at;
  }

  /** The place of the last byte of the colour code at `from`. */
  #skipColour(bytes: Uint8Array, from: number): number {
    let at = from + 2;
    if (bytes[from + 1] === 91) while ((bytes[at] as number) >= 48 && (bytes[at] as number) < 64) at += 1;
    if (bytes[from + 1] === 91 && bytes[at] === 109) return at;
    this.isPlain = false;
    return from;
  }
}

/** A table of the words' hashes, each in the slot that its top bits name. */
function hashesOf(words: readonly string[]): Int32Array {
  const table = new Int32Array(1 << 12);
  for (const word of words) {
    const hash = [...word].reduce((token, letter) => Math.imul(token ^ letter.charCodeAt(0), 0x01000193), 0);
    table[hash >>> 20] = hash;
  }
  return table;
}

/** One capital before digits is a level or a rule's family, as in `E0102` and `I0102`. */
function codeClass(bytes: Uint8Array, start: number, end: number, digits: number): number {
  const first = bytes[start] as number;
  return digits >= 3 && digits === end - start - 1 && first >= 65 && first <= 90 ? first : MASKED;
}

/** A lone zero and a status of 4xx or 5xx change what a line means, so they do not share a template with other numbers. */
function numberClass(bytes: Uint8Array, start: number, end: number): number {
  const first = bytes[start] as number;
  if (end - start === 1 ? first !== 48 : end - start !== 3 || (first !== 52 && first !== 53)) return MASKED;
  const before = bytes[start - 1];
  const isPartOfMore =
    before === DOT || before === SLASH || (bytes[end] === DOT && CLASSES[bytes[end + 1] as number] === 1);
  // No status of 4xx is higher than 451, so most such numbers need no template of their own.
  return isPartOfMore || (first === 52 && (bytes[start + 1] as number) > 53) ? MASKED : first;
}
