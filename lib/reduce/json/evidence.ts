import type { Field } from './field.ts';
import { recordOf } from './members.ts';
import { failureOf } from './reports.ts';
import type { Trait } from './signals.ts';
import { isScalar, type Node, sizeOf, type Tree, textOf } from './tree.ts';

/** A value that has a trait. `rank` counts those with that trait before it. */
export interface Clue {
  readonly node: Node;
  readonly trait: Trait;
  readonly rank: number;
}

export interface Evidence {
  readonly clues: readonly Clue[];
  /** The failed records, each with the first few values that say so. */
  readonly failures: ReadonlyMap<Node, readonly Node[]>;

  /** The failed lines that differ from an earlier one only in their time. */
  readonly repeats: ReadonlySet<Node>;
  /** How many records failed, those that no table holds too. */
  readonly failureCount: number;
}

const VALUES_PER_FAILURE = 3;
const COMPARED_CHARS = 8192;

export const isFailure = ({ reason, isKind }: Trait): boolean => reason === 'failure' && !isKind;

/** Finds the values that traits point to, and groups the failures among them by record. */
export function evidenceOf(traits: readonly Trait[], tree: Tree, root: Node): Evidence {
  const found = traits.flatMap((trait) =>
    trait.spots.flatMap((spot, rank) => {
      const node = tree.nodeAt(root, spot);
      return node && (!trait.isKind || failureOf(tree, recordOf(node))) ? { node, trait, rank } : [];
    }),
  );
  const failing = found.filter(({ trait }) => isFailure(trait));
  const recordOfFailure = new Map(failing.map(({ node }) => [node, recordOf(node)]));
  const failures = new Map<Node, Node[]>();
  for (const [node, record] of recordOfFailure) {
    const values = failures.get(record) ?? [];
    const isNews = values.length < VALUES_PER_FAILURE && values.every((value) => textOf(value) !== textOf(node));
    failures.set(record, isNews ? [...values, node] : values);
  }

  const repeats = repeatsAmong([...failures.keys()], tree);
  const failureCount = Math.max(failures.size, ...countsByField(traits, failing));

  const clues = found.filter(({ node }) => !repeats.has(recordOf(node)));
  return { clues, failures, repeats, failureCount };
}

/** Failed records that are not shown: all of them, and those that repeat no other. */
export interface LeftOut {
  readonly all: number;
  readonly distinct: number;
}

export function leftOutOf(evidence: Evidence, shown: ReadonlySet<Node>): LeftOut {
  const { failures, repeats, failureCount } = evidence;
  const unshown = [...failures.keys()].filter((record) => !shown.has(record));
  const all = Math.max(unshown.length, failureCount - shown.size);
  // Where failures repeat, those that no table holds are taken to be further repeats.
  return { all, distinct: repeats.size > 0 ? unshown.filter((record) => !repeats.has(record)).length : all };
}

/** Two fields may tell of the same records, so these cannot be added. A field counts if it is once in a record. */
function countsByField(traits: readonly Trait[], failing: readonly Clue[]): number[] {
  const counts = new Map<Field, number>();
  for (const { field, count } of traits.filter(isFailure)) counts.set(field, (counts.get(field) ?? 0) + count);
  const seen = new Map<Field, Set<Node>>();
  for (const { node, trait } of failing) {
    const records = seen.get(trait.field) ?? new Set();
    if (records.has(recordOf(node))) counts.delete(trait.field);
    seen.set(trait.field, records.add(recordOf(node)));
  }
  return [...counts.values()];
}

function repeatsAmong(records: readonly Node[], tree: Tree): Set<Node> {
  const lines = records.filter((record) => record.parent?.kind === 'lines' && sizeOf(record) <= COMPARED_CHARS);
  const seen = new Set<string>();
  const repeats = new Set<Node>();
  for (const line of lines.sort((a, b) => a.index - b.index)) {
    const values = tree.wholeOf(line).filter((node) => isScalar(node) && node.field.role !== 'time');
    const content = values.map((node) => node.key + textOf(node)).join();
    if (seen.has(content)) repeats.add(line);
    seen.add(content);
  }
  return repeats;
}
