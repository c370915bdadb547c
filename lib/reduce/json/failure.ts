import type { KeyMeaning as Role } from './keys.ts';
import { GRADE } from './weights.ts';

const FAILED_STATE =
  /fail|err(?:or|$|_|image)|fatal|panic|crash|crit|emerg|severe|unhealthy|unavailable|unreachable|denied|reject|refused|timed?[-_ ]?out|abort|broken|invalid|corrupt|back_?off|oom_?kill|evicted|exception|^(?:down|dead|red|alarm|ko|nok)$/i;
const HARMLESS_STATE =
  /^(?:no|not|non|without|zero|0)[-_ ]?(?:err|fail|crit)|^xfail|expected[-_ ]?fail|fail[-_]?(?:over|safe)/i;
const TROUBLED_STATE =
  /warn|degraded|impaired|cancel|rollback|revers|declin|expired|block|stuck|stale|missing|lost|conflict|offline|not[-_ ]?(?:ready|found)|flaky|^(?:high|yellow)$/i;
const NOTHING = /^(?:null|false|0(?:\.0+)?|"(?:|0|none|null|nil|<nil>|ok|no|false|success|n\/a|-|no[-_ ]?errors?)")$/i;

/** A failure word that stands as a label. Strings are read as written, so a line starts after a literal `\n`. */
const LABEL =
  /(?:ERROR|FATAL|FAIL(?:ED|URE)?|PANIC|CRITICAL)(?<!_[A-Z]{4,8}|\b0 [A-Z]{4,8})(?![\w-])|(?:[Ee]rror|Exception|[Ff]atal|panic|Caused by)(?:\[\w{1,12}\]| [A-Z]{1,4}\d{1,6})?:[ \\]|Traceback \(|ERR!|[✗✘✖❌]/g;
const TROUBLE =
  /(?:fail(?:ed|ure)|error|exception|cannot|could not|unable to|refused|denied|timed out|timeout|not found|exceeded|exhausted|unexpected|expected|no such|out of memory|deadlock|killed)(?<!\b(?:0|no) [a-z]{5,9})\b/gi;
const LONGEST_STATE = 48;

/** Grades a scalar as written. `inError` is set under a key such as `errors`. */
export function gradeOf(token: string, role: Role, inError: boolean): number {
  if (role === 'success') return /^"?false"?$/i.test(token) ? GRADE.failure : GRADE.none;
  if (NOTHING.test(token)) return GRADE.none;
  if (token === 'true') return role === 'error' ? GRADE.failure : GRADE.none;
  if (/^"?-?[\d.]{1,20}"?$/.test(token)) return gradeOfNumber(Number(token.replaceAll('"', '')), role);
  if (token[0] !== '"' || role === 'name' || role === 'id' || role === 'place') return GRADE.none;
  if (role === 'error' || (inError && role === 'message')) return GRADE.failure;

  const text = token.slice(1, -1);
  const isState = role === 'status' || role === 'level';
  const isWord = text.length <= LONGEST_STATE && /^[\w:-]+$/.test(text);
  if (isWord || (isState && text.length <= LONGEST_STATE)) return gradeOfState(text, isState);
  if (!isState && role !== 'message') return text.includes(' ') && hasLabel(text) ? GRADE.trouble : GRADE.none;
  if (hasLabel(text)) return GRADE.failure;
  return text.search(TROUBLE) >= 0 ? GRADE.trouble : GRADE.none;
}

function gradeOfState(text: string, isState: boolean): number {
  if (HARMLESS_STATE.test(text)) return GRADE.none;
  if (FAILED_STATE.test(text)) return isState ? GRADE.failure : GRADE.trouble;
  return isState && TROUBLED_STATE.test(text) ? GRADE.trouble : GRADE.none;
}

function gradeOfNumber(value: number, role: Role): number {
  if (role === 'exit') return GRADE.failure;
  if (role === 'error') return GRADE.tally;
  if (role === 'status' && value >= 400 && value < 600) return value >= 500 ? GRADE.failure : GRADE.tally;
  // The levels of pino and bunyan.
  if (role === 'level' && (value === 50 || value === 60)) return GRADE.failure;
  return role === 'level' && value === 40 ? GRADE.trouble : GRADE.none;
}

function hasLabel(text: string): boolean {
  return firstLabelIn(text) >= 0;
}

export function firstLabelIn(text: string): number {
  return text.search(LABEL);
}

/** Where a long string tells of failures: at its labels or, in a message that has none, at its words of trouble. */
export function* failurePlacesIn(text: string, isMessage: boolean): Generator<number> {
  for (const match of text.matchAll(isMessage && !hasLabel(text) ? TROUBLE : LABEL)) yield match.index;
}
