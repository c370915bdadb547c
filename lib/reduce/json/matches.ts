// What is shown for a query: the records that match, each with the values that made it match.
import type { Answer, Evidence, Match, ScoredNode } from './analysis.ts';
import { isBlank, isOpaque, pathTo, recordOf } from './members.ts';
import type { Matcher, SearchResult } from './search.ts';
import { isScalar, type Node, type Tree, writtenText } from './tree.ts';
import { SCORES } from './weights.ts';

/** The most values that a record is first shown with for holding a query's words, and for having them in their key. */
const MOST_TELLING = { values: 4, keys: 4 } as const;
const MOST_FAILED = 40;
const ALWAYS_NAMED = 3;

/** For a question about trouble the failed records join the matches, though they may hold none of its words. */
export function answerOf(
  { matcher, found: places, isSelective }: SearchResult<unknown>,
  tree: Tree,
  root: Node,
  { examples, failures, repeats }: Evidence,
): Answer {
  const found = places.flatMap(({ offset, relevance }): Match[] => {
    const node = tree.nodeAt(root, offset);
    return node ? [{ node, relevance }] : [];
  });
  const firstOfKinds = examples.filter(({ highlight, rank }) => highlight.isKind && rank === 0);
  const failed = [...new Set([...firstOfKinds.map(({ node }) => recordOf(node)), ...failures.keys()])].filter(
    (record) => !repeats.has(record),
  );
  if (!matcher.isAboutTrouble || failed.length === 0) return { matcher, matches: found };

  const { failedElsewhere, sameReason, notFailed } = SCORES.query;
  const holdingFailures = new Set(failed.flatMap(pathTo));
  const matches = found.map(({ node, relevance }) => {
    const share = holdingFailures.has(node) ? 1 : isSelective ? notFailed.selective : notFailed.broad;
    return { node, relevance: relevance * share };
  });
  const matched = new Set(found.map(({ node }) => node));
  const others = failed
    .filter((record) => !pathTo(record).some((outer) => matched.has(outer)))
    .map((record) => ({ node: record.isItem ? record : (failures.get(record)?.[0] ?? record) }))
    .map(({ node }) => ({ node, score: matcher.scoreOf(writtenText(node)) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_FAILED)
    .map(({ node }) => ({ node, relevance: isSelective && found.length > 0 ? failedElsewhere : 1 }));
  // Where failures are of several kinds, one of each goes first.
  const leading = new Set(firstOfKinds.flatMap(({ node }) => pathTo(node)));
  const all = [...matches, ...others].map(({ node, relevance }) => {
    const isRepeat = leading.size > 0 && holdingFailures.has(node) && !leading.has(node);
    return { node, relevance: isRepeat ? relevance * sameReason : relevance };
  });
  return { matcher, matches: all.sort((a, b) => b.relevance - a.relevance) };
}

/** First each match in brief, then what else it says, then the rest of it. A much better match is ahead at every step. */
export function choicesOfMatch({ node, relevance }: Match, rank: number): ScoredNode[] {
  const { brief, interest, whole, fall } = SCORES.query;
  const weight = relevance ** 2 / (1 + fall * rank);
  // The ranking may be wrong, so the runners-up are named before the best is shown in depth.
  const briefWeight = rank < ALWAYS_NAMED ? 1 - fall * rank : weight;
  return [
    { node, score: brief * briefWeight, interest: interest * weight, reason: 'query', form: 'match' },
    { node, score: whole * weight, reason: 'query', form: 'whole' },
  ];
}

/** The values that hold the query's rarest words, and those whose key it names, as "closed" names `closed_at`. */
export function tellingValuesOf(tree: Tree, record: Node, matcher: Matcher): Node[] {
  const values = tree.wholeOf(record).filter((node) => isScalar(node) && !isBlank(node));
  const scored = values
    .map((node) => ({ node, score: matcher.scoreOf(writtenText(node)) * (isOpaque(node) ? 0.5 : 1) }))
    .sort((a, b) => b.score - a.score);
  const best = scored.filter(({ score }) => score > 0.5 * (scored[0]?.score ?? 0)).map(({ node }) => node);
  const named = values.filter(
    (node) => !isOpaque(node) && recordOf(node) === record && matcher.hitsIn(node.key).length > 0,
  );
  return [...best.slice(0, MOST_TELLING.values), ...named.slice(0, MOST_TELLING.keys)];
}
