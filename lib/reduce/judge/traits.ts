import type { Role, Rule } from '../rules/rule.ts';
import { WEIGHTS } from '../weights.ts';
import { alarmIn, gradeOf, hasFailureLabel } from './grade.ts';
import * as words from './vocabulary.ts';

export type Kind =
  /** Nothing, or only punctuation. */
  | 'blank'
  | 'pass'
  | 'totals'
  /** Names what failed. */
  | 'title'
  /** Heads a report, by a bullet or number (`caption`) or between rules (`banner`). */
  | 'caption'
  | 'banner'
  /** Opens a traceback whose exception comes last. */
  | 'opener'
  /** Has a grade: a failure, trouble or a warning. */
  | 'message'
  | 'cause'
  /** A line that is marked as part of a failure's explanation. */
  | 'detail'
  | 'value'
  | 'note'
  | 'frame'
  | 'source'
  | 'entry'
  | 'plain';

/** What a line is, judged by its own text alone. */
export interface Traits {
  readonly kind: Kind;
  /** From 0 to 1: how surely it reports a failure. */
  readonly grade: number;
  /** Past any stream prefix. */
  readonly indent: number;
  /** A banner's fill character. */
  readonly fill: string;
  readonly role: Role | undefined;
}

const { grade: GRADE } = WEIGHTS;
const JUDGED_CHARS = 400;

export function traitsOf(line: string, rules: readonly Rule[]): Traits {
  const start = line.length > JUDGED_CHARS ? line.slice(0, JUDGED_CHARS) : line;
  const [prefix = '', wrapperLabel] = words.STREAM_PREFIX.exec(start) ?? [];
  const body = start.slice(prefix.length);
  const [role, rest = body] = roleOf(start, rules) ?? [];
  let [kind, grade] = role === 'verdict' ? (['message', GRADE.label] as const) : judge(body);
  if (kind === 'plain' && wrapperLabel) [kind, grade] = ['message', GRADE.wrapped];
  if (grade < GRADE.label && line.length > JUDGED_CHARS && hasLateFailure(line))
    [kind, grade] = ['message', GRADE.report];
  const fill = kind === 'banner' ? body.trimStart().charAt(0) : '';
  return { kind, grade, indent: indentOf(rest), fill, role };
}

/** The line's role, and what follows the mark that gave it. */
function roleOf(line: string, rules: readonly Rule[]): [Role, string] | undefined {
  for (const rule of rules) {
    for (const { role, match } of rule.lines) if (match.test(line)) return [role, line.replace(match, '')];
  }
  return undefined;
}

/** The first form that fits decides, so that the words of a test's name or of quoted code raise no alarm. */
function judge(body: string): [Kind, number] {
  if (words.SOURCE.test(body)) return ['source', 0];
  if (!/[\w\xc0-\u1fff\u3040-\ud7ff]/.test(body) || /^(?:[_ ]+|\[[A-Z]+\] *)$/.test(body)) return ['blank', 0];
  if (words.MARKED_DETAIL.test(body)) return ['detail', GRADE.label];
  if (words.PASSED.test(body) ? !words.FAILED_TITLE.test(body) : words.EXPECTED_FAILURE.test(body)) return ['pass', 0];
  if (words.FRAME.test(body)) return ['frame', 0];
  if (isTotals(body)) return ['totals', words.FAILING_TOTALS.test(body) ? GRADE.label : 0];
  if (words.CAPTION.test(body)) return ['caption', 0];
  if (words.TRACE_OPENER.test(body)) return ['opener', GRADE.label];
  if (words.CAUSE.test(body)) return ['cause', GRADE.label];
  if (words.BANNER.test(body) && !/^\s*(?:--- FAIL|=== [A-Z]+ {2})/.test(body)) return ['banner', 0];
  if (words.FAILED_TITLE.test(body) && !words.BARE_OUTCOME.test(body)) return ['title', GRADE.label];
  if (words.NOTE.test(body) && !hasFailureLabel(body)) return ['note', 0];
  const grade = gradeOf(body);
  if (grade < GRADE.report && words.VALUE.test(body))
    return ['value', /^\W{0,8}expected\b/i.test(body) ? GRADE.trouble : 0];
  if (grade > 0) return ['message', grade];
  return [words.LOG_ENTRY.test(body) ? 'entry' : 'plain', 0];
}

/** A count of outcomes, unless a failure's message or a test's name merely holds one. */
function isTotals(body: string): boolean {
  const at = body.search(words.TOTALS);
  if (at < 0) return false;
  const before = body.slice(0, at);
  if (/^\W*(?:ERROR|FAIL(?:ED|URE)?|test result: FAILED|Failed!)?\W*$/.test(before)) return true;
  return !words.LEADING_PLACE.test(body) && !words.FAILED_TITLE.test(before) && gradeOf(before) === 0;
}

function hasLateFailure(line: string): boolean {
  const at = alarmIn(line);
  return at >= 0 && gradeOf(line.slice(Math.max(0, at - 80), at + 120)) === GRADE.label;
}

function indentOf(body: string): number {
  let indent = 0;
  for (let at = 0; at < body.length; at += 1) {
    const char = body[at];
    if (char !== ' ' && char !== '\t') break;
    indent += char === ' ' ? 1 : 8;
  }
  return indent;
}
