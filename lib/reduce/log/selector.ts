import { USUAL } from '../contract.ts';
import { MEASUREMENTS } from '../signals/vocabulary.ts';
import type { Excerpt, Style } from '../text/excerpt.ts';
import { inOrder, type Line, type LogLine } from '../text/line.ts';
import type { Selector } from '../text/selector.ts';
import type { Survey } from '../text/survey.ts';
import { wishesOf } from './extras.ts';
import { type Findings, findFailures } from './failures.ts';
import model from './model.json' with { type: 'json' };
import { scorerOf } from './model.ts';
import { idsAcrossRuns } from './repeats.ts';
import { type Run, readRun } from './run.ts';
import { type ScoredLog, scoreLog } from './scored.ts';
import { Selection } from './selection.ts';
import { type Table, tablesOf } from './tables.ts';
import { wholeOf } from './units.ts';

const FITTED = scorerOf(model);
/** An ordinary line gets a count only from here on. */
const MANY_LINES = 5;
/** Few lines are longer, so a fold leaves this much wherever the budget allows. */
const FULL_LINE_CHARS = 260;
/** A budget holds at least the first number of folded lines, and where they are over full width, the second. */
const LINES_A_BUDGET = { messages: [3, 6], others: [4, 8] } as const;

/** Chooses a log's lines: its top failures whole, the names of the others, and then the best of the rest. */
export class LogSelector implements Selector {
  readonly #survey: Survey<LogLine>;
  readonly #run: Run;
  readonly #findings: Findings;
  #scored: ScoredLog | undefined;
  #foundTables: readonly Table[] | undefined;
  #ids: readonly number[] | undefined;

  constructor(survey: Survey<LogLine>) {
    this.#survey = survey;
    this.#run = readRun(survey);
    this.#findings = findFailures(survey.lines, this.#run);
  }

  get failures(): number {
    return this.#findings.failures.length;
  }

  get reportChars(): number {
    if (this.failures > 0 || this.#survey.isCiLog) return 0;
    return this.#tables.flatMap(({ rows }) => rows).reduce((chars, { text }) => chars + text.length + 1, 0);
  }

  get #tables(): readonly Table[] {
    this.#foundTables ??= tablesOf(this.#survey.lines, this.#run, this.#findings);
    return this.#foundTables;
  }

  /** The model is asked only once lines have to be chosen. */
  get #log(): ScoredLog {
    this.#scored ??= scoreLog(this.#survey, this.#run, this.#findings, this.#survey.options.scorer ?? FITTED);
    return this.#scored;
  }

  styleFor(budget: number): Style {
    const { owners } = this.#findings;
    const { maxLineChars } = this.#survey.options;
    const widthWithin = (usual: number, [least, most]: readonly [number, number]): number =>
      Math.min(maxLineChars ?? usual, Math.max(budget / most, Math.min(FULL_LINE_CHARS, budget / least)));
    const ofMessage = widthWithin(2 * USUAL.lineChars, LINES_A_BUDGET.messages);
    const ofOther = widthWithin(USUAL.lineChars, LINES_A_BUDGET.others);
    return {
      showsStamps: false,
      widthOf: (line) => Math.floor(line.template.grade > 0 ? ofMessage : ofOther),
      countsOf(line) {
        const owner = owners[line.index];
        const { kind, role, group } = line.template;
        if (owner) return owner.message === line && kind !== 'value' ? 'similar' : undefined;
        const isOrdinary = kind === 'plain' || kind === 'entry' || kind === 'pass';
        return isOrdinary && !MEASUREMENTS.test(line.text) && !role && !line.parent && group.count >= MANY_LINES
          ? 'similar'
          : undefined;
      },
    };
  }

  readonly withHeadings = (line: Line): readonly Line[] => {
    const name = this.#findings.owners[line.index]?.name;
    return name ? inOrder<Line>([name, line]) : [line];
  };

  fill(excerpt: Excerpt, room: number, earlierIds?: ReadonlySet<number>): number {
    const ids = earlierIds ? this.failureIds() : [];
    const known = new Set(
      this.#findings.failures.filter((_, at) => earlierIds?.has(ids[at] as number) ?? true).map(({ report }) => report),
    );
    const newFailures = this.#log.ranked.filter(({ report }) => !known.has(report));
    // If all are new, none stands out, and they are shown as in a first run.
    const first = newFailures.length < this.failures ? newFailures : [];
    return new Selection(this.#log, this.#tables, excerpt, room).fill(new Set(first));
  }

  failureIds(): readonly number[] {
    this.#ids ??= idsAcrossRuns(this.#findings.failures.map(({ report }) => report));
    return this.#ids;
  }

  headlines(): (readonly LogLine[])[] {
    const { ranked, run, scores } = this.#log;
    if (ranked.length > 0) {
      return ranked
        .slice(0, 8)
        .map(({ report }) => [report.message, ...(report.name ? [report.name] : []), ...wholeOf(report)]);
    }
    const closing = [...wishesOf(this.#log)].filter(([, { reason }]) => reason === 'totals' || reason === 'tail');
    const troubled = run.isGreen
      ? []
      : [...scores].filter(([{ template }]) => template.grade > 0 && template.kind !== 'totals');
    const scored =
      troubled.length > 0 ? troubled : closing.map(([line, { score }]): [LogLine, number] => [line, score]);
    return scored
      .sort(([, a], [, b]) => b - a)
      .slice(0, 2)
      .map(([line]) => [line]);
  }
}
