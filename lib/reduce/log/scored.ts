import type { Scorer } from '../contract.ts';
import type { LogLine } from '../text/line.ts';
import type { Survey } from '../text/survey.ts';
import type { Failure, Findings } from './failures.ts';
import { featuresOf, shortlistOf } from './features.ts';
import type { Report } from './reports.ts';
import type { Run } from './run.ts';
import { causeOf, testNameOf } from './units.ts';

/** What is known of a log whatever the budget. */
export interface ScoredLog extends Findings {
  readonly survey: Survey<LogLine>;
  readonly run: Run;
  /** The model's score of each line that it saw: the share of the explanation that the line is likely to hold. */
  readonly scores: ReadonlyMap<LogLine, number>;
  /** The likeliest first, and the first of each test and of each cause before any second. */
  readonly ranked: readonly RankedFailure[];
}

export interface RankedFailure extends Failure {
  /** The lines that name it, if it is a test. */
  readonly testName: readonly LogLine[];
  /** The scores of its lines and of those with the same cause, added up. */
  readonly score: number;
  /** It, or failures of its sort together, explain enough of the run to go before the model's best lines. */
  readonly isLikely: boolean;
}

/** A cause that is printed later ranks this much lower for each one before it. */
const LATER_CAUSE = 0.1;
/** The least score that makes one failure likely, and in a CI job's log all failed tests or all diagnostics together. */
const LIKELY = { alone: 0.12, test: 0.1, diagnostic: 0.4 } as const;

export function scoreLog(survey: Survey<LogLine>, run: Run, findings: Findings, scorer: Scorer): ScoredLog {
  // The model learnt where failed runs explain themselves, and would find as much in one that passed.
  const shortlist = run.isGreen ? [] : shortlistOf(survey, run);
  const shares = shortlist.length > 0 ? scorer(shortlist, featuresOf(shortlist, survey, run, findings)) : [];
  const scores = new Map(shortlist.map((line, at) => [line, shares[at] as number]));
  const ranked = rank(findings, scores, survey.isCiLog);
  return { ...findings, survey, run, scores: pooled(scores), ranked };
}

/** Lines that read the same tell the same, so the best of them gets the scores of all. */
function pooled(scores: ReadonlyMap<LogLine, number>): Map<LogLine, number> {
  const pools = new Map<number, { best: LogLine; total: number }>();
  for (const [line, score] of scores) {
    const { best, total } = pools.get(line.hash) ?? { best: line, total: 0 };
    pools.set(line.hash, { best: score > (scores.get(best) as number) ? line : best, total: total + score });
  }
  return new Map([...scores, ...[...pools.values()].map(({ best, total }): [LogLine, number] => [best, total])]);
}

function rank({ failures, owners }: Findings, scores: ReadonlyMap<LogLine, number>, isCiLog: boolean): RankedFailure[] {
  const ofReports = new Map<Report | undefined, number>();
  for (const [{ index }, score] of scores) ofReports.set(owners[index], (ofReports.get(owners[index]) ?? 0) + score);

  const scoreOf = ({ report, repeats }: Failure): number =>
    [report, ...repeats].reduce((sum, own) => sum + (ofReports.get(own) ?? 0), 0);

  const causes = new Map<string, { score: number; failures: Failure[] }>();
  for (const failure of failures) {
    const key = causeOf(failure.report);
    const cause = causes.get(key) ?? { score: 0, failures: [] };
    causes.set(key, cause);
    cause.failures.push(failure);
    cause.score += scoreOf(failure);
  }
  const checksOfTests = new Map<LogLine | undefined, number>();
  const ranked = [...causes.values()].flatMap(({ score, failures: alike }, order) =>
    alike.map((failure, nth) => {
      const testName = testNameOf(failure.report, (heading) => owners[heading.index] !== failure.report);
      const earlierChecks = testName.length > 0 ? (checksOfTests.get(testName.at(-1)) ?? 0) : 0;
      checksOfTests.set(testName.at(-1), earlierChecks + 1);
      return { ...failure, testName, score, earlierChecks, nth, rank: score / (1 + order * LATER_CAUSE) };
    }),
  );
  const sortOf = ({ testName, report }: (typeof ranked)[number]): 'test' | 'diagnostic' | 'stray' =>
    testName.length > 0 ? 'test' : report.isNamed ? 'diagnostic' : 'stray';
  const ofSorts = new Map<string, number>();
  for (const failure of ranked) ofSorts.set(sortOf(failure), (ofSorts.get(sortOf(failure)) ?? 0) + scoreOf(failure));
  const isLikely = (failure: (typeof ranked)[number]): boolean => {
    const sort = sortOf(failure);
    return (
      failure.score >= LIKELY.alone || (sort !== 'stray' && (!isCiLog || (ofSorts.get(sort) ?? 0) >= LIKELY[sort]))
    );
  };
  return ranked
    .sort((a, b) => Math.sign(a.earlierChecks) - Math.sign(b.earlierChecks) || a.nth - b.nth || b.rank - a.rank)
    .map((failure) => ({ ...failure, isLikely: isLikely(failure) }));
}
