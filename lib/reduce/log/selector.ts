import { choose } from '../../budget/choose.ts';
import { USUAL } from '../contract.ts';
import { GRADE } from '../signals/grade.ts';
import type { Excerpt, Style } from '../text/excerpt.ts';
import type { Line } from '../text/line.ts';
import { inGivenOrder, mostPiecesIn, type Selector } from '../text/selector.ts';
import type { Survey } from '../text/survey.ts';
import { type Failure, inOrder } from './failure.ts';
import { type LogPlan, planLog } from './plan.ts';
import { LogPricing } from './pricing.ts';

/** An ordinary line gets a count only from here on. */
const MANY_LINES = 5;

/** Chooses a log's failures as units, then their context, totals, ends and rare lines. */
export class LogSelector implements Selector {
  readonly #plan: LogPlan;
  /** The distinct failures, the worthiest first. */
  readonly #ranked: readonly Failure[];

  constructor(survey: Survey) {
    this.#plan = planLog(survey);
    this.#ranked = this.#plan.failures.filter(({ counts }) => counts);
  }

  get failures(): number {
    return this.#ranked.length;
  }

  styleFor(budget: number): Style {
    const { owners, survey } = this.#plan;
    const most = survey.options.maxLineChars ?? USUAL.lineChars;
    const [ofMessage, ofOther] = [
      Math.max(budget / 4, Math.min(160, budget / 3)),
      Math.max(budget / 8, Math.min(120, budget / 4)),
    ];
    return {
      showsStamps: false,
      widthOf: (line) => Math.min(most, Math.floor(line.template.grade > 0 ? ofMessage : ofOther)),
      countsOf(line) {
        const owner = owners[line.index];
        const { kind, role } = line.template;
        if (owner) return owner.message === line && kind !== 'value' ? 'similar' : undefined;
        return !role &&
          !line.parent &&
          line.template.group.count >= MANY_LINES &&
          (kind === 'plain' || kind === 'entry' || kind === 'pass')
          ? 'similar'
          : undefined;
      },
    };
  }

  readonly withHeadings = (line: Line): readonly Line[] => {
    const owner = this.#plan.owners[line.index];
    return owner ? inOrder([...nameOf(owner), line]) : [line];
  };

  fill(excerpt: Excerpt, room: number): number {
    const pricing = new LogPricing(this.#plan, excerpt);
    const [top] = this.#plan.survey.options.errorLines > 0 ? this.#ranked : [];
    let left = room;

    // The top failure goes before anything else: whole, or else its message with its name, or else alone.
    if (top && pricing.cost(top.message) <= left) {
      left -= pricing.cost(top.message);
      pricing.keep(top.message);
    } else if (top) {
      for (const headings of [this.withHeadings, (line: Line): Line[] => [line]]) {
        left = choose([top.message], left, inGivenOrder(excerpt, headings, 'failure'));
      }
    }
    // Other lines alone would give a false picture of a run that failed.
    const isFit = (line: Line): boolean => !top || excerpt.has(top.message) || line.template.grade > 0;
    choose(pricing.offers(mostPiecesIn(room)).filter(isFit), left, pricing);
    return this.#ranked.filter((failure) => !pricing.accountedFor.has(failure) && !excerpt.has(failure.message)).length;
  }

  headlines(): (readonly Line[])[] {
    const { failures, scores } = this.#plan;
    const top = this.#ranked.length > 0 ? this.#ranked : failures.filter(({ grade }) => grade >= GRADE.trouble);
    if (top.length > 0 && !this.#plan.run.isGreen)
      return top.slice(0, 8).map((failure) => [failure.message, ...nameOf(failure), ...failure.unit]);
    const closing = [...scores].filter(([, { reason }]) => reason === 'totals' || reason === 'tail');
    return closing
      .sort(([, a], [, b]) => b.worth - a.worth)
      .slice(0, 2)
      .map(([line]) => [line]);
  }
}

const nameOf = ({ name }: Failure): Line[] => (name ? [name] : []);
