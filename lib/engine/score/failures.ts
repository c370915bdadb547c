// Failures come whole, then named, and what is left of them is counted.
import { byTurns, firstOfEach, groupBy } from '../../base/lists.ts';
import { memoized } from '../../base/memo.ts';
import { mostOffersIn, type Scorer, type Selection } from '../select/spend.ts';
import type { Failure, Offer, Tree, Unit } from '../tree.ts';

/** Puts some of a tree's failures in the order in which they are wanted. */
export type Order<U extends Unit, T> = (tree: T, selection: Selection<U>) => readonly Failure<U>[];

/** Every cause before any has a second turn, and the rarest first, since that often brought on the rest. */
export const byCause: <U extends Unit>(tree: Tree<U>) => readonly Failure<U>[] = memoized(
  ({ failures }: Tree<Unit>) => {
    const distinct = failures.filter(({ isRepeat }) => !isRepeat);
    return byTurns([...groupBy(distinct, (failure) => failure.cause()).values()].sort((a, b) => a.length - b.length));
  },
) as never;

export function oneOfEachCause<U extends Unit>(tree: Tree<U>): Failure<U>[] {
  return firstOfEach(byCause(tree), (failure) => failure.cause());
}

/** Failures whole, until `most` of them are. */
export function whole<U extends Unit, T>(order: Order<U, T>, most: number = Infinity): Scorer<U, T> {
  return function* (tree, selection) {
    let shown = 0;
    for (const failure of order(tree, selection)) {
      if (shown >= most) return;
      yield { units: failure.whole() };
      if (failure.whole().every(selection.has)) shown += 1;
    }
  };
}

/** Each failure by the unit that says that it failed, which comes with the name of its record. */
export function* failedUnits<U extends Unit>(tree: Tree<U>, { left }: Selection<U>): Generator<Offer<U>> {
  for (const { marks } of byCause(tree).slice(0, mostOffersIn(left))) yield { units: marks.slice(0, 1) };
}
