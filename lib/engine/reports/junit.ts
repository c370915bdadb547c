import { type Fields, textOf } from './fields.ts';
import { listAt, textAt } from './values.ts';

/**
 * The tests of a JUnit suite. A `<testcase>` is usually one, but some runners write one for each attempt, and some
 * linters one for each file. Only the suite's own total tells these apart from tests that share a name or fail twice.
 */
export function testsOf(suite: Fields): readonly unknown[] {
  const cases = listAt(suite.get('testcase'));
  const totals = ['failures', 'errors'].map((key) => textOf(suite.get(key)));
  if (!totals.some(Boolean)) return cases;
  const stated = Number(totals[0]) + Number(totals[1]);
  const failed = cases.filter((test) => faultsOf(test).length > 0);
  if (failed.length > stated) {
    const lastAttempts = new Map(cases.map((test) => [`${textAt(test, 'classname')}\n${textAt(test, 'name')}`, test]));
    return [...lastAttempts.values()];
  }
  if (failed.length === stated || failed.flatMap(faultsOf).length !== stated) return cases;
  return failed.flatMap((test) => faultsOf(test).map((fault) => ({ ...Object(test), error: [], failure: [fault] })));
}

/** An error beside a failure is its aftermath, as when the teardown breaks too. */
function faultsOf(test: unknown): readonly unknown[] {
  const failures = listAt(test, 'failure');
  return failures.length > 0 ? failures : listAt(test, 'error');
}
