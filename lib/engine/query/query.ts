import { stemmer } from 'stemmer';
import { detach, type Span } from '../../base/text.ts';
import { plainOf } from './spelling.ts';
import { type Term, termsOf } from './terms.ts';

/** A longer question is no more exact, and each term slows the search. */
const MOST_TERMS = 48;
/** Two terms that follow each other in the question are a phrase where the text has at most this much between them. */
const PHRASE_GAP = 3;
const MOST_STEMS = 4096;
const PHRASE_WEIGHT = 0.6;
/** Words are kin if one is the start of the other, give or take its last letter, and they share this many letters. */
const KIN_LETTERS = 5;
const KIN_WEIGHT = 0.6;
const LONGEST_WORD = 32;
const LONGEST_ENDING = 8;
/** Of an ending that no stemmer has judged. */
const LONGEST_FOREIGN_ENDING = 4;

const ABOUT_TROUBLE =
  /\b(?:not|isn.t|aren.t|didn.t|doesn.t|wrong|broken?|fail\w*|errors?|crash\w*|unhealthy|down|stuck|problems?)\b/i;

/** One occurrence of a term. */
export interface Hit extends Span {
  /** Indexes `Query.weights`. */
  readonly term: number;
}

/**
 * A question, ready to be looked for. Texts are searched for its terms and never split into words, which keeps a query
 * cheap on a long input: most lines cost one regular expression that finds nothing.
 */
export class Query {
  /** Of each term, then of each term's kin ("configuration" for "config"), then of each term with the next, a phrase. */
  readonly weights: readonly number[];
  /** "Which pod is not ready?" is answered by a failure, which may hold none of its words. */
  readonly isAboutTrouble: boolean;
  readonly #terms: readonly Term[];
  readonly #starts: RegExp;
  /** For each text that `#starts` can find, the terms that it starts with. */
  readonly #termsAt = new Map<string, number[]>();

  /** The stemmer is slow, and a text uses the same few forms of a word again and again. */
  readonly #stems = new Map<string, string>();

  constructor(question: string) {
    const terms = termsOf(question).slice(0, MOST_TERMS);
    const starts = terms.map(leadOf);
    for (const start of starts) {
      const indexes = terms.flatMap((term, index) => (start.startsWith(leadOf(term)) ? index : []));
      this.#termsAt.set(start, indexes);
    }
    this.#terms = terms;
    this.#starts = this.patternFor(() => true);
    this.weights = [
      ...terms.map(({ weight }) => weight),
      ...terms.map(({ weight }) => weight * KIN_WEIGHT),
      ...terms.slice(1).map(() => PHRASE_WEIGHT),
    ];
    this.isAboutTrouble = ABOUT_TROUBLE.test(question);
  }

  /** Kin and phrases not counted. */
  get termCount(): number {
    return this.#terms.length;
  }

  /** For the index of a term's kin, that of the term. */
  termOfKin(index: number): number | undefined {
    const { length } = this.#terms;
    return index >= length && index < 2 * length ? index - length : undefined;
  }

  /** For `hitsIn` and `scan`: finds where some of the terms may start, unless what follows matches `unless`. */
  patternFor(isSought: (term: number) => boolean, unless = '(?!)'): RegExp {
    const leads = this.#terms.filter((_, term) => isSought(term)).map(leadOf);
    const sources = leads.sort((a, b) => b.length - a.length).map(escaped);
    // The Unicode flag would make the search several times slower, and only folds a few more letters.
    return new RegExp(`(?:${sources.join('|') || '(?!)'})(?!${unless})`, 'gi');
  }

  /** The occurrences of terms and phrases in a text as it is written, in order. */
  hitsIn(written: string, starts: RegExp = this.#starts): Hit[] {
    const { text, sourceOf } = plainOf(written);
    starts.lastIndex = 0;
    if (!starts.test(text)) return [];
    return [...this.scan(text, starts)].map(({ term, start, end }) => ({
      term,
      start: sourceOf(start),
      end: sourceOf(end),
    }));
  }

  /** The same in a text that is spelt plainly, one at a time. */
  *scan(text: string, starts: RegExp): Generator<Hit> {
    const { length } = this.#terms;
    let last: Hit | undefined;
    for (let from = 0; ; ) {
      starts.lastIndex = from;
      const found = starts.exec(text);
      if (!found) return;
      const start = found.index;
      // Terms may overlap, as pairs of characters always do.
      from = start + 1;
      for (const term of this.#termsAt.get(found[0]) ?? this.#termsAt.get(found[0].toLowerCase()) ?? []) {
        const end = this.#endOf(this.#terms[term] as Term, text, start);
        const kinEnd = end < 0 ? endOfKin(this.#terms[term] as Term, text, start) : -1;
        if (kinEnd >= 0) yield { term: length + term, start, end: kinEnd };
        if (end < 0) continue;
        if (last?.term === term - 1 && last.start < start && start - last.end <= PHRASE_GAP)
          yield { term: 2 * length + term - 1, start: last.start, end };
        last = { term, start, end };
        yield last;
      }
    }
  }

  /** Where a term that seems to start at `start` ends, or -1 if that is only the inside of something else. */
  #endOf(term: Term, text: string, start: number): number {
    let end = start + term.start.length;
    if (term.kind === 'pair') return end;
    if (!isBoundary(text, start)) return -1;
    if (term.kind !== 'word') return isWhole(term, text, start, end) ? end : -1;

    if (term.start.length > KIN_LETTERS && text.slice(start, end).toLowerCase() !== term.start) return -1;
    const limit = end + (term.stem ? LONGEST_ENDING : LONGEST_FOREIGN_ENDING);
    while (end <= limit && !isBoundary(text, end)) end += 1;
    if (end > limit) return -1;
    if (!term.stem || (end - start === term.stem.length && term.stem === term.start)) return end;
    return this.#stemOf(text.slice(start, end)) === term.stem ? end : -1;
  }

  #stemOf(word: string): string {
    let stem = this.#stems.get(word);
    if (stem === undefined) {
      stem = stemmer(word);
      if (this.#stems.size < MOST_STEMS) this.#stems.set(detach(word), stem);
    }
    return stem;
  }
}

/** What a term and its kin all start with. */
function leadOf({ kind, start }: Term): string {
  return kind === 'word' ? start.slice(0, KIN_LETTERS) : start;
}

/** Where a word that is kin to the term ends, or -1 if there is none at `start`. */
function endOfKin({ word = '' }: Term, text: string, start: number): number {
  if (word.length < KIN_LETTERS || !isBoundary(text, start)) return -1;
  let end = start + 1;
  while (end - start < LONGEST_WORD && !isBoundary(text, end)) end += 1;
  const shared = Math.max(KIN_LETTERS, Math.min(word.length, end - start) - 1);
  return end - start >= shared && text.slice(start, start + shared).toLowerCase() === word.slice(0, shared) ? end : -1;
}

/** A pattern's source that matches just this text. */
export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

const isDigit = (char = ''): boolean => char >= '0' && char <= '9';
const isLower = (char = ''): boolean => (char >= 'a' && char <= 'z') || (char > '\x7f' && char !== char.toUpperCase());
const isUpper = (char = ''): boolean => (char >= 'A' && char <= 'Z') || (char > '\x7f' && char !== char.toLowerCase());
const isLetter = (char?: string): boolean => isLower(char) || isUpper(char);

/** Words end at punctuation, at a digit, and at the capitals of `camelCase` and `HTTPServer`. */
function isBoundary(text: string, at: number): boolean {
  const [before, after] = [text[at - 1], text[at]];
  if (isDigit(before) && isDigit(after)) return false;
  if (!isLetter(before) || !isLetter(after)) return true;
  // The letter of an escape, as in a JSON string's "one\ntwo".
  if (text[at - 2] === '\\') return true;
  return isUpper(after) && (isLower(before) || isLower(text[at + 1]));
}

/** Around a number, which the line feed stands for. */
const INSIDE_A_HASH = /\d[a-f]+\n|[a-f]\n[a-f]|\n[a-f]+\d/;

/** 812 is not in 0.812 or in the hash a812f, and 1.2 is not in 1.2.3. */
function isWhole({ kind }: Term, text: string, start: number, end: number): boolean {
  if (isDigit(text[start]) && text[start - 1] === '.' && isDigit(text[start - 2])) return false;
  if (isDigit(text[end - 1]) && text[end] === '.' && isDigit(text[end + 1])) return false;
  if (kind === 'hash') return true;
  if (kind === 'number' && (isLetter(text[start - 1]) || isLetter(text[end]))) {
    return !INSIDE_A_HASH.test(`${text.slice(Math.max(0, start - 4), start)}\n${text.slice(end, end + 4)}`);
  }
  return isBoundary(text, end);
}
