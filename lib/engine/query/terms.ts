import { stemmer } from 'stemmer';
import { withoutAccents } from './spelling.ts';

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
const MONTH_NAMES = 'january february march april may june july august september october november december sept';
const MONTH = `(?<month>${[...MONTH_NAMES.split(' '), ...MONTHS].join('|')})\\b\\.?`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:,? (?<year>\d{4}))?\b`;
const ISO_DATE = String.raw`\b(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)(?!\d)`;
const DATES = [`\\b${MONTH} ${DAY}${YEAR}`, `\\b${DAY} (?:of )?${MONTH}${YEAR}`, ISO_DATE];

const ASCII_WORD = /[a-z\d]+(?:[-_.:/@+][a-z\d]+)*/gi;
const NOT_ASCII = /[^\0-~]/;

/** Something to look for in a text. */
export interface Term {
  /** In lower case and without accents. Every occurrence starts with this. */
  readonly start: string;
  /**
   * A `word` may go on with another ending, and a `hash` with more digits. A `number`, and a `literal` such as a date,
   * version or id, must stand as it is. A `pair` is two characters of a script without spaces, and counts anywhere.
   */
  readonly kind: 'word' | 'hash' | 'number' | 'literal' | 'pair';
  /** Of an English word, what its forms have in common. */
  readonly stem?: string;
  /** Of a `word`, all of it. */
  readonly word?: string;
  /** 1, or less for what is only a part of a word of the query. */
  readonly weight: number;
}

/** The words of a text. A date, version, path or id is one word, and so is a run of unspaced script. */
export function wordsOf(text: string): string[] {
  // Made here, as such classes take milliseconds to compile and most questions do not need them.
  const word = NOT_ASCII.test(text)
    ? new RegExp(`(?:(?=[${UNSPACED}])${ANY_LETTER})+|${SPACED_LETTER}+(?:[-_.:/@+]${SPACED_LETTER}+)*`, 'gu')
    : ASCII_WORD;
  return text.normalize('NFC').match(word) ?? [];
}

/** What to look for, in the order of the question and each once. */
export function termsOf(question: string): Term[] {
  const words = wordsOf(question);
  const telling = words.filter((word) => !FILLER.has(word.toLowerCase()));
  const terms = [...(telling.length > 0 ? telling : words).flatMap(termsOfWord), ...datesIn(question)];
  const distinct = new Map<string, Term>();
  for (const term of terms) {
    const key = term.stem ?? term.start;
    if (term.weight > (distinct.get(key)?.weight ?? 0)) distinct.set(key, term);
  }
  return [...distinct.values()];
}

function termsOfWord(written: string): Term[] {
  if (NOT_ASCII.test(written) && new RegExp(`^[${UNSPACED}]`, 'u').test(written)) return pairsOf([...written]);
  const word = withoutAccents(written).toLowerCase();
  // A version is asked for with or without its "v", whichever the data has.
  if (/^v?\d+[.:/-][\d.:/-]*$/.test(word))
    return [{ start: word.replace(/^v(?=\d+\.)/, ''), kind: 'literal', weight: 1 }];
  const termFor = (part: string, weight: number): Term =>
    termOf(withoutAccents(part).toLowerCase(), weight, !NOT_ASCII.test(part));
  const isLetters = !/\d/.test(word);
  const parts = written.split(isLetters ? /[-_.:/@+]|(?<=[a-z])(?=[A-Z][a-z])/ : /[-_.:/@+]/);
  if (parts.length === 1) return [termFor(written, 1)];
  // One name is written Pub/Sub, pub_sub, PubSub and pubsub.
  const joined = isLetters && parts.length <= 3 ? [termFor(parts.join(''), 1)] : [];
  const whole: Term[] =
    joined.length > 0 && word === joined[0]?.word ? [] : [{ start: word, kind: 'literal', weight: 1 }];
  const tellingParts = parts.filter((part) => part.length > 2 && !FILLER.has(part.toLowerCase()));
  return [...joined, ...whole, ...tellingParts.map((part) => termFor(part, 0.5))];
}

function termOf(word: string, weight: number, mayBeEnglish: boolean): Term {
  if (/^\d+$/.test(word)) return { start: word, kind: 'number', weight };
  if (/^(?=.*\d)[0-9a-f]{7,}$/.test(word)) return { start: word, kind: 'hash', weight };
  if (/\d/.test(word) || word.length < 3) return { start: word, kind: 'literal', weight };
  // In other languages the last letters of a long word are taken for its ending.
  if (!mayBeEnglish) return { start: word.slice(0, Math.max(4, word.length - 2)), kind: 'word', word, weight };
  const stem = stemmer(word);
  // A stem may end in a letter that its forms do not share: "retri" stands for "retry" and "retries".
  const start = stem.length > 3 && /[ie]$/.test(stem) ? stem.slice(0, -1) : stem;
  return word.startsWith(start)
    ? { start, kind: 'word', stem, word, weight }
    : { start: word, kind: 'word', word, weight };
}

/** With no dictionary the words are not known, but each pair of neighbours is nearly as telling. */
function pairsOf(characters: readonly string[]): Term[] {
  const pairs = characters.length === 1 ? characters : characters.slice(1).map((last, at) => characters[at] + last);
  return pairs.map((start) => ({ start, kind: 'pair', weight: 1 }));
}

/** A date, written out or as 2026-11-03, in each way that data and logs spell it. */
function datesIn(question: string): Term[] {
  const dates = DATES.flatMap((pattern) => [...question.toLowerCase().matchAll(new RegExp(pattern, 'g'))]);
  return dates.flatMap(({ groups: { year, month = '', day = '' } = {} }) => {
    const index = /\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.slice(0, 3));
    const [name, mm, dd] = [MONTHS[index], String(index + 1).padStart(2, '0'), day.padStart(2, '0')];
    if (!name) return [];
    const numeric = year ? `${year}-${mm}-${dd}` : `${mm}-${dd}`;
    const named = [year ? `${dd}/${name}/${year}` : `${dd}/${name}`, `${name} ${dd}`, `${dd} ${name}`];
    // Syslog pads a day with a space.
    const short = dd.startsWith('0') ? [`${name}  ${Number(dd)}`, `${name} ${Number(dd)}`] : [];
    return [numeric, ...named, ...short].map((start): Term => ({ start, kind: 'literal', weight: 1 }));
  });
}
