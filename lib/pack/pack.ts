import type { Clock } from '../base/clock.ts';
import { hashOf } from '../base/hash.ts';
import type { PackSettings } from '../options/pack.ts';
import { check, type PackContext } from './check.ts';
import { FOLDINGS, Layout } from './layout.ts';
import { budgetTooSmall, startTimer, timeIsUp } from './limits.ts';
import { verdictLine } from './lines.ts';
import type { CheckedResult, CheckedSection } from './outline.ts';
import { groupOf, type StoredText } from './pieces.ts';
import { type Omission, omissionFinding, packedOf, packReportOf, type ReportParts } from './report.ts';
import { type Excerpter, select } from './select.ts';
import type { PackReport } from './types.ts';

export interface SummaryOptions {
  /** For `evidence: 'excerpt'`. `checkTime` throws once the time is up. */
  readonly excerpterFor?: ((budgetChars: number, checkTime: () => void) => Excerpter) | undefined;
  /** Given when omitted text is stored. */
  readonly storedAs?: ((part: CheckedSection) => StoredText) | undefined;
}

export interface PackOutcome {
  readonly report: PackReport;
  readonly omissions: readonly Omission[];
}

class OutOfTime extends Error {}

/** One document, checked once. It can be summarized again, at another budget or with other pointer lines. */
export class Packing {
  readonly #settings: PackSettings;
  readonly #clock: Clock;
  readonly #hash: typeof hashOf;
  readonly #checked: ReportParts;
  readonly #checkingMs: number;

  constructor(input: unknown, settings: PackSettings, context: PackContext) {
    const { clock, hash = hashOf } = context;
    const start = clock();
    this.#settings = settings;
    this.#clock = clock;
    this.#hash = hash;
    this.#checked = check(input, settings, context);
    this.#checkingMs = clock() - start;
  }

  summarize(options: SummaryOptions = {}, budgetChars: number = this.#checked.budgetChars): PackOutcome {
    const { results, findings } = this.#checked;
    if (!results || findings[0]?.ruleId === 'limit-exceeded') return this.#refuse({ budgetChars, findings: [] });
    const { timeoutMs } = this.#settings;
    const isLate = startTimer(this.#clock, timeoutMs, this.#checkingMs);
    try {
      return this.#fit(results, options, budgetChars, () => {
        if (isLate()) throw new OutOfTime();
      });
    } catch (error) {
      if (error instanceof OutOfTime) return this.#refuse({ budgetChars, findings: [timeIsUp(timeoutMs)] });
      throw error;
    }
  }

  #fit(
    results: readonly CheckedResult[],
    { excerpterFor, storedAs }: SummaryOptions,
    budgetChars: number,
    checkTime: () => void,
  ): PackOutcome {
    const { evidence } = this.#settings;
    const groups = results.map((result) => {
      checkTime();
      return groupOf(result, { budgetChars, evidence, storedAs, hash: this.#hash });
    });
    const heading = verdictLine(results);
    const layouts = FOLDINGS.map((folding) => new Layout(heading, groups, folding));
    checkTime();

    // No layout's size depends on the budget, so every budget from the smallest size up has a layout that fits.
    const requiredChars = Math.min(...layouts.map(({ chars }) => chars));
    const layout = layouts.find(({ chars }) => chars <= budgetChars);
    if (!layout) {
      return this.#refuse({ budgetChars, requiredChars, findings: [budgetTooSmall(budgetChars, requiredChars)] });
    }

    const pieces = groups.flatMap((group) => group.pieces);
    select(layout, pieces, budgetChars, evidence === 'excerpt' ? excerpterFor?.(budgetChars, checkTime) : undefined);
    checkTime();

    const omitted = pieces.filter((piece) => !layout.isWhole(piece));
    // A section with no text has a finding of its own, and nothing to store.
    const omissions = omitted
      .filter(({ part }) => part.section.text !== undefined)
      .map((piece): Omission => {
        const { part, stored } = piece;
        return { part, stored, text: part.section.text ?? '', shownChars: layout.blockOf(piece)?.length ?? 0 };
      });
    const report = packReportOf({
      ...this.#checked,
      budgetChars,
      requiredChars,
      compressed: packedOf(groups, layout, omitted),
      findings: this.#checked.findings.concat(omissions.map(omissionFinding)),
    });
    return { report, omissions };
  }

  /** A report with no summary. The reason comes first among its findings. */
  #refuse(reason: ReportParts): PackOutcome {
    const findings = [...reason.findings, ...this.#checked.findings];
    return { report: packReportOf({ ...this.#checked, ...reason, findings }), omissions: [] };
  }
}
