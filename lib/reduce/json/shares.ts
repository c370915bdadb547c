// How much each member of a shown container matters, as a share of the container's interest.
import type { ScoredNode } from './analysis.ts';
import type { Reason } from './highlights.ts';
import { isStatusLike } from './keys.ts';
import { countLike, isBlank, isConstant, isOpaque, isProse, summaryOf } from './members.ts';
import { isScalar, type Node, sizeOf, type Tree, writtenText } from './tree.ts';
import { SCORES } from './weights.ts';

const LONG_CHARS = 100;
/** Up to this many records are each shown in depth, and more are shown side by side. */
const FEW_RECORDS = 3;
/** A longer list is shown side by side only if its records have names in words. */
const MOST_LISTED = 200;
/** In a list of distinct words, an item this many characters from the nearer end has half the share of that end. */
const HALVED_AT_CHARS = 400;
/** A name as written that is more than a counter: words, or a version. */
const READABLE_NAME = /^"\D+"$|\d\.\d/;
/** Of a list that does not fit, one record from its end is shown for this many from its start. */
const START_PER_END = 4;
const SMALL_MAP = 100;
const DEEPEST_LOOK = 2;
const WIDEST_LOOK = 40;

interface List {
  /** Those of its `count` that have nodes. */
  readonly records: readonly Node[];
  readonly count: number;
  /** The user chose its fields, so no record is too plain to show. */
  readonly isAskedFor: boolean;
}

/** A list goes wide: one whole record, and then a summary of each. In a long list of bare ids, a few make the point. */
export function listChoicesOf(tree: Tree, list: List, interest: number, reason: Reason): ScoredNode[] {
  const { records, count, isAskedFor } = list;
  const [first] = records;
  if (!first || (count <= FEW_RECORDS && !isAskedFor)) return [];
  const isWords = (node: Node): boolean =>
    isProse(node) || (READABLE_NAME.test(writtenText(node)) && !isOpaque(node) && countLike(node) <= 2);
  const isNumbers =
    first.kind === 'array' && first.key === '' && !tree.membersOf(first).some(({ kind }) => kind === 'string');
  if (isNumbers) return [];
  if (count > MOST_LISTED && !isAskedFor && !READABLE_NAME.test(first.key) && !summaryOf(tree, first).some(isWords))
    return [];
  const { sample, summary, newest } = SCORES.item;
  const shareAt = ({ index, parent }: Node, rank: number): number => {
    const turn = parent?.kind === 'lines' ? rank : Math.min(index, START_PER_END * (count - index));
    return rank === 0 ? newest : summary / (1 + turn / MOST_LISTED);
  };
  return [
    { node: first, score: interest * sample, reason, form: 'sample' },
    ...records.map(
      (node, rank): ScoredNode => ({ node, score: interest * shareAt(node, rank), reason, form: 'summary' }),
    ),
  ];
}

/** The container has `count` members. */
export function shareOf(tree: Tree, node: Node, count: number): number {
  if (node.isItem) return isScalar(node) ? shareOfScalarItem(node, count) : shareOfRecord(node, count);
  // An object is worth as much as the best that it holds, so one of nothing but links is worth little.
  return shareOfValue(bestValueIn(tree, node)) / (1 + node.index / 100);
}

/** The value with the highest share in an object and the objects inside it. Any other node is its own best. */
export function bestValueIn(tree: Tree, node: Node, depth = 0): Node {
  if (node.kind !== 'object' || depth === DEEPEST_LOOK) return node;
  const values = tree
    .membersOf(node)
    .slice(0, WIDEST_LOOK)
    .map((member) => bestValueIn(tree, member, depth + 1));
  const shares = values.map(shareOfValue);
  return values[shares.indexOf(Math.max(...shares))] ?? node;
}

function shareOfRecord({ index }: Node, count: number): number {
  const { leading, last, few } = SCORES.item;
  if (count <= FEW_RECORDS) return (count === 1 ? 1 : few) / (1 + index / 3);
  return leading[index] ?? (index === count - 1 ? last : 0);
}

function shareOfScalarItem(node: Node, count: number): number {
  const { index, kind, key } = node;
  const { last, few } = SCORES.item;
  if (key !== '' && count <= SMALL_MAP) return few / (1 + index / 30);
  // Versions, tags and dates are in order, and the end of their list is as likely to be wanted as its start.
  const isDistinctWord = kind === 'string' && countLike(node) === 1;
  const fromEnd = Math.min(index, count - 1 - index);
  if (isDistinctWord) return few / (1 + ((fromEnd * (key.length + sizeOf(node))) / HALVED_AT_CHARS) ** 2);
  return Math.max(few / (1 + index / (kind === 'string' ? 3 : 1)), index === count - 1 ? last : 0);
}

function shareOfValue(node: Node): number {
  const { known, plain, long, constant, filler } = SCORES.member;
  const { meaning, count } = node.field;
  const isKnown = meaning !== 'plain' && meaning !== 'time';
  // Outside a list, and for a status, it is news that a value is zero or empty, unless it is empty in most records.
  const isNews = count === 1 || isStatusLike(meaning);
  if (isBlank(node)) {
    if (!isNews || (count > 1 && 2 * countLike(node) > count)) return filler;
    return isKnown ? plain : constant;
  }
  if (node.field.inError) return 1;
  if (!isScalar(node)) return known;
  if (isProse(node)) return count > 1 ? 1 : plain;
  if (!isNews && (isOpaque(node) || (sizeOf(node) === 1 && writtenText(node) === '0'))) return filler;
  if (!isNews && isConstant(node)) return constant;
  if (isKnown) return known;
  return sizeOf(node) > LONG_CHARS ? long : plain;
}
