import { placeIn, type ReportedFailure } from './failure.ts';
import { exceptionIn } from './message.ts';

const TEST_POINT = /^(\s*)(not ok|ok)(?!\S)(?:\s+(\d+)(?!\S))?(?:\s+-(?!\S))?\s*(.*)$/;
/** The word after the first `#` that stands apart from the name. One in a URL does not, and `\#` is a plain sign. */
const DIRECTIVE = /(?:^|\s|(?<!\\)(?:\\\\)+)#(?=\s|todo|skip)\s*([\w-]*)/i;
const EXCUSED = /^(?:todo|skip|skipped|skipping)$/i;
const DURATION = /(?:^| )# time=\S+$/;
const STARTS_SUBTESTS = /^ {4}(?:\d+\.\.\d|(?:not )?ok\b|#)/;
const BAIL_OUT = /^\s*Bail out!/;
/** A plan, the next subtest or the closing totals. */
const NO_DETAIL = /^\s*(?:\d+\.\.\d+|# Subtest\b|# (?:tests|Looks like) )/;
const MOST_DETAIL_LINES = 200;

/** The failed tests of a report in the Test Anything Protocol. A test that failed for its subtests is not one more. */
export function failuresInTap(lines: readonly string[]): ReportedFailure[] {
  const failures: ReportedFailure[] = [];
  let failedIndent = -1;
  // Tests whose subtests follow them in braces, as Vitest writes them.
  const open: { closer: string; failure: ReportedFailure | undefined; failuresBefore: number }[] = [];
  const close = (): void => {
    const { failure, failuresBefore } = open.pop() ?? {};
    if (failure && failures.length === failuresBefore) failures.push(failure);
    failedIndent = -1;
  };
  /** How many tests there have been at each indent, for those that have neither a name nor a number. */
  const counts: number[] = [];
  for (let at = 0; at < lines.length; at += 1) {
    const line = lines[at] as string;
    if (BAIL_OUT.test(line)) failures.push({ name: undefined, message: line, place: undefined, isError: true });
    if (line === open.at(-1)?.closer) close();
    const [, indent, verdict, number, title = ''] = TEST_POINT.exec(line) ?? [];
    if (indent === undefined) continue;
    counts.length = indent.length + 1;
    counts[indent.length] = (counts[indent.length] ?? 0) + 1;
    const block = yamlAfter(lines, at);
    const hasFailed = verdict === 'not ok' && !EXCUSED.test(DIRECTIVE.exec(title)?.[1] ?? '');
    const opens = title.endsWith(' {') && STARTS_SUBTESTS.test(lines[at + 1]?.slice(indent.length) ?? '');
    const given = (opens ? title.slice(0, -2) : title).replace(DURATION, '').replace(/\\([\\#])/g, '$1');
    const name = given || `test ${number ?? counts[indent.length]}`;
    // Other subtests are indented, and come before their parent.
    const isParent = failedIndent > indent.length;
    const failure = hasFailed && !isParent ? failureOf(name, block ?? detailsAfter(lines, at)) : undefined;
    if (opens) open.push({ closer: `${indent}}`, failure, failuresBefore: failures.length });
    else if (failure) failures.push(failure);
    if (hasFailed || isParent) failedIndent = hasFailed ? indent.length : -1;
    // A message in the block may quote TAP.
    at += block?.length ?? 0;
  }
  while (open.length > 0) close();
  return failures;
}

/** The block of YAML under a test, if it has one that is closed. */
function yamlAfter(lines: readonly string[], at: number): string[] | undefined {
  const indent = /^(\s+)---\s*$/.exec(lines[at + 1] ?? '')?.[1];
  if (indent === undefined) return undefined;
  for (let end = at + 2; end < lines.length; end += 1) {
    const line = (lines[end] as string).trimEnd();
    if (line === `${indent}...`) return lines.slice(at + 1, end + 1);
    if (line === `${indent}---` || (line !== '' && !line.startsWith(indent))) break;
  }
  return undefined;
}

function detailsAfter(lines: readonly string[], at: number): string[] {
  const following = lines.slice(at + 1, at + 1 + MOST_DETAIL_LINES);
  const end = following.findIndex((line) => TEST_POINT.test(line) || NO_DETAIL.test(line) || BAIL_OUT.test(line));
  return end < 0 ? following : following.slice(0, end);
}

/** The details are a block of YAML, or else comments or indented lines. */
function failureOf(name: string, details: readonly string[]): ReportedFailure {
  const trace = details.join('\n');
  if (details[0]?.trim() !== '---') {
    const said = details.filter((line) => /^[\s#]/.test(line)).map((line) => line.replace(/^(?:\s*#\s*| {1,2})/, ''));
    const message = exceptionIn(trace.replace(/^ *# ?/gm, '')) ?? said.join('\n');
    return { name, message, place: placeIn(trace), isError: true };
  }
  const field = (key: string): string => yamlField(details, key);
  const values = ['expected', 'actual', 'wanted', 'found', 'got'].flatMap((key) =>
    field(key) ? `${key}: ${field(key)}` : [],
  );
  const message = field('message') || field('error') || values.join('\n') || field('diff') || field('details');
  const place = placeIn(field('at')) ?? placeIn(field('stack')) ?? placeIn(trace);
  // A linter names the file as the test.
  const stated = field('line') && [field('file') || name, field('line'), field('column')].filter(Boolean).join(':');
  return { name: stated.startsWith(name) ? undefined : name, message, place: stated || place, isError: true };
}

/** A value of the block with the lines that are indented under it. Producers write too loose a YAML for a parser. */
function yamlField(block: readonly string[], key: string): string {
  const indentOf = (line = ''): number => line.search(/[^\s-]/);
  const at = block.findIndex((line) => line.startsWith(`${key}:`, indentOf(line)));
  const line = block[at];
  if (line === undefined) return '';
  const end = block.findIndex((other, index) => index > at && other.trim() && other.search(/\S/) <= indentOf(line));
  const first = line.slice(indentOf(line) + key.length + 1).trim();
  const rest = block.slice(at + 1, end < 0 ? undefined : end).map((other) => other.trim());
  return (/^[|>][+-]?$/.test(first) ? rest : [first.replace(/^(['"])(.*)\1$/, '$2'), ...rest]).join('\n').trim();
}
