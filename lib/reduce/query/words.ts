import { stemmer } from 'stemmer';

/** Scripts that put no space between words, or that join endings to them as Korean does. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const ANY_LETTER = String.raw`[\p{L}\p{M}\p{N}]`;
const SPACED_LETTER = `(?:(?![${UNSPACED}])${ANY_LETTER})`;

/** Words that only make a sentence of a question. In data they are rare, so rarity would not weed them out. */
const FILLER = new Set(
  `a about all also am an and any anyone anything are as at be been being but by can could did do does each find for from
  give had has have her here his how i if in into is it its many me much my no not of on or our please s she should show so
  some t tell than that the their them then there these they this those to us was we were what when where whether which who
  whom whose why will with would you your`.split(/\s+/),
);

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = `(?<month>${MONTHS.join('|')})[a-z]*\\.?`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const YEAR = String.raw`,? (?<year>\d{4})\b`;
const WRITTEN_DATES = [`\\b${MONTH} ${DAY}${YEAR}`, `\\b${DAY} (?:of )?${MONTH}${YEAR}`];

/** Something to look for in a text. */
export interface Term {
  /** In lower case. Every occurrence starts with this. */
  readonly start: string;
  /**
   * A `word` may go on with another ending, and a `hash` with more digits. A `number`, and a `literal` such as a date,
   * version or id, must stand as it is. A `pair` is two characters of a script without spaces, and counts anywhere.
   */
  readonly kind: 'word' | 'hash' | 'number' | 'literal' | 'pair';
  /** Of an English word, what its forms have in common. */
  readonly stem?: string;
  /** 1, or less for what is only a part of a word of the query. */
  readonly weight: number;
}

/** The words of a text, in lower case. A date, version, path or id is one word, and so is a run of unspaced script. */
export function wordsOf(text: string): string[] {
  // Made here, as such classes take a millisecond to compile and most runs have no query.
  const word = new RegExp(`(?:(?=[${UNSPACED}])${ANY_LETTER})+|${SPACED_LETTER}+(?:[-_.:/@+]${SPACED_LETTER}+)*`, 'gu');
  return text.normalize('NFC').toLowerCase().match(word) ?? [];
}

/** What to look for, in the order of the question and each once. */
export function termsOf(question: string): Term[] {
  const words = wordsOf(question);
  const telling = words.filter((word) => !FILLER.has(word));
  const terms = [...(telling.length > 0 ? telling : words).flatMap(termsOfWord), ...datesIn(question)];
  const distinct = new Map<string, Term>();
  for (const term of terms) {
    const key = term.stem ?? term.start;
    if (term.weight > (distinct.get(key)?.weight ?? 0)) distinct.set(key, term);
  }
  return [...distinct.values()];
}

function termsOfWord(word: string): Term[] {
  if (new RegExp(`^[${UNSPACED}]`, 'u').test(word)) return pairsOf([...word]);
  const parts = word.split(/[-_.:/@+]/);
  // A version is asked for with or without its "v", whichever the data has.
  if (/^v?\d+[.:/-][\d.:/-]*$/.test(word))
    return [{ start: word.replace(/^v(?=\d+\.)/, ''), kind: 'literal', weight: 1 }];
  if (parts.length === 1) return [termOf(word, 1)];
  const tellingParts = parts.filter((part) => part.length > 2 && !FILLER.has(part));
  return [{ start: word, kind: 'literal', weight: 1 }, ...tellingParts.map((part) => termOf(part, 0.5))];
}

function termOf(word: string, weight: number): Term {
  if (/^\d+$/.test(word)) return { start: word, kind: 'number', weight };
  if (/^(?=.*\d)[0-9a-f]{7,}$/.test(word)) return { start: word, kind: 'hash', weight };
  if (/\d/.test(word) || word.length < 3) return { start: word, kind: 'literal', weight };
  // In other languages the last letters of a long word are taken for its ending.
  if (!/^[a-z]+$/.test(word)) return { start: word.slice(0, Math.max(4, word.length - 2)), kind: 'word', weight };
  const stem = stemmer(word);
  // A stem may end in a letter that its forms do not share: "retri" stands for "retry" and "retries".
  const start = stem.length > 3 && /[ie]$/.test(stem) ? stem.slice(0, -1) : stem;
  return word.startsWith(start) ? { start, kind: 'word', stem, weight } : { start: word, kind: 'word', weight };
}

/** With no dictionary the words are not known, but each pair of neighbours is nearly as telling. */
function pairsOf(characters: readonly string[]): Term[] {
  const pairs = characters.length === 1 ? characters : characters.slice(1).map((last, at) => characters[at] + last);
  return pairs.map((start) => ({ start, kind: 'pair', weight: 1 }));
}

/** Data spells "3 November 2026" as 2026-11-03. */
function datesIn(question: string): Term[] {
  const dates = WRITTEN_DATES.flatMap((pattern) => [...question.toLowerCase().matchAll(new RegExp(pattern, 'g'))]);
  return dates.map(({ groups: { year, month = '', day = '' } = {} }) => {
    const start = `${year}-${String(MONTHS.indexOf(month) + 1).padStart(2, '0')}-${day.padStart(2, '0')}`;
    return { start, kind: 'literal', weight: 1 };
  });
}
