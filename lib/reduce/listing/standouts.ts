// The lines of a listing that its reader would not want to miss: trouble, rare values, and lines unlike the rest.
import type { Pricing } from '../../budget/choose.ts';
import { GRADE } from '../signals/grade.ts';
import { FAILED_STATUS, HARMLESS_STATUS } from '../signals/vocabulary.ts';
import type { Excerpt } from '../text/excerpt.ts';
import type { Survey } from '../text/survey.ts';
import type { Group } from '../text/templates.ts';
import { type Entry, enclosing, type Value, withHeadings } from './entry.ts';
import type { Listing } from './reader.ts';

/** A score is near 1 for a clear failure. */
export const SCORE = {
  failure: 1,
  rareValue: 0.9,
  /** From here on, a line goes before the listing's overview. */
  strong: 0.5,
  outlier: 0.55,
  unlikeOthers: 0.45,
  usualValue: 0.3,
  oddDetail: 0.24,
  commonTrouble: 0.2,
  least: 0.1,
} as const;

/** A trait that more of the lines have than this is the listing's nature, and marks no line out. */
const MAX_SHARE = 0.1;
const FEW = 8;
const AMOUNT = /(?<![^\s,;|])(\d{1,15}(?:\.\d+)?)([KMGT]?)(?:i?B|ms|s|%)?(?![^\s,;|])/g;
const OUTLIERS = { columns: 6, most: 6, timesUsual: 10 };
/** Captures the value of a field that tells a state, or the name of an XML element. */
const STATUS =
  /^\W*(?:\w+ )?(?:status|state|reason|phase|result|conclusion|outcome|health|level|severity)"?(?::\s+|\s*=\s*|>)"?(\w+)|^\s*<(\w+)[ >]/i;

export interface Standout {
  readonly entry: Entry;
  readonly score: number;
  readonly reason: string;
  /** The value that it is shown for. Without one, it is shown for its pattern. */
  readonly value?: Value;
}

/** The best first. A line may be there for more than one reason. */
export function findStandouts(listing: Listing, survey: Survey): Standout[] {
  const { shape, entries, records } = listing;
  // In prose, failure words are ordinary and no line is like another.
  if (shape?.kind === 'html' || shape?.kind === 'help' || (shape?.kind === 'document' && records === 0)) return [];
  // A match is source text, and a path is only a name.
  const lines = entries.filter(
    ({ role, path, template }) => template.kind !== 'blank' && path === '' && role !== 'match' && role !== 'context',
  );
  const hasRows = shape?.kind === 'table' || shape?.kind === 'hits' || shape?.kind === 'paths';
  const strays = hasRows ? lines.filter(({ role }) => role === 'text') : [];
  // Each commit's message is unlike the others, which makes none of them odd. So fields and free text are judged apart.
  const fields = lines.filter((entry) => entry.field);
  const others = lines.filter((entry) => !entry.field);
  return [
    ...troubleIn(shape?.kind === 'document' ? [] : lines, listing),
    ...rareValuesIn(lines, listing),
    ...(records > 0 ? [] : outliersIn(entries.filter(({ role }) => role !== 'match' && role !== 'context'))),
    ...unlikeOthers(strays, survey, entries.length),
    ...unlikeOthers(
      fields.filter((entry) => hasRarePattern(entry, listing, survey)),
      survey,
      fields.length,
    ),
    ...unlikeOthers(
      others.filter((entry) => hasRarePattern(entry, listing, survey)),
      survey,
      others.length,
    ),
    ...uniqueIn(lines),
  ].sort((a, b) => b.score - a.score);
}

function troubleIn(lines: readonly Entry[], { shape, records }: Listing): Standout[] {
  const isInMostRecords = ({ template }: Entry): boolean => records > 2 && template.group.count >= records / 2;
  const graded = lines.filter((entry) => entry.template.grade > GRADE.placed && !isInMostRecords(entry));
  // Where many records quote an error, as an issue's comments do, errors are what the text is about.
  const isTheTopic = records > 0 && new Set(graded.map((entry) => enclosing(entry, 'record'))).size > 2 + records / 8;
  const leastSure = shape?.kind === 'table' || graded.length <= FEW ? GRADE.trouble : GRADE.report;
  return lines.flatMap((entry) => {
    const { kind, grade } = entry.template;
    if (kind === 'totals') return { entry, score: GRADE.trouble, reason: 'totals' };
    if (hasFailedStatus(entry)) return { entry, score: SCORE.failure, reason: 'failure' };
    if (grade === 0 || grade === GRADE.placed) return [];
    const isFreeText = records > 0 && !entry.field;
    const isSure =
      grade >= (isFreeText ? GRADE.report : leastSure) &&
      !isInMostRecords(entry) &&
      !(isTheTopic && enclosing(entry, 'record'));
    return { entry, score: isSure ? grade : SCORE.commonTrouble, reason: grade > GRADE.placed ? 'failure' : 'warning' };
  });
}

/** Such as `Reason: OOMKilled`, or JUnit's `<error message="…">`. */
export function hasFailedStatus({ parent, role, text }: Entry): boolean {
  const found = parent && role === 'text' ? STATUS.exec(text.slice(0, 200)) : undefined;
  const status = found?.[1] ?? (found?.[2]?.match(/^(?:error|failure|fault)$/i) ? found[2] : undefined);
  return status !== undefined && FAILED_STATUS.test(status) && !HARMLESS_STATUS.test(status);
}

/** Every line of a column's rare value, and in a table one row for each usual value. */
function rareValuesIn(lines: readonly Entry[], { records, shape }: Listing): Standout[] {
  const isTable = shape?.kind === 'table';
  if (!isTable && records === 0) return [];
  const standouts: Standout[] = [];
  const covered = new Set<Value>();
  for (const entry of lines) {
    for (const value of entry.values) {
      const { values, lines: all } = value.column;
      if (values.size < 2 || values.size > Math.max(4, all / 8)) continue;
      const isRare = value.lines <= Math.max(1, all / 20) && value.lines <= all / values.size / 2.5;
      if (!isRare && (!isTable || covered.has(value))) continue;
      covered.add(value);
      // The fewer values a column has, the more each of them means.
      const score = (isRare ? SCORE.rareValue : SCORE.usualValue) / (1 + Math.log10(values.size) / 2);
      standouts.push({ entry, value, score, reason: isRare ? 'rare' : 'group' });
    }
  }
  return standouts;
}

/** The rows with an amount, such as a size or a duration, many times that of nearly all others in its column. */
function outliersIn(lines: readonly Entry[]): Standout[] {
  const columns: { entry: Entry; amount: number }[][] = Array.from({ length: OUTLIERS.columns }, () => []);
  for (const entry of lines) {
    AMOUNT.lastIndex = 0;
    for (const column of columns) {
      const match = AMOUNT.exec(entry.text);
      if (!match) break;
      column.push({ entry, amount: Number(match[1]) * 1024 ** ' KMGT'.indexOf(match[2] || ' ') });
    }
  }
  return columns
    .filter((column) => column.length >= Math.max(20, lines.length / 2))
    .flatMap((column) => {
      const largest = column.sort((a, b) => b.amount - a.amount);
      const usual = largest[Math.floor(largest.length / 20)]?.amount ?? 0;
      return largest.slice(0, OUTLIERS.most).filter(({ amount }) => amount > OUTLIERS.timesUsual * Math.max(usual, 1));
    })
    .map(({ entry }) => ({ entry, score: SCORE.outlier, reason: 'outlier' }));
}

/** In records, a field that few of them have: its value may well differ in each. Elsewhere, a rare wording. */
function hasRarePattern(entry: Entry, { records }: Listing, { totalLines }: Survey): boolean {
  const { group } = entry.template;
  if (records === 0) return group.count <= Math.max(2, totalLines / 100);
  return (entry.field?.lines ?? group.count) <= Math.max(1, records / 10);
}

/** Where many lines are unlike the others, only those with the rarest words count, and for less. */
function unlikeOthers(odd: readonly Entry[], { rarityOf }: Survey, lines: number): Standout[] {
  const areFew = odd.length <= Math.max(MAX_SHARE * lines, 5);
  // Inside a record, an odd line says less than one that opens a record or stands by itself.
  const isInside = (entry: Entry): boolean => entry.role === 'text' && enclosing(entry, 'record') !== undefined;
  const scoreOf = (entry: Entry): number =>
    areFew ? (isInside(entry) ? SCORE.oddDetail : SCORE.unlikeOthers) : SCORE.least;
  const scored = odd.map((entry) => ({ entry, score: scoreOf(entry) * (1 + rarityOf(entry)), reason: 'rare' }));
  return areFew ? scored : scored.sort((a, b) => b.score - a.score).slice(0, FEW);
}

/** Among lines that all repeat, the few that differ in a single word. */
function uniqueIn(lines: readonly Entry[]): Standout[] {
  const unique = lines.filter(({ template }) => template.count === 1);
  return unique.length > FEW ? [] : unique.map((entry) => ({ entry, score: SCORE.unlikeOthers, reason: 'rare' }));
}

/** Prices standouts for one excerpt. Each is worth less for every shown line of its value or pattern, and for shown words. */
export class StandoutPricing implements Pricing<Standout> {
  readonly #excerpt: Excerpt;
  readonly #shown = new Map<Value | Group, number>();
  readonly #shownWords = new Set<number>();
  /** The lines that were kept for standing out, the first kept first. */
  readonly kept: Entry[] = [];
  /** Under this a line is not kept. */
  leastScore: number = SCORE.strong;

  constructor(excerpt: Excerpt) {
    this.#excerpt = excerpt;
  }

  cost({ entry }: Standout): number {
    return this.#excerpt.costOf(this.#missing(entry));
  }

  worth(standout: Standout): number {
    const { entry, value } = standout;
    if (this.#excerpt.has(entry)) return 0;
    const { group, words } = entry.template;
    const newWords = words.filter((word) => !this.#shownWords.has(word)).length / (words.length || 1);
    const novelty = (value ? 1 : 0.6 + 0.4 * newWords) / (1 + 0.6 * (this.#shown.get(value ?? group) ?? 0));
    const score = standout.score * novelty;
    // A long line is dearer, but not in proportion.
    return score < this.leastScore ? 0 : score / (30 + Math.max(this.cost(standout), 0)) ** 0.2;
  }

  keep({ entry, value, reason }: Standout): undefined {
    for (const line of this.#missing(entry)) {
      this.#excerpt.add(line, line === entry ? reason : 'heading');
      for (const word of line.template.words) this.#shownWords.add(word);
    }
    for (const like of [entry.template.group, value]) if (like) this.#shown.set(like, (this.#shown.get(like) ?? 0) + 1);
    this.kept.push(entry);
  }

  #missing(entry: Entry): Entry[] {
    return withHeadings([entry]).filter((line) => !this.#excerpt.has(line));
  }
}
