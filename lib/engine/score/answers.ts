// What the caller asked for: the units that `--keep` matches, and the records that answer a query.
import { present } from '../../base/lists.ts';
import { memoized } from '../../base/memo.ts';
import { Query } from '../query/query.ts';
import type { Selection } from '../select/spend.ts';
import type { Offer, Tree, Unit } from '../tree.ts';
import { byCause } from './failures.ts';
import { search } from './search.ts';
import { rareUnitsOf } from './standouts.ts';

export interface Answer<U extends Unit> {
  readonly record: U;
  /** What makes it an answer, the best first. */
  readonly keyUnits: readonly U[];
  /** 1 for the best match. Trouble that was asked about adds to it. */
  readonly rank: number;
}

export interface Answers<U extends Unit> {
  /** The best first. */
  readonly all: readonly Answer<U>[];
  placesIn(text: string): number[];
}

const KEY_UNITS = { most: 6, leastShare: 1 / 3 };
const TROUBLE = { rank: 0.6, most: 50, first: 5 };
/** Answers that rank this close to the best may each be the one that was meant. The ranking may be wrong about a few. */
const CLOSE = { toBest: 0.8, always: 3 };

/** Nothing, if there is no query. */
export const answersOf: <U extends Unit>(tree: Tree<U>) => Answers<U> | undefined = memoized(findAnswers) as never;

function findAnswers<U extends Unit>(tree: Tree<U>): Answers<U> | undefined {
  const { query: question, largestBudget } = tree.options;
  if (question === undefined) return undefined;
  const query = new Query(question);
  const found = search(tree, query);
  const most = Math.min(20 + Math.floor(largestBudget / 100), 1000);
  const scores = new Map(found.ranked.slice(0, most).map(({ record, score }) => [record, score]));
  const troubles = query.isAboutTrouble ? troublesOf(tree) : new Map<U, readonly U[]>();
  for (const record of troubles.keys()) if (!scores.has(record)) scores.set(record, found.scoreOf(record));

  const best = Math.max(...scores.values()) || 1;
  const answers = [...scores].map(([record, score]): Answer<U> => {
    const units = found.unitsOf(record).slice(0, KEY_UNITS.most);
    const telling = units.filter((unit) => unit.score > KEY_UNITS.leastShare * (units[0]?.score ?? 0));
    const keyUnits = [...new Set([...(troubles.get(record) ?? []), ...telling.map(({ unit }) => unit)])];
    return { record, keyUnits, rank: score / best + (troubles.has(record) ? TROUBLE.rank : 0) };
  });
  // What a question about trouble matches is often chance, so the first failures come right after the best match.
  const firstTroubled = [...troubles.keys()]
    .slice(0, TROUBLE.first)
    .map((record) => answers.find((answer) => answer.record === record));
  const [top, ...others] = answers.toSorted((a, b) => b.rank - a.rank);
  return { all: [...new Set(present(top, ...firstTroubled, ...others))], placesIn: found.placesIn };
}

/** The records in trouble, each with the units that say so. Trouble in words that we do not know is a rare value. */
function troublesOf<U extends Unit>(tree: Tree<U>): Map<U, readonly U[]> {
  const failures = byCause(tree).slice(0, TROUBLE.most);
  const told = failures.map((failure) => [failure.message, ...failure.whole()]);
  const troubles = new Map<U, readonly U[]>();
  for (const units of told.length > 0
    ? told
    : rareUnitsOf(tree)
        .slice(0, TROUBLE.most)
        .map((unit) => [unit])) {
    const record = tree.recordOf(units[0] as U);
    if (!troubles.has(record)) troubles.set(record, units);
  }
  return troubles;
}

export function pinned<U extends Unit>(tree: Tree<U>): Offer<U>[] {
  return tree.pinned.map((unit) => ({ units: [unit] }));
}

const briefOf = <U extends Unit>(tree: Tree<U>, { record, keyUnits }: Answer<U>): Offer<U> => ({
  units: [...tree.summaryOf(record), ...keyUnits],
});

/** In brief, each answer that may be the one that was meant. */
export function closeAnswers<U extends Unit>(tree: Tree<U>): Offer<U>[] {
  const answers = answersOf(tree)?.all ?? [];
  const close = answers.filter(({ rank }, nth) => nth < CLOSE.always || rank >= CLOSE.toBest * (answers[0]?.rank ?? 0));
  return close.map((answer) => briefOf(tree, answer));
}

/** The one unit that answers best. */
export function bestMatch<U extends Unit>(tree: Tree<U>): Offer<U>[] {
  return [{ units: answersOf(tree)?.all[0]?.keyUnits.slice(0, 1) ?? [] }];
}

/** The best answer, as far as it fits. */
export function bestAnswer<U extends Unit>(tree: Tree<U>, selection: Selection<U>): Iterable<Offer<U>> {
  const best = answersOf(tree)?.all[0];
  return best ? inFull(tree, best, selection) : [];
}

/** An answer whole, or else from its key units outwards. */
export function* inFull<U extends Unit>(
  tree: Tree<U>,
  answer: Answer<U>,
  { budget }: Selection<U>,
): Generator<Offer<U>> {
  yield { units: answer.keyUnits.slice(0, 1) };
  yield briefOf(tree, answer);
  yield { units: tree.wholeOf(answer.record, budget) };
  yield* tree.detailsOf(answer.record, answer.keyUnits, budget);
}

/** Each answer whole, or else in brief. */
export function* wholeAnswers<U extends Unit>(tree: Tree<U>, { budget }: Selection<U>): Generator<Offer<U>> {
  for (const answer of answersOf(tree)?.all ?? []) {
    yield { units: [...answer.keyUnits, ...tree.wholeOf(answer.record, budget)] };
    yield briefOf(tree, answer);
  }
}
