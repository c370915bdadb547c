import type { Field } from './fields.ts';
import type { Highlight, Reason } from './highlights.ts';
import { explanationOf, failureOf, recordOf } from './members.ts';
import type { Matcher } from './search.ts';
import { isScalar, type Node, sizeOf, type Tree, writtenText } from './tree.ts';
import { SCORES } from './weights.ts';

/** A value that may be shown: a first line, say, or a member of a record that is shown. */
export interface ScoredNode {
  readonly node: Node;
  readonly score: number;
  /** What its members take a share of, if not its score. */
  readonly interest?: number;
  readonly reason: Reason;
  /**
   * How a record is shown, if not just by its name: as the `summary` that stands for it in a list, as a `match` with
   * the values that made it one, `whole`, or as a `sample` of its list, which is whole but must be small.
   */
  readonly form?: 'summary' | 'match' | 'whole' | 'sample';
}

/** One of a highlight's values. `rank` is its place among them, from 0. */
export type Example = ScoredNode & { readonly highlight: Highlight; readonly rank: number };

export interface Evidence {
  readonly examples: readonly Example[];
  /** The failed records, each with the first few values that say so. */
  readonly failures: ReadonlyMap<Node, readonly Node[]>;
  /** The failed lines that differ from an earlier one only in their time. */
  readonly repeats: ReadonlySet<Node>;
  /** How many records failed, including those whose offsets were not kept. */
  readonly failureCount: number;
}

export interface Match {
  readonly node: Node;
  /** Up to 1, for the best. */
  readonly relevance: number;
}

export interface Answer {
  readonly matcher: Matcher;
  /** The best first. */
  readonly matches: readonly Match[];
}

/** All that is known of an input, whatever the budget. */
export interface Analysis extends Evidence {
  readonly tree: Tree;
  readonly root: Node;
  readonly scored: readonly ScoredNode[];
  /** How many values a document has. */
  readonly values: number;
  /** A smaller budget cannot hold all of them. */
  readonly leastChars: number;
  readonly dropped: number;
  readonly tablesFilled: readonly string[];
  /** Set if there is a query. */
  readonly answer: Answer | undefined;
  /** What else the header has to say of the input. */
  readonly notes: readonly string[];
  /** Whether `restore --pointer` can read the original. */
  readonly hasPointers: boolean;
  /** The lines that help to explain a failed one. */
  relatedTo(record: Node): ScoredNode[];
}

const FEWEST_ALIKE = 3;
const VALUES_PER_FAILURE = 3;
const COMPARED_CHARS = 8192;

const isFailure = ({ reason, isKind }: Highlight): boolean => reason === 'failure' && !isKind;

/** Finds the values that highlights point to, and groups the failures among them by record. */
export function evidenceOf(highlights: readonly Highlight[], tree: Tree, root: Node): Evidence {
  const found = highlights.flatMap((highlight) =>
    highlight.offsets.flatMap((offset, rank) => {
      const node = tree.nodeAt(root, offset);
      const { score, reason, isKind } = highlight;
      return node && (!isKind || failureOf(tree, recordOf(node))) ? { node, score, reason, highlight, rank } : [];
    }),
  );
  const failing = found.filter(({ highlight }) => isFailure(highlight));
  const failures = new Map<Node, Node[]>();
  for (const { node } of failing) {
    const record = recordOf(node);
    const values = failures.get(record) ?? [];
    const isRepeat = values.some((value) => writtenText(value) === writtenText(node));
    if (values.length < VALUES_PER_FAILURE && !isRepeat) failures.set(record, [...values, node]);
  }

  const repeats = repeatsAmong([...failures.keys()], tree);
  const failureCount = Math.max(failures.size, ...countsByField(highlights, failing));
  const examples = found.filter(({ node }) => !repeats.has(recordOf(node)));
  // A report has its kinds already.
  const reasons = examples.some(({ highlight }) => highlight.isKind) ? [] : reasonsOfFailure(examples, tree);
  return { examples: [...examples, ...reasons], failures, repeats, failureCount };
}

/** Where many records failed for a few reasons, one example of each. The rarest often caused the rest. */
function reasonsOfFailure(examples: readonly Example[], tree: Tree): Example[] {
  const records = new Set(examples.map(({ node }) => recordOf(node)));
  const failed = [...records].filter((record) => record.isItem && failureOf(tree, record));
  const byReason = new Map<unknown, Node[]>();
  for (const node of failed.flatMap((record) => explanationOf(tree, record) ?? [])) {
    const group = node.field.values.groupOf(node.source.text, node.start, node.end) ?? node;
    byReason.set(group, [...(byReason.get(group) ?? []), node]);
  }
  const groups = [...byReason.values()];
  if (groups.length < 2 || groups.every((nodes) => nodes.length < FEWEST_ALIKE)) return [];
  return groups.map((nodes) => {
    const node = nodes[0] as Node;
    const score = SCORES.report.kind + SCORES.report.rarity / Math.sqrt(nodes.length);
    const highlight = { reason: 'failure', score, field: node.field, offsets: [], count: 1, isKind: true } as const;
    return { node, score, reason: 'failure', highlight, rank: 0 };
  });
}

/** How many failed records are not shown, with and without the repeats. */
export interface LeftOut {
  readonly all: number;
  readonly distinct: number;
}

export function leftOutOf(evidence: Evidence, shown: ReadonlySet<Node>): LeftOut {
  const { failures, repeats, failureCount } = evidence;
  const unshown = [...failures.keys()].filter((record) => !shown.has(record));
  const all = Math.max(unshown.length, failureCount - shown.size);
  // Where failures repeat, those whose offsets were not kept are taken to be further repeats.
  return { all, distinct: repeats.size > 0 ? unshown.filter((record) => !repeats.has(record)).length : all };
}

/** How many failures each field has, if it is at most once in a record. Two fields may count the same records. */
function countsByField(highlights: readonly Highlight[], failing: readonly Example[]): number[] {
  const counts = new Map<Field, number>();
  for (const { field, count } of highlights.filter(isFailure)) counts.set(field, (counts.get(field) ?? 0) + count);
  const seen = new Map<Field, Set<Node>>();
  for (const { node, highlight } of failing) {
    const records = seen.get(highlight.field) ?? new Set();
    if (records.has(recordOf(node))) counts.delete(highlight.field);
    seen.set(highlight.field, records.add(recordOf(node)));
  }
  return [...counts.values()];
}

function repeatsAmong(records: readonly Node[], tree: Tree): Set<Node> {
  const lines = records.filter((record) => record.parent?.kind === 'lines' && sizeOf(record) <= COMPARED_CHARS);
  const seen = new Set<string>();
  const repeats = new Set<Node>();
  for (const line of lines.sort((a, b) => a.index - b.index)) {
    const values = tree.wholeOf(line).filter((node) => isScalar(node) && node.field.meaning !== 'time');
    const content = values.map((node) => node.key + writtenText(node)).join();
    if (seen.has(content)) repeats.add(line);
    seen.add(content);
  }
  return repeats;
}
