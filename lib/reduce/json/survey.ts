import type { Field } from './field.ts';
import { poolMaps } from './maps.ts';
import { recordOf } from './members.ts';
import type { Profile } from './profile.ts';
import { type Reason, type Trait, traitsOf } from './signals.ts';
import type { Node, Tree } from './tree.ts';
import { WEIGHTS } from './weights.ts';

/** A value that has a trait. */
export interface Clue {
  readonly node: Node;
  readonly trait: Trait;
}

/** A value that is wanted for where it stands. */
export interface Lead {
  readonly node: Node;
  readonly worth: number;
  readonly reason: Reason;
}

export interface Evidence {
  readonly clues: readonly Clue[];
  /** The failed records, each with the first few values that say so. */
  readonly failures: ReadonlyMap<Node, readonly Node[]>;
  readonly recordOfFailure: ReadonlyMap<Node, Node>;
  /** How many records failed, those that no table holds too. */
  readonly failureCount: number;
}

/** All that is known of an input, whatever the budget. */
export interface Survey extends Evidence {
  readonly tree: Tree;
  readonly root: Node;
  readonly leads: readonly Lead[];
  /** How many values a document has. */
  readonly values: number;
  readonly dropped: number;
  readonly tablesFilled: readonly string[];
  /** The lines that help to explain a failed one. */
  relatedTo(record: Node): Lead[];
}

const MOST_CLUES = 3000;
const VALUES_PER_FAILURE = 3;
/** Even when traits are many, each has this many values to choose from. */
const FEWEST_SPOTS = 2;

/** The worthiest traits of a finished profile, with no more spots than are worth finding. */
export function bestTraitsOf(profile: Profile): Trait[] {
  poolMaps(profile.root);
  const { keptSpots: spots, root: field } = profile;
  const wanted: Trait = { reason: 'keep', worth: WEIGHTS.clue.keep, field, spots, count: spots.length };
  const traits = traitsOf(field).filter(({ worth }) => worth >= WEIGHTS.floor);
  let left = MOST_CLUES;
  const best = traits
    .sort((a, b) => b.worth - a.worth)
    .map((trait, rank) => {
      const most = rank < MOST_CLUES / FEWEST_SPOTS ? Math.max(FEWEST_SPOTS, left) : 0;
      left -= trait.spots.length;
      return { ...trait, spots: trait.spots.slice(0, trait.reason === 'failure' ? most : Math.min(most, 8)) };
    });
  return [wanted, ...best];
}

export function sortedSpotsOf(traits: readonly Trait[]): number[] {
  return traits.flatMap(({ spots }) => spots).sort((a, b) => a - b);
}

export function evidenceOf(traits: readonly Trait[], tree: Tree, root: Node): Evidence {
  const clues = traits.flatMap((trait) =>
    trait.spots.flatMap((spot) => {
      const node = tree.nodeAt(root, spot);
      return node ? { node, trait } : [];
    }),
  );
  const failures = new Map<Node, Node[]>();
  const recordOfFailure = new Map<Node, Node>();
  const tallies = new Map<Field, { values: number; found: number; records: Set<Node> }>();
  for (const { field, count } of traits.filter(({ reason }) => reason === 'failure')) {
    const tally = tallies.get(field) ?? { values: 0, found: 0, records: new Set() };
    tallies.set(field, { ...tally, values: tally.values + count });
  }
  for (const { node, trait } of clues) {
    const tally = trait.reason === 'failure' ? tallies.get(trait.field) : undefined;
    if (!tally) continue;
    const record = recordOf(node);
    recordOfFailure.set(node, record);
    failures.set(record, [...(failures.get(record) ?? []), node].slice(0, VALUES_PER_FAILURE));
    tally.found += 1;
    tally.records.add(record);
  }
  // Two fields may tell of the same records, so only the largest count is sure. It holds if each value is a record.
  const counts = [...tallies.values()].map(({ values, found, records }) => (found === records.size ? values : 0));
  return { clues, failures, recordOfFailure, failureCount: Math.max(failures.size, ...counts) };
}
