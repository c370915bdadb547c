// Reports in JSON and XML differ in their keys and nesting, but agree on the idea: a record with a message, which says
// how bad it is, and which has a name and a place or stands inside a record that has them.
import { placeIn, type ReportedFailure } from './failure.ts';
import { type Fields, fieldsOf, fileOf, KEYS, lookUp, nameOf, textOf } from './fields.ts';
import { testsOf } from './junit.ts';
import { bestMessage, isGeneric } from './message.ts';
import { isRecord, listAt, textAt } from './values.ts';

const SEVERE = /^(?:2|error|fatal|fatal error|critical|blocker|major|high)$/i;
const MILD = /^(?:[01]|warn|warning|info|information|note|help|hint|none|style|convention|refactor|minor|low|medium)$/i;
const FAILED = /^(?:fail|failed|failure|error|errored|broken|timeout|timedout|unexpected)$/i;
/** A test that ended so did not fail the run, whatever went wrong on the way. */
const NOT_FAILED = /^(?:pass|passed|success|flaky|expected|xfailed|skip|skipped|pending|todo|ignored)$/i;
const FAILURE_KEY = /^(?:failures?|errors?)$/;
/** The lists whose items are tests. */
const TEST_KEY = /^(?:test(?:case|method)?s?|unittestresult|assertionresults|examples)$/;
/** What stands under these did not fail the run: it was silenced, skipped, or passed when it was tried again. */
const EXCUSED_KEY = /^(?:suppress|skipped|flaky|rerun|pending|passes)/;
const PRINTED_LINES = 5;
const DEEPEST = 48;

/** What a record takes from those around it. */
interface Surroundings {
  /** The key or the tag that it stands under. */
  readonly key: string;
  readonly depth: number;
  readonly isListed?: boolean;
  readonly isInTest?: boolean;
  readonly name?: string | undefined;
  readonly file?: string | undefined;
  readonly line?: string | undefined;
}

interface Found extends ReportedFailure {
  /** A `remark` has no name or file of its own, so it is about the test or the suite that holds it. */
  readonly role: 'test' | 'remark' | 'diagnostic';
}

export function failuresInTree(value: unknown): ReportedFailure[] {
  return foundIn(value, { key: '', depth: 0 }).map(({ role: _, ...failure }) => failure);
}

function foundIn(value: unknown, around: Surroundings): Found[] {
  if (!isRecord(value) || around.depth > DEEPEST) return [];
  const { key } = around;
  const depth = around.depth + 1;
  if (Array.isArray(value)) return value.flatMap((item) => foundIn(item, { ...around, depth }));

  const fields = fieldsOf(value);
  if (isExcused(fields, key)) return [];
  // Cucumber lists its scenarios as elements.
  const isTest = around.isListed === true && (TEST_KEY.test(key) || (key === 'elements' && fields.has('steps')));
  const ownFile = fileOf(fields, key);
  // Inside a test, a name is that of a step or an exception.
  const ownName = isTest || !around.isInTest ? nameOf(fields, ownFile) : undefined;
  const name = ownName ?? (isTest && ownFile ? undefined : around.name);
  const line = lookUp(fields, KEYS.line, KEYS.placeHolder) ?? (ownFile ? undefined : around.line);
  const here = { key, depth, name, file: ownFile ?? around.file, line, isInTest: isTest || around.isInTest === true };
  const inner = membersOf(fields).flatMap(({ member, ...where }) => foundIn(member, { ...here, ...where }));

  if (inner.some(({ role }) => role === 'test')) return testsOfSuite(inner);
  if (isTest) return failureOfTest(fields, inner, here);
  // A suite may repeat the messages of its tests, and a diagnostic may hold notes and fixes with messages of their own.
  const own = inner.some(({ isError }) => isError) ? undefined : failureOf(fields, here, false);
  const found: Found[] = own ? [{ ...own, role: 'remark' }] : inner;
  if (around.isInTest || !(ownName ?? ownFile)) return found;
  // A suite that failed with no failed test, as in its teardown, counts as one.
  const role = key === 'testsuite' ? 'test' : 'diagnostic';
  return found.map((failure) => (failure.role === 'remark' ? { ...failure, role } : failure));
}

/** The records in a record. XML's are held by tag, and get their order back here. */
function membersOf(fields: Fields): { key: string; member: unknown; isListed: boolean }[] {
  return [...fields]
    .filter(([key, value]) => isRecord(value) && !EXCUSED_KEY.test(key))
    .flatMap(([key, value]) => {
      const isListed = Array.isArray(value);
      const members = !isListed ? [value] : key === 'testcase' ? testsOf(fields) : value;
      return members.map((member) => ({ key, member, isListed }));
    })
    .sort((a, b) => Number(textAt(a.member, '#at')) - Number(textAt(b.member, '#at')));
}

/** A result that was suppressed, or a JUnit test that was expected to fail. */
function isExcused(fields: Fields, key: string): boolean {
  const has = (list: string): boolean => listAt(fields.get(list)).length > 0;
  return has('suppressions') || has('suppressionstates') || (key === 'testcase' && has('skipped') && !has('error'));
}

/** A suite that failed for its tests is not one more, but it may know why they did, as when its setup broke. */
function testsOfSuite(inner: readonly Found[]): Found[] {
  const cause = inner.find(({ role, message }) => role === 'remark' && !isGeneric(message));
  return inner
    .filter(({ role }) => role !== 'remark')
    .map((test) =>
      cause && isGeneric(test.message) ? { ...test, message: cause.message, place: test.place ?? cause.place } : test,
    );
}

/** A test fails once, however many assertions, stages and attempts it tells of. */
function failureOfTest(fields: Fields, inner: readonly Found[], here: Surroundings): Found[] {
  if (hasOutcome(fields, NOT_FAILED)) return [];
  const errors = [...inner, failureOf(fields, here, true)].filter((failure) => failure?.isError);
  const first = errors.find((failure) => failure && !isGeneric(failure.message)) ?? errors[0];
  if (!first) return [];
  const printed = isGeneric(first.message) ? lookUp(fields, KEYS.printed) : undefined;
  const message = printed?.split('\n').slice(-PRINTED_LINES).join('\n') ?? first.message;
  return [{ ...first, name: here.name, message, role: 'test' }];
}

const hasOutcome = (fields: Fields, outcome: RegExp): boolean =>
  KEYS.outcome.some((key) => outcome.test(textOf(fields.get(key))));

function failureOf(fields: Fields, here: Surroundings, isTest: boolean): ReportedFailure | undefined {
  const { key, name, file, line, isInTest } = here;
  const severities = KEYS.severity.map((severity) => lookUp(fields, [severity], ['extra']) ?? '');
  const hasFailed = FAILURE_KEY.test(key) || hasOutcome(fields, FAILED);
  // A linter that writes JUnit calls some of its failures warnings, and counts them all.
  const isMild = !(isInTest && hasFailed) && severities.some((severity) => MILD.test(severity));
  const isError = !isMild && (hasFailed || (!isInTest && severities.some((severity) => SEVERE.test(severity))));
  // A failed test need not say anything, and neither need JUnit's `<failure/>` and `<error/>`.
  const mayBeMute = isTest || key === 'failure' || (isInTest && key === 'error' && fields.has('#text'));
  const said =
    lookUp(fields, KEYS.message, KEYS.messageHolder) ?? lookUp(fields, ['description']) ?? (mayBeMute ? '' : undefined);
  const isNamed = (hasFailed && name) || fields.has('ruleid');
  if (said === undefined || !(isError ? file || isNamed : file && line)) return undefined;

  const column = lookUp(fields, KEYS.column, KEYS.placeHolder);
  const stated = file && [file, line, line && column].filter(Boolean).join(':');
  const trace = lookUp(fields, KEYS.trace, KEYS.messageHolder) ?? '';
  const place = (hasFailed && !column && placeIn(trace, `${file} ${name}`)) || stated;
  const rule =
    KEYS.rule.map((rule) => textAt(fields.get(rule))).find(Boolean) ??
    lookUp(fieldsOf(Object(fields.get('code'))), ['code', 'value']);
  const message = hasFailed ? bestMessage(said, trace) : said;
  return { name: rule && !/\s/.test(rule) ? rule : name, message, place, isError };
}
