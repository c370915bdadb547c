// How many failures a run had. Our own count must agree with the run's totals, or else it is not given.
import { firstOfEach, groupBy, sumOf } from '../../../base/lists.ts';
import { FAILED_COUNT, OF_SUITES } from '../../signals/vocabulary.ts';
import type { Tallied, Tree, Unit } from '../../tree.ts';
import type { LogLine } from './line.ts';
import { formOf } from './repeats.ts';
import type { Report } from './reports.ts';

/** With more lines of one form, whose counts never fall, they are no totals of parts but a running tally. */
const MOST_PARTS = 5;
const FORM_CHARS = 24;

interface Counted {
  readonly report: Report;
  readonly testName: readonly LogLine[];
  /** The line of the runner's summary that names it. */
  readonly summary: readonly LogLine[] | undefined;
}

export interface Count {
  /** For each failure, in order. */
  readonly tallied: readonly Tallied[];
  readonly stated: Tree<Unit>['statedFailures'];
}

/** `parents` is how many failed tests only hold others. Some runners count those too. */
export function countOf(failures: readonly Counted[], parents: number, totals: readonly LogLine[]): Count {
  const tests = firstOfEach(
    failures.filter(({ testName }) => testName.length > 0),
    ({ testName }) => testName.at(-1),
  );
  const diagnostics = failures.filter(({ testName, report }) => testName.length === 0 && report.isNamed);
  const stated = statedIn(totals);
  const tally = (sure: readonly Counted[], others: Tallied): Tallied[] => {
    const isSure = new Set(sure);
    const checks = new Set(sure.flatMap(({ testName }) => testName.slice(-1)));
    return failures.map((one) =>
      isSure.has(one) ? 'sure' : checks.has(one.testName.at(-1) as LogLine) ? 'no' : others,
    );
  };

  const listed = failures.filter(({ report, summary }) => summary || report.isMention);
  const ofOneForm = groupBy(tests, ({ testName }) => formOf(testName[0] as LogLine)).values();
  const sets = [tests, listed, ...ofOneForm, diagnostics, [...tests, ...diagnostics], failures];
  const [confirmed] = [...stated, sumOf(stated, (count) => count)].flatMap((count) =>
    tests.length > 0 && tests.length + parents === count
      ? [tests]
      : sets.filter(({ length }) => length > 0 && length === count),
  );
  if (confirmed) return { tallied: tally(confirmed, 'no'), stated: undefined };
  // Without a name, several error lines may well tell of one failure. Records of a service's log, and many of one form, are one each.
  const forms = groupBy(
    failures,
    ({
      report: {
        message: { template },
      },
    }) => template.isLogged || template.group.lead,
  );
  const isOneEach = forms.size === 1 && (failures.length !== 2 || forms.has(true));
  const named = tests.length > 0 ? tests : diagnostics;
  const found = named.length === 0 && isOneEach ? failures : named;
  if (stated.length === 0) return { tallied: tally(found, 'unsure'), stated: undefined };
  const isFewer = found.length < Math.max(...stated);
  return { tallied: tally(isFewer ? found : [], 'unsure'), stated: stated.length === 1 ? stated[0] : 'unclear' };
}

/**
 * The number of failures that each form of totals gives, the last form first. Lines of one form add up, unless the last
 * sums up the others. So do closing totals, after those of single files.
 */
function statedIn(totals: readonly LogLine[]): number[] {
  const countIn = ({ body }: LogLine): number =>
    OF_SUITES.test(body) ? 0 : sumOf(body.matchAll(FAILED_COUNT), ([, ...counts]) => Number(counts.join('')));
  const forms = groupBy(totals, ({ body }) =>
    body
      .replace(/\d[\d.]*|s\b/g, '')
      .trim()
      .slice(0, FORM_CHARS),
  );
  const lastFirst = [...forms.values()].sort((a, b) => (b.at(-1) as LogLine).index - (a.at(-1) as LogLine).index);
  const stated = lastFirst.map((lines) => {
    const counts = lines.map(countIn).filter((count) => count > 0);
    const [last = 0, sum] = [counts.at(-1), sumOf(counts, (count) => count)];
    const isTally =
      counts.length > MOST_PARTS && counts[0] !== last && counts.every((count, at) => count >= (counts[at - 1] ?? 0));
    return isTally || (counts.length > 2 && 2 * last === sum)
      ? [last]
      : counts.length > 1 && counts.every((count) => count <= last)
        ? [sum, last]
        : [sum];
  });
  const [last = 0, ...others] = stated.flat().filter((count) => count > 0);
  const sumsUp = others.length > 1 && sumOf(others, (count) => count) === last;
  return last === 0 ? [] : sumsUp ? [last] : [...new Set([last, ...others])];
}
