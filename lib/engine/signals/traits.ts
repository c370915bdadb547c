import { alarmIn, GRADE, gradeOf, hasFailureLabel } from './grade.ts';
import { anyOf } from './patterns.ts';
import { ALARM, JUDGED_CHARS, OUTCOME } from './prefilter.ts';
import type { Row, RunnerRole, RunnerRule } from './rules/rule.ts';
import { formsOf } from './rules/tools.ts';
import * as forms from './vocabulary.ts';

/** The model knows a kind by its place here. */
export const KINDS = [
  /** Nothing, or only punctuation. */
  'blank',
  'pass',
  'totals',
  /** Names what failed. */
  'title',
  /** Says that what is named nearby failed, and no more. */
  'outcome',
  /** Heads a report, by a bullet or number (`caption`) or between rules (`banner`). */
  'caption',
  'banner',
  /** Opens a traceback whose exception comes last. */
  'opener',
  /** Has a grade: a failure, trouble or a warning. */
  'message',
  'cause',
  /** A line that is marked as part of a failure's explanation. */
  'detail',
  'value',
  'note',
  'frame',
  'source',
  /** A record of a running program's log, with no grade. */
  'entry',
  'plain',
] as const;
export type Kind = (typeof KINDS)[number];

interface Judgement {
  readonly kind: Kind;
  /** From 0 to 1: how surely it reports a failure. */
  readonly grade: number;
}

/** What a line is, judged by its own text alone. */
export interface Traits extends Judgement {
  /** A wrapper's label leads it. */
  readonly hasPrefix: boolean;
  /** Past any stream prefix. */
  readonly indent: number;
  /** A banner's fill character. */
  readonly fill: string;
  readonly role: RunnerRole | undefined;
  /** It has a grade and starts with a file and line, as a compiler's or linter's diagnostic does. */
  readonly isPlaced: boolean;
  /** It has a grade and starts with a time or a level, as a record of a running program does. */
  readonly isLogged: boolean;
}

/** A tool's own forms need no word from the lists, so they get past the prefilter by themselves. */
const TOOL_FORM = anyOf(
  formsOf('failure', 'warning', 'finding', 'title', 'pass', 'expected-failure', 'opener', 'note', 'totals'),
);

/** V8 compiles a pattern twice, first for its interpreter, unless the first text that it sees is this long. */
const COMPILING_CHARS = 1000;
// biome-ignore format: a plain list
const USUAL_FORMS = [
  TOOL_FORM, forms.STREAM_PREFIX, forms.SOURCE, forms.BLANK, forms.ANNOUNCEMENT, forms.MARKED_DETAIL, forms.PROGRESS_DOTS,
  forms.PASSED, forms.EXPECTED_FAILURE, forms.FRAME, forms.TOTALS, forms.CAPTION, forms.TRACE_OPENER, forms.CAUSE,
  forms.BANNER, forms.BARE_OUTCOME, forms.FAILED_TITLE, forms.NOTE, forms.LEADING_PLACE, forms.VALUE, forms.LOG_ENTRY,
  forms.FINDING, forms.FAILURE_LABEL, forms.FAILURE_IN_CAPITALS, forms.EXCEPTION, forms.CRASH, forms.WARNING,
  forms.WARNING_IN_CAPITALS, forms.TROUBLE, forms.COMPARISON, forms.BAD_HTTP_STATUS, forms.EXIT_STATUS,
];

/** Has the patterns that nearly every log needs compiled only once, which saves a twentieth of a short run. */
export function compileForms(input: string): void {
  if (input.length < COMPILING_CHARS) return;
  for (const form of USUAL_FORMS.splice(0)) form.test(input.slice(0, COMPILING_CHARS));
}

const as = (kind: Kind, grade = 0): Judgement => ({ kind, grade });

/** `hits` are the prefilter's, and only spare the line patterns that could not match. */
export function traitsOf(line: string, hits: number, rules: readonly RunnerRule[]): Traits {
  const start = line.length > JUDGED_CHARS ? line.slice(0, JUDGED_CHARS) : line;
  const prefix = forms.STREAM_PREFIX.exec(start);
  const row = rowFor(start, rules);
  const body = row ? '' : start.slice(prefix?.[0].length);

  let judged = row
    ? as(row.role === 'verdict' ? 'message' : 'plain', row.role === 'verdict' ? GRADE.label : 0)
    : judge(body, TOOL_FORM.test(body) ? ALARM | OUTCOME : hits);
  if (prefix?.[1] && judged.kind === 'plain') judged = as('message', GRADE.wrapped);
  else if (prefix?.[1] && judged.grade === GRADE.trouble) judged = as('message', GRADE.report);
  if (!row && judged.grade < GRADE.label && line.length > JUDGED_CHARS && hasLateFailure(line))
    judged = as('message', GRADE.report);
  const { kind, grade } = judged;
  return {
    kind,
    grade,
    hasPrefix: !row && prefix?.[0] !== '',
    indent: indentOf(body) || (grade > 0 ? indentAfterLevel(body) : 0),
    fill: kind === 'banner' ? body.trimStart().charAt(0) : '',
    role: row?.role,
    isPlaced: grade > 0 && forms.LEADING_PLACE.test(body),
    isLogged: grade > 0 && forms.LOG_ENTRY.test(body),
  };
}

function rowFor(line: string, rules: readonly RunnerRule[]): Row<RunnerRole> | undefined {
  for (const rule of rules) for (const row of rule.lines) if (row.match.test(line)) return row;
  return undefined;
}

/** The first form that fits decides, so that the words of a test's name or of quoted code raise no alarm. */
function judge(body: string, hits: number): Judgement {
  const mayAlarm = (hits & ALARM) !== 0;
  if (forms.SOURCE.test(body)) return as('source');
  if (forms.BLANK.test(body)) return as('blank');
  if (forms.ANNOUNCEMENT.test(body)) return as('plain');
  if (forms.MARKED_DETAIL.test(body)) return as('detail', GRADE.label);
  if (forms.PROGRESS_DOTS.test(body) || (hits !== 0 && hasPassed(body, mayAlarm))) return as('pass');
  if (forms.FRAME.test(body)) return as('frame');
  if (hits !== 0 && isTotals(body)) return as('totals', forms.FAILING_TOTALS.test(body) ? GRADE.label : 0);
  if (forms.CAPTION.test(body)) return as('caption');
  if (mayAlarm && forms.TRACE_OPENER.test(body)) return as('opener', GRADE.label);
  if (forms.CAUSE.test(body)) return as('cause', GRADE.label);
  if (forms.BANNER.test(body)) return as('banner');
  if (mayAlarm && forms.BARE_OUTCOME.test(body)) return as('outcome', GRADE.label);
  if (mayAlarm && forms.FAILED_TITLE.test(body)) return as('title', GRADE.label);
  if (hits !== 0 && forms.NOTE.test(body) && !hasFailureLabel(body)) return as('note');
  const grade = (mayAlarm ? gradeOf(body) : 0) || (forms.LEADING_PLACE.test(body) ? GRADE.placed : 0);
  if (grade < GRADE.report && forms.VALUE.test(body))
    return as('value', /^\W{0,8}expected\b/i.test(body) ? GRADE.trouble : 0);
  if (grade > 0) return as('message', grade);
  return as(forms.LOG_ENTRY.test(body) ? 'entry' : 'plain');
}

function hasPassed(body: string, mayAlarm: boolean): boolean {
  if (forms.PASSED.test(body)) return !(mayAlarm && forms.FAILED_TITLE.test(body));
  return forms.EXPECTED_FAILURE.test(body);
}

/** A count of outcomes, unless a failure's message or a test's name merely holds one. */
function isTotals(body: string): boolean {
  const at = body.search(forms.TOTALS);
  if (at < 0) return false;
  const before = body.slice(0, at);
  if (/^\W*(?:ERROR|FAIL(?:ED|URE)?|test result: FAILED|Failed!)?\W*$/.test(before)) return true;
  return !forms.LEADING_PLACE.test(body) && !forms.FAILED_TITLE.test(before) && gradeOf(before) === 0;
}

function hasLateFailure(line: string): boolean {
  const at = alarmIn(line);
  return at >= 0 && gradeOf(line.slice(Math.max(0, at - 80), at + 120)) === GRADE.label;
}

/** A logger that stamps each line of a report keeps the report's indentation after the level, beyond any padding. */
function indentAfterLevel(body: string): number {
  const level = forms.LEVEL_AND_SPACES.exec(body)?.[1] ?? '';
  const extra = level.length - level.trimEnd().length - 1;
  return extra >= 2 ? extra : 0;
}

function indentOf(body: string): number {
  let indent = 0;
  for (let at = 0; at < body.length; at += 1) {
    const code = body.charCodeAt(at);
    if (code !== 32 && code !== 9) break;
    indent += code === 32 ? 1 : 8;
  }
  return indent;
}
