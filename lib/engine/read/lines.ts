// What the trees of logs and listings have in common.
import { countUpTo } from '../../base/lists.ts';
import { once } from '../../base/memo.ts';
import { actionFor, inOrder, type Line, type Lines, textOf } from '../input/lines.ts';
import type { Offer, Tree } from '../tree.ts';

export const THINNED = 'too large to read every line';

export function treeOfLines<L extends Line>({ lines, options }: Lines<L>): Pick<Tree<L>, 'pinned' | 'text' | 'at'> {
  return {
    pinned: options.keep.length > 0 ? lines.filter(({ whole }) => actionFor(whole, options) === 'keep') : [],
    text: once(() => textOf(lines)),
    at: (offset) => lines[countUpTo(lines, ({ start }) => start <= offset) - 1],
  };
}

/** The lines by how near they are to one of `near`. What follows a line says more than what leads to it. */
export function outwards<L extends Line>(lines: readonly L[], near: readonly L[]): Offer<L>[] {
  const from = inOrder(near);
  const distanceOf = ({ index }: L): number => {
    const next = countUpTo(from, (line) => line.index <= index);
    return Math.min(
      index - (from[next - 1]?.index ?? -Infinity),
      2 * ((from[next]?.index ?? Infinity) - index),
      Number.MAX_VALUE,
    );
  };
  return lines.toSorted((a, b) => distanceOf(a) - distanceOf(b)).map((line) => ({ units: [line] }));
}
