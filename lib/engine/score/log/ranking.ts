// Asks the model which of a log's lines explain the run, and ranks the failures by the answer.
import { byTurns, firstOfEach, groupBy, sumOf } from '../../../base/lists.ts';
import { memoized, once } from '../../../base/memo.ts';
import type { Log, LogFailure } from '../../read/log/index.ts';
import type { LogLine } from '../../read/log/line.ts';
import { wordingOf } from '../../read/log/parts.ts';
import { idsAcrossRuns } from '../../read/log/repeats.ts';
import type { Report } from '../../read/log/reports.ts';
import type { Selection } from '../../select/spend.ts';
import { featuresOf, shortlistOf } from './features.ts';
import { fittedModel } from './fitted.ts';
import { modelOf } from './model.ts';

const usualModel = once(() => modelOf(fittedModel()));
/** A cause that is printed later ranks this much lower for each one before it. */
const LATER_CAUSE = 0.1;
/** The least score that makes one failure likely, and in a CI job's log all failed tests or all diagnostics together. */
const LIKELY = { alone: 0.12, test: 0.1, diagnostic: 0.4 } as const;

/** The share of the run's explanation that each line is likely to hold, for the lines that the model saw. */
const sharesOf = memoized((log: Log): ReadonlyMap<LogLine, number> => {
  // The model learnt where failed runs explain themselves, and would find as much in one that passed.
  const shortlist = log.run.isGreen ? [] : shortlistOf(log);
  const shares = shortlist.length > 0 ? (log.options.model ?? usualModel())(shortlist, featuresOf(shortlist, log)) : [];
  return new Map(shortlist.map((line, at) => [line, shares[at] as number]));
});

/** The same, but lines that read the same tell the same, so the best of them gets the shares of all. */
export const scoresOf = memoized((log: Log): ReadonlyMap<LogLine, number> => {
  const scores = new Map(sharesOf(log));
  for (const alike of groupBy(scores, ([{ text }]) => text).values()) {
    const [best] = alike.reduce((most, next) => (next[1] > most[1] ? next : most));
    scores.set(
      best,
      sumOf(alike, ([, score]) => score),
    );
  }
  return scores;
});

interface Ranking {
  /** The likeliest first, and the first of each test and of each cause before any second. */
  readonly ranked: readonly LogFailure[];
  /** Those that, alone or with others of their sort, explain enough of the run to go before the model's best lines. */
  readonly likely: readonly LogFailure[];
}

export const rankingOf = memoized((log: Log): Ranking => {
  const ofReports = new Map<Report | undefined, number>();
  for (const [{ index }, share] of sharesOf(log))
    ofReports.set(log.owners[index], (ofReports.get(log.owners[index]) ?? 0) + share);
  const scoreOf = ({ report, repeats }: LogFailure): number =>
    sumOf([report, ...repeats], (own) => ofReports.get(own) ?? 0);

  const seenTests = new Set<LogLine | undefined>();
  const entries = [...groupBy(log.failures, (failure) => failure.cause()).values()].flatMap((alike, order) => {
    const score = sumOf(alike, scoreOf);
    return byTurns(groupBy(alike, ({ message }) => wordingOf(message)).values()).map((failure, nth) => {
      const isSecondCheck = failure.testName.length > 0 && seenTests.has(failure.testName.at(-1));
      seenTests.add(failure.testName.at(-1));
      return { failure, score, isSecondCheck, nth, rank: score / (1 + order * LATER_CAUSE) };
    });
  });
  entries.sort((a, b) => Number(a.isSecondCheck) - Number(b.isSecondCheck) || a.nth - b.nth || b.rank - a.rank);

  const sortOf = ({ testName, report }: LogFailure): 'test' | 'diagnostic' | undefined =>
    testName.length > 0 ? 'test' : report.isNamed ? 'diagnostic' : undefined;
  const likelySorts = [...groupBy(log.failures, sortOf)].flatMap(([sort, failures]) =>
    sort && (!log.isCiLog || sumOf(failures, scoreOf) >= LIKELY[sort]) ? sort : [],
  );
  const likely = entries.filter(
    ({ failure, score }) => score >= LIKELY.alone || likelySorts.some((sort) => sort === sortOf(failure)),
  );
  return { ranked: entries.map(({ failure }) => failure), likely: likely.map(({ failure }) => failure) };
});

/** The failures that are compared with another run's, each with a number that is the same for it there. */
const comparedOf = memoized(({ failures }: Log): ReadonlyMap<LogFailure, number> => {
  const sure = failures.filter(({ tallied }) => tallied === 'sure');
  const compared = sure.length > 0 ? sure : failures;
  const ids = idsAcrossRuns(compared.map(({ report }) => report));
  return new Map(compared.map((failure, at) => [failure, ids[at] as number]));
});

export const failureIdsOf = (log: Log): readonly number[] => [...comparedOf(log).values()];

/** Those that the last run did not have. If all are new, none stands out. */
export function newFailures(log: Log, { earlierIds }: Selection<LogLine>): readonly LogFailure[] {
  if (!earlierIds) return [];
  const ids = comparedOf(log);
  const fresh = rankingOf(log).ranked.filter(
    (failure) => ids.has(failure) && !earlierIds.has(ids.get(failure) as number),
  );
  return fresh.length < ids.size ? fresh : [];
}

export function likelyFailures(log: Log, selection: Selection<LogLine>): readonly LogFailure[] {
  return [...new Set([...newFailures(log, selection), ...rankingOf(log).likely])];
}

/** Those that say something of their own. Of failures that say the same, one is enough until all are named. */
export function distinctFailures(log: Log, selection: Selection<LogLine>): readonly LogFailure[] {
  return firstOfEach(likelyFailures(log, selection), ({ saying }) => saying());
}
