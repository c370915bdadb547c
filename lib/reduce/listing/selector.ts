import { choose, type Pricing } from '../../budget/choose.ts';
import type { Line } from '../lines/line.ts';
import type { Page, Style } from '../lines/page.ts';
import { inGivenOrder, rankOf, type Selector } from '../lines/selector.ts';
import { type Claim, edgesOf, raise, type Survey } from '../lines/survey.ts';
import { Novelty } from '../log/novelty.ts';
import { WEIGHTS } from '../weights.ts';
import type { Facets } from './facets.ts';
import type { Shape } from './shape.ts';

const { listing: WORTH, grade: GRADE } = WEIGHTS;
const RARE_SHARE = 0.05;
const HEADING = /^#{1,6} \S|^\S.{0,80}:$/;

/** Chooses rows so that every group is seen and no rare row is lost, then fills up from the top. */
export class ListingSelector implements Selector {
  readonly failures = 0;
  readonly #survey: Survey;
  readonly #shape: Shape | undefined;
  readonly #facets: Facets;
  readonly #values = new Map<Line, string[]>();
  #claims: Map<Line, Claim> | undefined;

  constructor(survey: Survey, shape: Shape | undefined, facets: Facets) {
    this.#survey = survey;
    this.#shape = shape;
    this.#facets = facets;
  }

  styleFor(budget: number): Style {
    const { totalLines, options } = this.#survey;
    // The agent asked for these lines, so they are folded only as far as their number demands.
    const generous = Math.max(
      options.maxLineChars,
      (0.8 * budget) / totalLines,
      this.#shape?.kind === 'prose' ? budget / 8 : 0,
    );
    const width = Math.floor(
      Math.min(options.isWidthStated ? options.maxLineChars : generous, Math.max(0.8 * budget - 120, budget / 3)),
    );
    return {
      widthOf: () => width,
      countsOf: ({ template }) =>
        template.count >= 10 && !template.indent && template.kind !== 'blank' ? 'identical' : undefined,
    };
  }

  withHeadings(line: Line): readonly Line[] {
    const lines = [line];
    // Cells that are aligned to the right look indented.
    if (this.#shape?.kind === 'table') return lines;
    for (let { parent } = line; parent && lines.length < 4; parent = parent.parent) lines.unshift(parent);
    return lines;
  }

  fill(page: Page, room: number): number {
    this.#claims ??= this.#claim();
    const pricing = this.#pricing(page, this.#claims);
    const rows = this.#shape && this.#shape.kind !== 'prose' ? this.#survey.lines : [];
    const left = choose(new Set([...this.#claims.keys(), ...rows]), room, pricing);
    this.#fillFromTop(page, left);
    return 0;
  }

  headlines(): (readonly Line[])[] {
    const failures = this.#survey.lines.filter(({ template }) => template.grade >= GRADE.report);
    const { head, tail } = edgesOf(this.#survey);
    return [...failures.slice(0, 3), ...head.slice(0, 1), ...tail.slice(0, 1)].map((line) => [line]);
  }

  /** An unbroken start reads best and needs no marker. It ends at the first line that does not fit. */
  #fillFromTop(page: Page, room: number): void {
    const pricing = inGivenOrder(page, this, 'in order');
    const seen = new Set<object>();
    let left = room;
    for (const line of this.#survey.lines) {
      const { template } = line;
      const isRepeat =
        template.only !== undefined && template.count >= 10 && template.count > this.#survey.totalLines / 4;
      if (isRepeat && template.kind !== 'blank' && seen.has(template)) continue;
      seen.add(template);
      const cost = pricing.cost(line);
      if (cost > left) return;
      left -= cost;
      pricing.keep(line);
    }
  }

  #claim(): Map<Line, Claim> {
    const claims = new Map<Line, Claim>();
    const { lines, totalLines, rarityOf } = this.#survey;
    const { head, tail } = edgesOf(this.#survey);
    head.forEach((line, at) => void raise(claims, line, WORTH.edge * WORTH.perEdgeLine ** at, 'head'));
    tail.forEach((line, at) => void raise(claims, line, WORTH.edge * WORTH.perEdgeLine ** (2 * at + 1), 'tail'));
    const hasRows = this.#facets.rows > totalLines / 2;
    const shapes = new Set(lines.map(({ template }) => template.group));
    const isUniform = shapes.size < lines.length / 4;
    for (const line of lines) {
      const { kind, grade, group } = line.template;
      if (kind === 'blank') continue;
      const isRow = hasRows && this.#valuesOf(line).length > 0;
      // A hit's text is source code, where failure words are ordinary.
      const isAlarm = grade > GRADE.placed && !(isRow && this.#shape?.kind === 'hits') && this.#shape?.kind !== 'prose';
      if (isAlarm || kind === 'totals') raise(claims, line, WORTH.failure * Math.max(grade, GRADE.trouble), 'failure');
      if (
        !isRow &&
        (HEADING.test(line.text) || kind === 'banner' || lines[line.index + 1]?.parent === line) &&
        group.count < 20
      ) {
        raise(claims, line, WORTH.heading, 'heading');
        const first = lines.slice(line.index + 1, line.index + 3).find(({ template }) => template.kind !== 'blank');
        if (first) raise(claims, first, WORTH.heading / 2, 'group');
      }
      if (hasRows ? !isRow : isUniform && group.count <= Math.max(2, totalLines / 100))
        raise(claims, line, WORTH.odd, 'rare');
      else if (isUniform && group.count <= 3) raise(claims, line, WORTH.rarity * (1 + rarityOf(line)), 'rare');
    }
    return claims;
  }

  #valuesOf(line: Line): string[] {
    const values = this.#values.get(line) ?? this.#facets.valuesOf(line.text);
    this.#values.set(line, values);
    return values;
  }

  #pricing(page: Page, claims: ReadonlyMap<Line, Claim>): Pricing<Line> {
    const novelty = new Novelty();
    const shown = new Map<string, number>();
    const keysOf = (line: Line): string[] => this.#valuesOf(line).map((value, facet) => `${facet}:${value}`);
    const coverage = (line: Line): number =>
      this.#valuesOf(line).reduce(
        (best, value, facet) => Math.max(best, this.#coverageOf(facet, value, shown.get(`${facet}:${value}`) ?? 0)),
        0,
      );
    const claimed = (line: Line): number => {
      const claim = claims.get(line);
      if (!claim || claim.reason === 'head' || claim.reason === 'tail') return claim?.worth ?? 0;
      return claim.worth * novelty.ofPattern(line);
    };
    const missing = (line: Line): Line[] => this.withHeadings(line).filter((part) => !page.has(part));
    return {
      cost: (line) => page.costOf(missing(line)),
      worth(line) {
        const worth = page.has(line) ? 0 : Math.max(claimed(line), coverage(line));
        return worth < WORTH.floor ? 0 : rankOf(worth, page.costOf(missing(line)));
      },
      keep(line) {
        const reason = coverage(line) > claimed(line) ? 'group' : (claims.get(line)?.reason ?? 'group');
        for (const part of missing(line)) {
          page.add(part, part === line ? reason : 'heading');
          novelty.show(part);
          for (const key of keysOf(part)) shown.set(key, (shown.get(key) ?? 0) + 1);
        }
        return undefined;
      },
    };
  }

  /** What one more row of a group adds. The fewer groups a facet has, the more each of them means. */
  #coverageOf(facet: number, value: string, shown: number): number {
    const counts = this.#facets.countsOf(facet);
    const { rows } = this.#facets;
    if (!counts || counts.size < 2) return 0;
    const worth = WORTH.facet / (1 + Math.log10(counts.size) / 2);
    if (this.#shape?.kind !== 'table') return shown === 0 ? worth : 0;
    if (counts.size > Math.max(3, rows / 8)) return 0;
    const isRare = (counts.get(value) ?? 0) <= Math.max(1, (RARE_SHARE * rows * 4) / Math.max(counts.size, 4));
    if (isRare) return (worth * 1.5) / (1 + shown / 2);
    return shown === 0 ? worth / 2 : 0;
  }
}
