import * as forms from './vocabulary.ts';

/** How surely a line or a value reports a failure. */
export const GRADE = {
  label: 1, // "error:", "FAIL", an exception; a failed status
  report: 0.85, // trouble after a place or a program's name; "expected … got …"
  tally: 0.7, // a count of errors, a status of 4xx
  trouble: 0.55, // "cannot", "denied" anywhere in prose
  placed: 0.4, // any other "file:line: text"
  wrapped: 0.35, // any other line behind a wrapper's "npm error"
  quietTrouble: 0.32, // trouble in an INFO record
  warning: 0.3,
} as const;

const TROUBLE_FORMS = [forms.TROUBLE, forms.COMPARISON, forms.BAD_HTTP_STATUS, forms.EXIT_STATUS];

/** A failure word in the position of a label, which tools reserve for real failures. */
export function hasFailureLabel(text: string): boolean {
  return (
    forms.FAILURE_LABEL.test(text) ||
    forms.FAILURE_IN_CAPITALS.test(text) ||
    forms.EXCEPTION.test(text) ||
    forms.CRASH.test(text)
  );
}

function hasWarningLabel(text: string): boolean {
  return forms.WARNING.test(text) || forms.WARNING_IN_CAPITALS.test(text);
}

function withoutNegations(text: string): string {
  return text.replace(forms.NEGATION, ' ');
}

/** Trouble told in prose. It weighs more after a place or a program's name, and less in a record marked as routine. */
function gradeOfProse(text: string): number {
  if (!TROUBLE_FORMS.some((form) => form.test(text))) return 0;
  if (forms.QUIET_LEVEL.test(text)) return GRADE.quietTrouble;
  if (forms.MISMATCH.test(text)) return GRADE.report;
  return forms.LEADING_PLACE.test(text) || /^(?:[a-z./][\w./-]{0,60}: |Failed to )/.test(text)
    ? GRADE.report
    : GRADE.trouble;
}

/** How surely a line reports a failure, by where its failure word stands rather than by its presence. */
export function gradeOf(line: string): number {
  const text = withoutNegations(line);
  if (forms.FINDING.test(text)) return GRADE.placed;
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
  for (const pattern of [forms.FAILURE_IN_CAPITALS, /(?:error|exception|fatal|panic)\]?:/i, forms.TROUBLE]) {
    const at = text.search(pattern);
    if (at >= 0) return at;
  }
  return -1;
}
