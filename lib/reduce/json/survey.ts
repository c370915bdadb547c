import type { Evidence } from './evidence.ts';
import { isStatusLike } from './keys.ts';
import { poolMaps } from './maps.ts';
import type { Profile } from './profile.ts';
import { withKindsOfFailure } from './reports.ts';
import { type Reason, type Trait, traitsOf } from './signals.ts';
import type { Node, Tree } from './tree.ts';
import { WEIGHTS } from './weights.ts';

/** A value that is wanted for where it stands. */
export interface Lead {
  readonly node: Node;
  readonly worth: number;
  readonly reason: Reason;
}

/** All that is known of an input, whatever the budget. */
export interface Survey extends Evidence {
  readonly tree: Tree;
  readonly root: Node;
  readonly leads: readonly Lead[];
  /** How many values a document has. */
  readonly values: number;
  /** No smaller budget is tried for showing all of them. */
  readonly leastChars: number;
  readonly dropped: number;
  readonly tablesFilled: readonly string[];
  /** The lines that help to explain a failed one. */
  relatedTo(record: Node): Lead[];
}

const MOST_CLUES = 3000;
const EXAMPLES = 4;
/** Even when traits are many, each has this many values to choose from. */
const FEWEST_SPOTS = 2;

/** The worthiest traits of a finished profile, with no more spots than are worth finding. */
export function bestTraitsOf(profile: Profile): Trait[] {
  poolMaps(profile.root);
  const { keptSpots: spots, root: field } = profile;
  const wanted: Trait = { reason: 'keep', worth: WEIGHTS.clue.keep, field, spots, count: spots.length };
  const traits = withKindsOfFailure(traitsOf(field), field).filter(({ worth }) => worth >= WEIGHTS.floor);
  let left = MOST_CLUES;
  const best = traits
    .sort((a, b) => b.worth - a.worth)
    .map((trait, rank) => {
      const most = rank < MOST_CLUES / FEWEST_SPOTS ? Math.max(FEWEST_SPOTS, left) : 0;
      left -= trait.spots.length;
      return { ...trait, spots: trait.spots.slice(0, Math.min(most, mostExamplesOf(trait))) };
    });
  return [wanted, ...best];
}

/** Each record in an unusual state may need to be acted on. For other traits a few make the point. */
function mostExamplesOf({ reason, field }: Trait): number {
  return reason === 'failure' || isStatusLike(field.role) ? Number.POSITIVE_INFINITY : EXAMPLES;
}

export function sortedSpotsOf(traits: readonly Trait[]): number[] {
  return traits.flatMap(({ spots }) => spots).sort((a, b) => a - b);
}
