import { WEIGHTS } from '../weights.ts';
import * as words from './vocabulary.ts';

const { grade: GRADE } = WEIGHTS;

const TROUBLE_FORMS = [words.TROUBLE, words.COMPARISON, words.BAD_HTTP_STATUS, words.EXIT_STATUS];

/** A failure word in the position of a label, which tools reserve for real failures. */
export function hasFailureLabel(text: string): boolean {
  return (
    words.ERROR_LABEL.test(text) ||
    words.ERROR_IN_CAPITALS.test(text) ||
    words.ERROR_CODE.test(text) ||
    words.EXCEPTION.test(text) ||
    words.CRASH.test(text)
  );
}

function hasWarningLabel(text: string): boolean {
  return words.WARNING.test(text) || words.WARNING_IN_CAPITALS.test(text);
}

function withoutNegations(text: string): string {
  return text.replace(words.NEGATION, ' ');
}

/** Trouble told in prose. It weighs more after a place or a program's name, and less in a record marked as routine. */
function gradeOfProse(text: string): number {
  if (!TROUBLE_FORMS.some((form) => form.test(text))) return 0;
  if (words.QUIET_LEVEL.test(text)) return GRADE.quietTrouble;
  if (words.MISMATCH.test(text)) return GRADE.report;
  return words.LEADING_PLACE.test(text) || /^(?:[a-z./][\w./-]{0,60}: |Failed to )/.test(text)
    ? GRADE.report
    : GRADE.trouble;
}

/** How surely a line reports a failure, by where its failure word stands rather than by its presence. */
export function gradeOf(line: string): number {
  const text = withoutNegations(line);
  if (words.WARNING_CODE.test(text)) return GRADE.placed;
  const isFailure = hasFailureLabel(text);
  if (isFailure && !isWarningFirst(text)) return GRADE.label;
  return isFailure || hasWarningLabel(text) ? GRADE.warning : gradeOfProse(text);
}

/** In "warning: … error: …" the first label is the line's own. */
function isWarningFirst(text: string): boolean {
  const at = text.search(/warn/i);
  return at >= 0 && hasWarningLabel(text) && !hasFailureLabel(text.slice(0, at + 'warning:'.length));
}

/** Where the part that matters starts in a long line, or -1. */
export function alarmIn(text: string): number {
  for (const pattern of [words.ERROR_IN_CAPITALS, /(?:error|exception|fatal|panic)\]?:/i, words.TROUBLE]) {
    const at = text.search(pattern);
    if (at >= 0) return at;
  }
  return -1;
}
