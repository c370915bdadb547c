import type { Line } from '../lines/line.ts';
import { WEIGHTS } from '../weights.ts';
import type { Facets } from './facets.ts';

const { listing: WORTH } = WEIGHTS;
const RARE_SHARE = 0.05;

/** Tells what a row would add to the groups that are shown: a file, a folder, a column's value. */
export class Coverage {
  readonly #facets: Facets;
  readonly #isTable: boolean;
  readonly #values = new Map<Line, string[]>();
  /** Most lines are rows. */
  readonly hasRows: boolean;

  constructor(facets: Facets, isTable: boolean, totalLines: number) {
    this.#facets = facets;
    this.#isTable = isTable;
    this.hasRows = facets.rows > totalLines / 2;
  }

  isRow(line: Line): boolean {
    return this.#valuesOf(line).length > 0;
  }

  /** The names of the groups that a row is in. */
  groupsOf(line: Line): string[] {
    return this.#valuesOf(line).map((value, facet) => `${facet}:${value}`);
  }

  worthOf(line: Line, shown: ReadonlyMap<string, number>): number {
    const worths = this.#valuesOf(line).map((value, facet) =>
      this.#worthIn(facet, value, shown.get(`${facet}:${value}`) ?? 0),
    );
    return Math.max(0, ...worths);
  }

  /** The fewer groups a facet has, the more each of them means. Every row of a rare value is wanted. */
  #worthIn(facet: number, value: string, shown: number): number {
    const counts = this.#facets.countsOf(facet);
    const { rows } = this.#facets;
    if (!counts || counts.size < 2) return 0;
    const worth = WORTH.facet / (1 + Math.log10(counts.size) / 2);
    if (!this.#isTable) return shown === 0 ? worth : 0;
    if (counts.size > Math.max(3, rows / 8)) return 0;
    const isRare = (counts.get(value) ?? 0) <= Math.max(1, (RARE_SHARE * rows * 4) / Math.max(counts.size, 4));
    if (isRare) return (worth * WORTH.rareValue) / (1 + shown / 2);
    return shown === 0 ? worth / 2 : 0;
  }

  #valuesOf(line: Line): string[] {
    const values = this.#values.get(line) ?? (this.#facets.rows > 0 ? this.#facets.valuesOf(line.text) : []);
    this.#values.set(line, values);
    return values;
  }
}
