// What each family keeps, and in what order. Each plan reads like its page in the docs.
import type { Json } from './read/json/index.ts';
import { LEAST_INTEREST } from './read/json/interest.ts';
import type { Node } from './read/json/node.ts';
import type { Entry } from './read/listing/entry.ts';
import type { Listing } from './read/listing/index.ts';
import type { Log } from './read/log/index.ts';
import type { LogLine } from './read/log/line.ts';
import { bestAnswer, bestMatch, closeAnswers, pinned, wholeAnswers } from './score/answers.ts';
import { byCause, failedUnits, oneOfEachCause, whole } from './score/failures.ts';
import * as json from './score/json.ts';
import * as listing from './score/listing.ts';
import { names, places, shortNames, testNames, topFailure } from './score/log/failures.ts';
import { bestLines, holes, newLines, skipped, statedEdges, warnedFolders } from './score/log/lines.ts';
import { distinctFailures, likelyFailures, newFailures } from './score/log/ranking.ts';
import { tables } from './score/log/tables.ts';
import { closingTotals, totalsOfOneRun, verdict } from './score/log/wishes.ts';
import { outcome } from './score/outcome.ts';
import { paging, SCORE, standouts } from './score/standouts.ts';
import type { Plan, Tier } from './select/spend.ts';
import type { Tree, Unit } from './tree.ts';

/** So many failures come whole before the others are named. */
const TOP_FAILURES = 10;

/** In every family, what the caller asked for comes first, with the outcome. It leaves a little room for failures. */
function asked<U extends Unit>(but?: 'failure'): Plan<U, Tree<U>> {
  const leaves = { roomFor: whole(oneOfEachCause<U>, TOP_FAILURES), upTo: 0.2 };
  return [
    { offers: pinned, reason: 'keep', isUnlimited: true },
    { offers: outcome('sure', but), reason: 'outcome' },
    { offers: bestMatch, reason: 'query', isUnlimited: true },
    { offers: closeAnswers, reason: 'query', isUnlimited: true, share: 0.4 },
    { offers: bestAnswer, reason: 'query', isUnlimited: true, share: 0.8, leaves },
    { offers: wholeAnswers, reason: 'query', isUnlimited: true, leaves },
  ];
}

function restOfOutcome<U extends Unit>(): Tier<U, Tree<U>> {
  return {
    offers: outcome('all'),
    reason: 'outcome',
    leaves: { roomFor: whole(oneOfEachCause<U>, TOP_FAILURES), upTo: 0.4 },
  };
}

/** The least of the model's scores, which add up to 1 over a log. A CI job's are spread over more lines. */
const LINES = { sure: 0.03, likely: 0.002, possible: 0.0005, possibleInCiJob: 0.0001 };

export const LOG_PLAN: Plan<LogLine, Log> = [
  ...asked<LogLine>('failure'),
  { offers: topFailure, reason: 'failure' },
  { offers: outcome('sure'), reason: 'outcome' },
  restOfOutcome<LogLine>(),
  { offers: whole(newFailures), reason: 'failure', leaves: { roomFor: testNames, upTo: 0.5 } },
  { offers: verdict, reason: 'verdict' },
  { offers: totalsOfOneRun, reason: 'totals' },
  { offers: bestLines(LINES.sure), reason: 'context', leaves: { roomFor: testNames, upTo: 0.25 } },
  { offers: closingTotals, reason: 'totals' },
  { offers: whole(distinctFailures, TOP_FAILURES), reason: 'failure', leaves: { roomFor: shortNames, upTo: 0.5 } },
  { offers: names, reason: 'name', isUnlimited: true },
  { offers: places, reason: 'name', isUnlimited: true, share: 0.85 },
  { offers: whole(likelyFailures, TOP_FAILURES), reason: 'failure' },
  { offers: statedEdges, reason: 'head' },
  { offers: bestLines(LINES.likely), reason: 'context' },
  { offers: tables, reason: 'table' },
  { offers: skipped, reason: 'skipped', share: 0.5 },
  { offers: warnedFolders, reason: 'warning', share: 0.5 },
  { offers: bestLines(LINES.possible, LINES.possibleInCiJob), reason: 'context' },
  { offers: newLines, reason: 'new' },
  { offers: holes, reason: 'context' },
];

export const LISTING_PLAN: Plan<Entry, Listing> = [
  ...asked<Entry>(),
  restOfOutcome<Entry>(),
  { offers: listing.opening, reason: 'head', share: 0.25 },
  { offers: whole(oneOfEachCause, TOP_FAILURES), reason: 'failure', share: 0.8 },
  { offers: standouts(SCORE.strong), reason: 'odd', share: 0.8, leaves: { roomFor: failedUnits, upTo: 0.7 } },
  { offers: failedUnits, reason: 'failure', isUnlimited: true, share: 0.95 },
  { offers: listing.edge('head', 'stated'), reason: 'head', isUnbroken: true },
  { offers: listing.edge('tail', 'stated'), reason: 'tail', isUnbroken: true },
  { offers: listing.edge('head', 'usual'), reason: 'head', isUnbroken: true, share: 0.25 },
  { offers: listing.edge('tail', 'usual'), reason: 'tail', isUnbroken: true, share: 0.25 },
  { offers: listing.wholeOverview, reason: 'group' },
  { offers: listing.around('failure', 'odd'), reason: 'context', share: 0.7 },
  { offers: standouts(SCORE.least), reason: 'odd', share: 0.4 },
  { offers: listing.around('odd'), reason: 'context', share: 0.25 },
  { offers: listing.overview, reason: 'group', isUnbroken: true, share: 0.7 },
  { offers: listing.fromTheTop, reason: 'in order', isUnbroken: true, share: 0.5 },
  { offers: listing.overview, reason: 'group' },
  { offers: listing.rest, reason: 'in order', isUnlimited: true },
];

/** The least interest that takes in the keys outside lists, and then a sample and the summary of every record. */
const INTEREST = { outerKeys: 0.45, summaries: 0.25 };

export const JSON_PLAN: Plan<Node, Json> = [
  ...asked<Node>(),
  restOfOutcome<Node>(),
  { offers: paging, reason: 'paging', share: 0.3 },
  { offers: whole(oneOfEachCause), reason: 'failure' },
  { offers: standouts(SCORE.striking), reason: 'odd', share: 0.35 },
  {
    offers: json.details(INTEREST.outerKeys),
    reason: 'typical',
    share: 0.4,
    leaves: { roomFor: whole(byCause, TOP_FAILURES), upTo: 0.8 },
  },
  { offers: standouts(SCORE.strong), reason: 'odd', share: 0.7, leaves: { roomFor: whole(byCause), upTo: 0.4 } },
  { offers: whole(byCause, TOP_FAILURES), reason: 'failure', share: 0.9 },
  { offers: json.related, reason: 'related', share: 0.5, leaves: { roomFor: whole(byCause), upTo: 0.4 } },
  { offers: whole(byCause), reason: 'failure', share: 0.9 },
  { offers: json.statedEdges, reason: 'head' },
  { offers: json.details(INTEREST.summaries), reason: 'typical' },
  { offers: standouts(SCORE.least), reason: 'odd', share: 0.5 },
  { offers: json.details(LEAST_INTEREST), reason: 'typical' },
];
