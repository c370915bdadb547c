// `go test -json` writes events. What a test printed is spread over many, and the one that says it failed has no message.
import { placeIn, type ReportedFailure } from './failure.ts';
import { withoutProgress } from './message.ts';
import { textAt } from './values.ts';

/** A test, or with no name its package. */
interface Subject {
  readonly owner: string;
  readonly test: string;
  output: string;
  verdict?: string;
}

export function isGoEvents(json: unknown): json is unknown[] {
  return Array.isArray(json) && json.some((event) => textAt(event, 'Action') && textAt(event, 'Package'));
}

/** The failed tests that have no failed subtest, and the failed packages that have no failed test. */
export function failuresInGoEvents(events: readonly unknown[]): ReportedFailure[] {
  const subjects = new Map<string, Subject>();
  const subjectOf = (owner: string, test = ''): Subject => {
    const key = `${owner}\n${test}`;
    const subject = subjects.get(key) ?? { owner, test, output: '' };
    subjects.set(key, subject);
    return subject;
  };
  for (const event of events) {
    const action = textAt(event, 'Action');
    const subject = subjectOf(textAt(event, 'Package') || textAt(event, 'ImportPath'), textAt(event, 'Test'));
    subject.output += textAt(event, 'Output');
    if (textAt(event, 'FailedBuild')) subject.output = subjectOf(textAt(event, 'FailedBuild')).output;
    // With `-count`, one failed run fails the test.
    if (/^(?:pass|fail|skip)$/.test(action) && subject.verdict !== 'fail') subject.verdict = action;
  }

  // A timeout or an exit fails the package, and the test that printed the reason gets no verdict.
  const failed = [...subjects.values()].filter(({ owner, output, verdict }) =>
    verdict ? verdict === 'fail' : subjects.get(`${owner}\n`)?.verdict === 'fail' && withoutProgress(output) !== '',
  );
  const parents = new Set<Subject | undefined>();
  for (const { owner, test } of failed) {
    if (test !== '') parents.add(subjects.get(`${owner}\n`));
    for (const { index } of test.matchAll(/\//g)) parents.add(subjects.get(`${owner}\n${test.slice(0, index)}`));
  }
  return failed
    .filter((subject) => !parents.has(subject))
    .map(({ owner, test, output }) => ({
      name: `${owner} ${test}`.trim(),
      message: withoutProgress(output),
      place: placeIn(output),
      isError: true,
    }));
}
