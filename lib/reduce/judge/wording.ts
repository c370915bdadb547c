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
}

const READ_CHARS = 300;
const MAX_FIXED_WORDS = 12;
const [LETTER, DIGIT, JOINER, QUOTE, BREAK, OTHER] = [0, 1, 2, 3, 4, 5];

const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  if ((code | 32) >= 97 && (code | 32) <= 122) return LETTER;
  if (code >= 48 && code <= 57) return DIGIT;
  if ('/\\_.@:-'.includes(char)) return JOINER;
  if ('\'"`'.includes(char)) return QUOTE;
  return code <= 32 || '=,;(){}[]|'.includes(char) ? BREAK : OTHER;
});

function classOf(code: number): number {
  if (code < 128) return CLASSES[code] as number;
  if (code === 0xab || code === 0xbb || (code >= 0x2018 && code <= 0x201e)) return QUOTE;
  return code >= 0x2000 && code < 0x3040 ? OTHER : LETTER;
}

const mix = (hash: number, value: number): number => (Math.imul(hash ^ value, 0x01000193) + (hash >>> 15)) | 0;

/** Splits into parts. One with a digit, an inner joiner or quotes on both sides is a variable, and so is its `[index]`. */
export function wordingOf(line: string): Wording {
  const words: number[] = [];
  let [pattern, fixedWords, lead] = [0, 0, 0];
  let [word, wordChars, wordHasDigit] = [0, 0, false];
  let [part, isVariable, isJoined, quotes] = [0, false, false, 0];
  const end = Math.min(line.length, READ_CHARS);
  for (let at = 0; at <= end; at += 1) {
    const code = at < end ? line.charCodeAt(at) : 32;
    const kind = classOf(code);
    if (kind === LETTER || kind === DIGIT) {
      word = (Math.imul(word, 31) + (code | 32)) | 0;
      wordChars += 1;
      wordHasDigit ||= kind === DIGIT;
      isVariable ||= isJoined || kind === DIGIT;
      continue;
    }
    if (wordChars > 0) {
      if (wordChars >= 3 && !wordHasDigit) words.push(word & 0x3fffffff);
      // A qualified exception's name says what happened, however it is joined.
      if (isVariable && code === 58 && wordChars > 5 && endsAsException(line, at)) pattern = mix(pattern, word);
      part = word;
      word = wordChars = 0;
      wordHasDigit = false;
    }
    if (kind === JOINER) isJoined = part !== 0;
    else if (kind === QUOTE) quotes += 1;
    else if (kind === BREAK && !(isVariable && (code === 91 || code === 93))) {
      if (part !== 0 && !isVariable && quotes < 2 && fixedWords < MAX_FIXED_WORDS) {
        pattern = mix(pattern, part);
        if (fixedWords++ === 0) lead = part;
      }
      part = quotes = 0;
      isVariable = isJoined = false;
    }
  }
  return { pattern, fixedWords, lead, words };
}

function endsAsException(line: string, at: number): boolean {
  return line.endsWith('Error', at) || line.endsWith('Exception', at);
}
