import { choose, type Pricing } from '../../budget/choose.ts';
import { USUAL } from '../contract.ts';
import { GRADE } from '../signals/grade.ts';
import type { Excerpt, Style } from '../text/excerpt.ts';
import type { Line } from '../text/line.ts';
import { Novelty } from '../text/novelty.ts';
import { inGivenOrder, mostPiecesIn, rankOf, type Selector } from '../text/selector.ts';
import { edgesOf, type Score, type Survey } from '../text/survey.ts';
import type { Template } from '../text/templates.ts';
import { WEIGHTS } from '../weights.ts';
import { Coverage } from './coverage.ts';
import type { Facets } from './facets.ts';
import { scoresOf } from './scores.ts';
import type { Shape } from './shape.ts';

const MAX_HEADINGS = 3;
/** Scores that are worth less with each similar line that is shown. */
const FADING_REASONS = new Set(['failure', 'warning', 'totals', 'rare', 'group']);
/** Room for the header and a marker beside one long line. */
const FRAME_CHARS = 120;

/** Chooses rows so that every group is seen and no rare row is lost, then fills up from the top. */
export class ListingSelector implements Selector {
  readonly failures = 0;
  readonly #survey: Survey;
  readonly #shape: Shape | undefined;
  readonly #facets: Facets;
  readonly #hasRows: boolean;
  readonly #scores: Map<Line, Score>;

  constructor(survey: Survey, shape: Shape | undefined, facets: Facets) {
    this.#survey = survey;
    this.#shape = shape;
    this.#facets = facets;
    this.#hasRows = facets.rows > survey.totalLines / 2;
    this.#scores = scoresOf(survey, shape, this.#hasRows, (line) => facets.isRow(line));
  }

  styleFor(budget: number): Style {
    const { totalLines, options } = this.#survey;
    // The agent asked for these lines, so they are folded only as far as their number demands.
    const generous = Math.max(
      USUAL.lineChars,
      (0.8 * budget) / totalLines,
      this.#shape?.kind === 'prose' ? budget / 8 : 0,
    );
    const wanted = options.maxLineChars ?? generous;
    const width = Math.floor(Math.min(wanted, Math.max(0.8 * budget - FRAME_CHARS, budget / 3)));
    return {
      showsStamps: true,
      widthOf: () => width,
      countsOf: ({ template }) => (this.#floods(template) ? 'identical' : undefined),
    };
  }

  readonly withHeadings = (line: Line): readonly Line[] => {
    const lines = [line];
    // Cells that are aligned to the right look indented.
    if (this.#shape?.kind === 'table') return lines;
    for (let { parent } = line; parent && lines.length <= MAX_HEADINGS; parent = parent.parent) lines.unshift(parent);
    return lines.length > 1 ? [...this.#recordStart(lines[0] as Line), ...lines] : lines;
  };

  /** A heading may be the last line of a short paragraph that names the record, as a commit's date is. */
  #recordStart(heading: Line): Line[] {
    const above = this.#survey.lines.slice(Math.max(0, heading.index - MAX_HEADINGS), heading.index);
    const blank = above.findLastIndex(({ template }) => template.kind === 'blank');
    const start = above.slice(blank + 1);
    const isWhole = (blank >= 0 || start[0]?.number === 1) && start[0]?.number === heading.number - start.length;
    return isWhole && start.every(({ parent }) => !parent) ? start : [];
  }

  fill(excerpt: Excerpt, room: number): number {
    // No more groups of one sort than this could be shown, so the rest are never priced.
    const most = mostPiecesIn(room);
    const rows = this.#hasRows ? this.#survey.lines.filter((line) => this.#facets.rankOf(line) <= most) : [];
    // Text that is not rows is read from its start, which is often the newest or the most important.
    const share = this.#hasRows ? 0 : Math.floor(room * WEIGHTS.listing.shareForStart);
    const left = room - share + (share > 0 ? this.#fillFromTop(excerpt, share) : 0);
    this.#fillFromTop(excerpt, choose(new Set([...this.#scores.keys(), ...rows]), left, this.#pricing(excerpt)));
    return 0;
  }

  headlines(): (readonly Line[])[] {
    const failures = this.#survey.lines.filter(({ template }) => template.grade >= GRADE.report);
    const { head, tail } = edgesOf(this.#survey);
    return [...failures.slice(0, 3), ...head.slice(0, 1), ...tail.slice(0, 1)].map((line) => [line]);
  }

  /** One line is much of the listing, so it is shown once with its count. */
  #floods({ kind, isIdentical, count }: Template): boolean {
    return (
      kind !== 'blank' && isIdentical && !this.#survey.isCiLog && count >= Math.max(10, this.#survey.totalLines / 4)
    );
  }

  /** An unbroken start reads best and needs no marker. It ends at the first line that does not fit. */
  #fillFromTop(excerpt: Excerpt, room: number): number {
    const pricing = inGivenOrder(excerpt, this.withHeadings, 'in order');
    const seen = new Set<Template>();
    let left = room;
    for (const line of this.#survey.lines) {
      if (seen.has(line.template)) continue;
      if (this.#floods(line.template)) seen.add(line.template);
      const cost = pricing.cost(line);
      if (cost > left) break;
      left -= cost;
      pricing.keep(line);
    }
    return left;
  }

  #pricing(excerpt: Excerpt): Pricing<Line> {
    const novelty = new Novelty();
    for (const line of this.#survey.lines) if (excerpt.has(line)) novelty.show(line);
    const coverage = new Coverage(this.#facets, this.#shape?.kind === 'table');
    const missing = (line: Line): Line[] => this.withHeadings(line).filter((part) => !excerpt.has(part));
    const bestScore = (line: Line): Score => {
      const covering = { worth: coverage.worthOf(line), reason: 'group' };
      const score = this.#scores.get(line);
      if (!score) return covering;
      if (this.#floods(line.template) && novelty.isShown(line)) return covering;
      const worth = score.worth * (FADING_REASONS.has(score.reason) ? novelty.ofPattern(line) : 1);
      return worth >= covering.worth ? { worth, reason: score.reason } : covering;
    };
    return {
      cost: (line) => excerpt.costOf(missing(line)),
      worth(line) {
        const worth = excerpt.has(line) ? 0 : bestScore(line).worth;
        return worth < WEIGHTS.listing.floor ? 0 : rankOf(worth, excerpt.costOf(missing(line)));
      },
      keep: (line) => {
        const { reason } = bestScore(line);
        for (const part of missing(line)) {
          excerpt.add(part, part === line ? reason : 'heading');
          novelty.show(part);
          coverage.show(part);
        }
        return undefined;
      },
    };
  }
}
