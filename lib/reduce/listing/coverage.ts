import type { Line } from '../text/line.ts';
import { WEIGHTS } from '../weights.ts';
import type { Facets, Tally } from './facets.ts';

const { listing: WORTH } = WEIGHTS;
const RARE_SHARE = 0.05;

/** Tells what a row would add to the groups that one excerpt shows: a file, a folder, a column's value. */
export class Coverage {
  readonly #facets: Facets;
  readonly #isTable: boolean;
  readonly #shown = new Map<Tally, number>();

  constructor(facets: Facets, isTable: boolean) {
    this.#facets = facets;
    this.#isTable = isTable;
  }

  show(line: Line): void {
    for (const tally of this.#facets.groupsOf(line)) this.#shown.set(tally, (this.#shown.get(tally) ?? 0) + 1);
  }

  worthOf(line: Line): number {
    let best = 0;
    for (const tally of this.#facets.groupsOf(line))
      best = Math.max(best, this.#worthIn(tally, this.#shown.get(tally) ?? 0));
    return best;
  }

  /** The fewer groups a facet has, the more each of them means. Every row of a column's rare value is wanted. */
  #worthIn({ facet, rows }: Tally, shown: number): number {
    const values = facet.tallies.size;
    if (values < 2 || (shown > 0 && !this.#isTable)) return 0;
    const worth = WORTH.facet / (1 + Math.log10(values) / 2);
    if (!this.#isTable) return worth;
    if (values > Math.max(3, this.#facets.rows / 8)) return 0;
    const isRare = rows <= Math.max(1, (RARE_SHARE * this.#facets.rows * 4) / Math.max(values, 4));
    if (isRare) return (worth * WORTH.rareValue) / (1 + shown / 2);
    return shown === 0 ? worth * WORTH.usualValue : 0;
  }
}
