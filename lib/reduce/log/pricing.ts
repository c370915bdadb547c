import type { Pricing } from '../../budget/choose.ts';
import { GRADE } from '../signals/grade.ts';
import { UNDERLINE } from '../signals/vocabulary.ts';
import type { Excerpt } from '../text/excerpt.ts';
import type { Line } from '../text/line.ts';
import { Novelty } from '../text/novelty.ts';
import { rankOf } from '../text/selector.ts';
import { raise, type Score } from '../text/survey.ts';
import { WEIGHTS } from '../weights.ts';
import { type Boost, boostsOf, rareLineBoosts } from './boosts.ts';
import { isValue } from './core.ts';
import { type Failure, inOrder } from './failure.ts';
import type { LogPlan } from './plan.ts';

const { novelty: NOVELTY, boost: BOOST } = WEIGHTS;

const MAX_HOLE_CHARS = 60;
const FEW_FAILURES = 8;

/** Prices a log's lines for one excerpt. A failure's line costs the whole unit for as long as that is not shown. */
export class LogPricing implements Pricing<Line> {
  readonly #plan: LogPlan;
  readonly #excerpt: Excerpt;
  readonly #scores: Map<Line, Score>;
  readonly #novelty = new Novelty();
  readonly #shown = new Set<Failure>();
  #mentions = 0;
  #harmless = 0;
  /** The distinct failures that are shown, themselves or by a repeat. */
  readonly accountedFor = new Set<Failure>();

  constructor(plan: LogPlan, excerpt: Excerpt) {
    this.#plan = plan;
    this.#excerpt = excerpt;
    this.#scores = new Map(plan.scores);
  }

  /** The pieces to start from. No more than `most` of either sort could fit, so the others are never priced. */
  offers(most: number): Line[] {
    const failures = this.#plan.failures.filter(({ worth }) => worth >= this.#plan.floor);
    const [firsts, later] = [
      failures.filter(({ similarTo }) => !similarTo),
      failures.filter(({ similarTo }) => similarTo),
    ];
    const scored = [...this.#scores].sort((a, b) => b[1].worth - a[1].worth).map((entry) => entry[0]);
    return [...firsts.slice(0, most), ...later.slice(0, most)]
      .map(({ message }) => message)
      .concat(scored.slice(0, most));
  }

  cost(line: Line): number {
    return this.#excerpt.costOf(this.#unitOf(line));
  }

  worth(line: Line): number {
    const worth = this.#plainWorth(line);
    const unit = worth < this.#plan.floor ? [] : this.#unitOf(line);
    if (unit.length === 0) return 0;
    // A failure ranks by its mean line, or the details of the first would all go before the second.
    const isFailure = this.#unshownOwner(line)?.message === line;
    return rankOf(worth, this.#excerpt.costOf(unit) / (isFailure ? unit.length : 1));
  }

  keep(line: Line): Line[] {
    const failure = this.#unshownOwner(line);
    const worth = this.#plainWorth(line);
    const unit = this.#unitOf(line);
    for (const part of unit) {
      this.#excerpt.add(part, this.#reasonFor(part, failure));
      this.#novelty.show(part);
    }
    if (failure) this.#show(failure);
    const holes = unit
      .flatMap((part) => this.#excerpt.holesBeside(part))
      .filter(({ text, isScript }) => text.length < MAX_HOLE_CHARS && !isScript);
    return [
      ...this.#boost(worth, failure ? boostsOf(failure, this.#plan) : rareLineBoosts(line, this.#plan)),
      ...this.#boost(
        Math.min(worth, BOOST.hole),
        holes.map((hole) => [hole, 1]),
      ),
    ];
  }

  #show(failure: Failure): void {
    this.#shown.add(failure);
    if (failure.isMention) this.#mentions += 1;
    if (failure.isHarmless) this.#harmless += 1;
    const distinct = failure.repeatOf ?? failure;
    if (distinct.counts) this.accountedFor.add(distinct);
  }

  /** Returns the lines that are now worth more. */
  #boost(worth: number, boosts: readonly Boost[]): Line[] {
    const raised = boosts.filter(
      ([line, share, reason = 'context']) =>
        worth * share >= this.#plan.floor && raise(this.#scores, line, worth * share, reason),
    );
    return raised.map(([line]) => line);
  }

  #unshownOwner(line: Line): Failure | undefined {
    const failure = this.#plan.owners[line.index];
    return failure && !this.#shown.has(failure) ? failure : undefined;
  }

  #unitOf(line: Line): readonly Line[] {
    const owner = this.#plan.owners[line.index];
    if (!owner) return this.#excerpt.has(line) ? [] : [line];

    const own = line === owner.message ? [line] : inOrder([...neededBy(line, owner), line]);
    const unit = this.#shown.has(owner) ? own : line === owner.message ? owner.unit : inOrder([...owner.unit, ...own]);
    return unit.filter((part) => !this.#excerpt.has(part));
  }

  #plainWorth(line: Line): number {
    const failure = this.#unshownOwner(line);
    const score = this.#scores.get(line);
    if (failure?.counts && this.accountedFor.size >= this.#plan.survey.options.errorLines) return 0;
    const scored = score ? score.worth * this.#noveltyOfLine(line, score) : 0;
    if (failure?.repeatOf && this.#shown.has(failure.repeatOf)) return 0;
    return failure?.message === line ? Math.max(scored, failure.worth * this.#noveltyOfFailure(failure)) : scored;
  }

  #noveltyOfLine(line: Line, { reason }: Score): number {
    const { owners } = this.#plan;
    const isEdge = reason === 'head' || reason === 'tail';
    if (isEdge && !owners[line.index])
      return line.template.count > 2 && this.#novelty.isShown(line) ? NOVELTY.sameText : 1;
    if (reason === 'cause' || reason === 'summary') return 1;
    if (isValue(line) || line.template.kind === 'frame' || line.template.kind === 'source')
      return this.#novelty.isShown(line) ? BOOST.routine : 1;
    if (this.#novelty.isShown(line)) return NOVELTY.sameText;
    return this.#novelty.ofPattern(line) * (reason === 'totals' ? 1 : this.#novelty.ofWords(line));
  }

  #noveltyOfFailure(failure: Failure): number {
    const { message, grade, mentionOf, counts, similarTo } = failure;
    // Until the first of its like is shown, a later one has no more to add than that.
    const judged = similarTo && !this.#shown.has(similarTo) ? similarTo.message : message;
    const isWeak = grade < GRADE.report && !counts;
    // Names alone say little, however different they are.
    const ofNames = failure.isMention ? 1 / (1 + NOVELTY.perMention * this.#mentions) : 1;
    const novelty =
      ofNames *
      this.#novelty.ofPattern(message, isWeak ? NOVELTY.perSimilarWarning : NOVELTY.perSimilar) *
      this.#novelty.ofWords(judged);
    if (failure.isHarmless) return novelty / (1 + NOVELTY.perHarmless * this.#harmless);

    // Failures that differ only in an id or a name still go before mere filling.
    const least = message.template.group.count <= FEW_FAILURES ? NOVELTY.leastForFewFailures : NOVELTY.leastForFailure;
    return counts || (mentionOf && !similarTo) ? Math.max(novelty, least + novelty / 10) : novelty;
  }

  #reasonFor(line: Line, failure: Failure | undefined): string {
    if (!failure?.unit.includes(line)) return this.#scores.get(line)?.reason ?? 'context';
    if (failure.headings.includes(line)) return 'heading';
    return failure.grade < GRADE.placed ? 'warning' : 'failure';
  }
}

/** A frame means nothing without the line that introduces its trace, quoted code without its frame, or marks alone. */
function neededBy(line: Line, { block: { lines } }: Failure): Line[] {
  const { parent, template } = line;
  const above = (test: (own: Line) => boolean): Line | undefined =>
    lines.findLast((own) => own.index < line.index && test(own));
  const needed: (Line | undefined)[] = [];
  if (template.kind === 'source' && UNDERLINE.test(line.text)) needed.push(above(() => true));
  else if (template.kind === 'frame' || parent?.template.kind === 'frame' || parent?.template.kind === 'value') {
    needed.push(above((own) => own === parent));
  }
  if (template.kind === 'frame') needed.push(above((own) => own.template.kind === 'plain' && own.text.endsWith(':')));
  return needed.filter((own) => own !== undefined);
}
