import type { Line } from '../lines/line.ts';
import { WEIGHTS } from '../weights.ts';
import type { Facets, Tally } from './facets.ts';

const { listing: WORTH } = WEIGHTS;
const RARE_SHARE = 0.05;

/** One group that a row is in, with what its first row is worth. */
interface Membership {
  readonly tally: Tally;
  readonly worth: number;
  /** Every row of a rare value is wanted, and not only the first. */
  readonly isRare: boolean;
}

/** Tells what a row would add to the groups that are shown: a file, a folder, a column's value. */
export class Coverage {
  readonly #facets: Facets;
  readonly #isTable: boolean;
  readonly #memberships = new Map<Line, Membership[]>();
  /** Most lines are rows. */
  readonly hasRows: boolean;

  constructor(facets: Facets, isTable: boolean, totalLines: number) {
    this.#facets = facets;
    this.#isTable = isTable;
    this.hasRows = facets.rows > totalLines / 2;
  }

  /** Adds a kept row to the count of rows shown in each of its groups. */
  show(line: Line, shown: Map<Tally, number>): void {
    for (const { tally } of this.#membershipsOf(line)) shown.set(tally, (shown.get(tally) ?? 0) + 1);
  }

  worthOf(line: Line, shown: ReadonlyMap<Tally, number>): number {
    let best = 0;
    for (const { tally, worth, isRare } of this.#membershipsOf(line)) {
      const rows = shown.get(tally) ?? 0;
      if (rows === 0 || isRare) best = Math.max(best, worth / (1 + rows / 2));
    }
    return best;
  }

  #membershipsOf(line: Line): Membership[] {
    let memberships = this.#memberships.get(line);
    if (!memberships) {
      const values = line.isRow ? this.#facets.valuesOf(line.text) : [];
      memberships = values.map((value, facet) => this.#membership(facet, value)).filter((found) => found !== undefined);
      this.#memberships.set(line, memberships);
    }
    return memberships;
  }

  /** The fewer groups a facet has, the more each of them means. */
  #membership(facet: number, value: string): Membership | undefined {
    const tallies = this.#facets.talliesOf(facet);
    const tally = tallies?.get(value);
    const { rows } = this.#facets;
    if (!tallies || !tally || tallies.size < 2) return undefined;
    const worth = WORTH.facet / (1 + Math.log10(tallies.size) / 2);
    if (!this.#isTable) return { tally, worth, isRare: false };
    if (tallies.size > Math.max(3, rows / 8)) return undefined;
    const isRare = tally.rows <= Math.max(1, (RARE_SHARE * rows * 4) / Math.max(tallies.size, 4));
    return { tally, worth: worth * (isRare ? WORTH.rareValue : WORTH.usualValue), isRare };
  }
}
