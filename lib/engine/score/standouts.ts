// The odd ones out, found by comparing each column's values: trouble, rare values and keys, amounts far from the rest.
import { byTurns, firstOfEach, groupBy, present, sumOf } from '../../base/lists.ts';
import { memoized } from '../../base/memo.ts';
import type { Scorer } from '../select/spend.ts';
import { type Column, firstOffsetsOf, formsOf, type Value } from '../signals/columns.ts';
import { GRADE } from '../signals/grade.ts';
import { describesOutcome, isStatusLike } from '../signals/keys.ts';
import { JUDGED_CHARS } from '../signals/prefilter.ts';
import { TROUBLE } from '../signals/vocabulary.ts';
import type { Offer, Tree, Unit } from '../tree.ts';

/** How much the first example of each sort of standout is wanted. One with a grade scores that grade. */
export const SCORE = {
  rareStatus: 0.8,
  rareValue: 0.6,
  outlier: 0.55,
  rareKey: 0.55,
  /** From here on, a standout goes before further failures of a known cause. */
  striking: 0.55,
  /** From here on, it goes before the overview of all records. */
  strong: 0.35,
  /** A rare time, place or name. */
  minor: 0.35,
  /** One example of each usual status, and trouble that many records share. */
  usual: 0.2,
  least: 0.1,
} as const;
/** A key or a value is rare if at most this share of the records have it, and trouble is common past half of that. */
const RARE_SHARE = 0.2;
/** A further example of one standout, and a further standout of one column or record, count less by these rates. */
const FALL = { example: 0.4, standout: 0.15 };
/** A column with more usual values holds no kinds. */
const MOST_KINDS = { words: 8, phrases: 40 };
const FEWEST_TO_COMPARE = 8;
const MOST_EXAMPLES = 3000;

/** Values of one column that are worth showing for the same reason. */
export interface Standout {
  readonly score: number;
  readonly offsets: readonly number[];
  readonly isRare?: boolean;
}

/** Failure words, error fields with something in them, and bad status and exit codes. */
export function trouble({ meaning, records, values }: Column): Standout[] {
  const graded = values.filter(({ grade }) => grade > 0);
  const byWord = groupBy(graded, ({ text }) => meaning === 'message' && TROUBLE.exec(text.slice(0, JUDGED_CHARS))?.[0]);
  return [...byWord.values()].flatMap((alike) => {
    // Words of trouble that many records share, as issues that quote errors do, set none of them apart.
    const isCommon = sumOf(alike, ({ count }) => count) > 2 + (RARE_SHARE / 2) * records;
    const weakened = (grade: number): number => (isCommon ? SCORE.usual : grade / crowdOf(alike));
    return alike.map(({ grade, offsets }) => ({
      offsets,
      score: grade < GRADE.label && !isStatusLike(meaning) ? weakened(grade) : grade,
    }));
  });
}

/** The more standouts of one sort there are, the less each says. */
const crowdOf = ({ length }: readonly unknown[]): number => Math.sqrt(Math.sqrt(length));

/** Values that are far rarer than the column's usual ones. */
export function rareValues(column: Column): Standout[] {
  const { meaning, count: all, values: exact } = column;
  // The ends of a range of amounts are rare too, and are left to `outliers`.
  const isRange =
    column.outliers && !isStatusLike(meaning) && exact.length > 4 && usualCountOf(exact, all) < (1 - RARE_SHARE) * all;
  const isVaried =
    !isRange && all >= FEWEST_TO_COMPARE && exact.length > Math.min(all, 2 * MOST_KINDS.phrases) * RARE_SHARE;
  const forms = isVaried && !isStatusLike(meaning) ? formsOf(column) : [];
  const values = forms.length > 0 ? forms : exact;
  const usual = usualCountOf(values, all);
  const rare = values.filter(({ count, kind }) =>
    kind === 'blank' && 20 * count <= all
      ? true
      : count <= RARE_SHARE * all && 4 * count <= usual && !(isRange && kind === 'word'),
  );
  const score = isStatusLike(meaning)
    ? SCORE.rareStatus
    : ['time', 'place', 'name'].includes(meaning) && column.key !== ''
      ? SCORE.minor
      : SCORE.rareValue;
  const crowd = describesOutcome(meaning) && column.key !== '' ? 1 : crowdOf(rare);
  return rare.map(({ offsets, count }) => ({ offsets, score: (score * (1 - count / all)) / crowd, isRare: true }));
}

/** How often the median record's value occurs. Values that were too many to count are taken to be unique. */
function usualCountOf(values: readonly Value[], all: number): number {
  let reached = 0;
  for (const { count } of values.toSorted((a, b) => b.count - a.count)) {
    reached += count;
    if (2 * reached > all) return count;
  }
  return 1;
}

/** Keys that few records have. Those of one record are one standout, and where most records have some, none is. */
export function rareKeys<U extends Unit>({ columns, at, recordOf }: Tree<U>): Standout[] {
  const rare = columns.filter(({ key, count, records }) => key !== '' && count <= RARE_SHARE * records);
  const byRecord = [...groupBy(rare, ({ offsetAt }) => present(at(offsetAt(0))).map(recordOf)[0]).values()];
  return byRecord.map((own) => ({
    offsets: byTurns(own.map(firstOffsetsOf)),
    score: (SCORE.rareKey * (1 - Math.max(own[0].count, byRecord.length) / own[0].records)) / crowdOf(byRecord),
  }));
}

export function outliers(column: Column): Standout[] {
  return (column.outliers ?? []).map((offsets) => ({ offsets, score: SCORE.outlier }));
}

/** One record for each usual status and message, so that no kind of record goes unseen. */
export function kinds(column: Column): Standout[] {
  const usual = column.values.filter(({ count, kind }) => count > 1 && (kind === 'word' || kind === 'phrase'));
  const most = MOST_KINDS[usual.some(({ kind }) => kind === 'phrase') ? 'phrases' : 'words'];
  if (usual.length > most || !describesOutcome(column.meaning)) return [];
  return usual.map(({ offsets }) => ({ offsets: offsets.slice(0, 1), score: SCORE.usual }));
}

interface Example<U> {
  readonly unit: U;
  readonly score: number;
  readonly isRare: boolean;
}

/** The best first. */
const examplesOf: <U extends Unit>(tree: Tree<U>) => Example<U>[] = memoized((tree: Tree<Unit>): Example<Unit>[] => {
  const examplesIn = (found: Standout[], fall: number) =>
    found
      .sort(byScore)
      .slice(0, MOST_EXAMPLES)
      .flatMap(({ offsets, score, isRare = false }, rank) =>
        offsets
          .slice(0, MOST_EXAMPLES)
          .map((offset, nth) => ({ offset, isRare, score: score / (1 + fall * nth) / (1 + FALL.standout * rank) })),
      );
  const examples = tree.columns
    .flatMap((column) => {
      // Each record in an unusual state may need to be acted on. Of other standouts a few make the point.
      const fall = isStatusLike(column.meaning) ? FALL.standout : FALL.example;
      return [trouble, rareValues, outliers, kinds].flatMap((detector) => examplesIn(detector(column), fall));
    })
    .concat(examplesIn(rareKeys(tree), FALL.example));
  const best = examples
    .filter(({ score }) => score >= SCORE.least)
    .sort(byScore)
    .slice(0, MOST_EXAMPLES);
  const units = firstOfEach(
    best.flatMap(({ offset, ...rest }) => present(tree.at(offset)).map((unit) => ({ unit, ...rest }))),
    ({ unit }) => unit,
  );
  const ofRecords = [...groupBy(units, ({ unit }) => tree.recordOf(unit)).values()];
  return ofRecords
    .flatMap((own) => own.map((example, nth) => ({ ...example, score: example.score / (1 + FALL.standout * nth) })))
    .sort(byScore);
}) as never;

const byScore = (a: { score: number }, b: { score: number }): number => b.score - a.score;

/** The units that stand out by at least this score. */
export function standouts<U extends Unit>(least: number): Scorer<U, Tree<U>> {
  return function* (tree) {
    // Those have a tier of their own.
    const failed = new Set(tree.failures.flatMap(({ marks }) => marks));
    for (const { unit, score } of examplesOf(tree)) {
      if (score < least) return;
      if (!failed.has(unit)) yield { units: [unit] };
    }
  };
}

export function rareUnitsOf<U extends Unit>(tree: Tree<U>): U[] {
  return examplesOf(tree).flatMap(({ unit, score, isRare }) => (isRare && score >= SCORE.strong ? [unit] : []));
}

/** Totals and the way to the next page, which stand once in a document. */
export function paging<U extends Unit>(tree: Tree<U>): Offer<U>[] {
  const columns = tree.columns.filter(({ meaning, records }) => meaning === 'paging' && records === 1);
  return columns.flatMap(({ offsetAt }) => tree.at(offsetAt(0)) ?? []).map((unit) => ({ units: [unit] }));
}
