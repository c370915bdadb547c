const DATE_TIME = '\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d';
const FRACTION = '(?:\\.\\d{1,9})?';
const ZONED_TIME = `${DATE_TIME}${FRACTION}(?:Z|[+-]\\d\\d:?\\d\\d)`;
const CLOCK = '\\d\\d:\\d\\d:\\d\\d';

/** GitHub's runner counts in ten-millionths of a second. So does .NET, so the digits alone prove nothing. */
const SEVEN_DIGITS = `\\ufeff?${DATE_TIME}\\.\\d{7}Z`;
const JOB_AND_STEP = '[^\\t\\n]{1,200}\\t[^\\t\\n]{1,200}\\t';
const WITH_STREAM_NUMBER = `${ZONED_TIME} \\d\\d[OE][ +]`;
const ANY_STAMP = `(?:\\[(?:${DATE_TIME}${FRACTION}Z?|${CLOCK})\\](?:[ iWEF]:)?|${ZONED_TIME}|${CLOCK})(?: |(?=\\r?$))`;
const LEVEL = /^.{0,60}?\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|level)\b/i;
const SHARE_OF_LINES = 0.7;
const LEAST_LINES_A_STEP = 4;

export interface Stamp {
  readonly pattern: RegExp;
  /** Its form is a CI runner's own. Any other may be data. */
  readonly isRunners: boolean;
  /** It may be data, or has columns before it. */
  readonly mayBeShown: boolean;
}

/**
 * The time stamp that leads these lines, which are then judged without it. A program's own, which comes with a log
 * level, is a fact and no stamp. `isRunnerKnown` says that a rule knows the CI runner.
 */
export function findStamp(firstLines: readonly string[], isRunnerKnown: boolean): Stamp | undefined {
  const lines = firstLines.filter((line) => line.trim() !== '');
  const mostMatch = (pattern: RegExp): boolean =>
    lines.filter((line) => pattern.test(line)).length >= SHARE_OF_LINES * lines.length;
  const leadsMost = (source: string): boolean => mostMatch(new RegExp(`^${source}`));
  const stamp = (source: string, isRunners: boolean, mayBeShown: boolean): Stamp => ({
    pattern: new RegExp(`^(?:${source})`),
    isRunners,
    mayBeShown,
  });
  if (lines.length === 0 || !mostMatch(/\d:\d\d:\d/)) return undefined;
  if (isRunnerKnown && leadsMost(SEVEN_DIGITS)) return stamp(`${SEVEN_DIGITS} ?`, true, false);
  // In a table the time is followed by a tab or by nothing, or its rows differ in the columns before it.
  const stepOf = (line: string | undefined): string | undefined => line?.split('\t', 2).join();
  const steps = lines.filter((line, at) => stepOf(line) !== stepOf(lines[at - 1]));
  if (steps.length <= 1 + lines.length / LEAST_LINES_A_STEP && leadsMost(`${JOB_AND_STEP}${SEVEN_DIGITS} `))
    return stamp(`${JOB_AND_STEP}${SEVEN_DIGITS} ?`, true, true);
  if (leadsMost(WITH_STREAM_NUMBER)) return stamp(WITH_STREAM_NUMBER, true, false);
  return leadsMost(ANY_STAMP) && !mostMatch(LEVEL) ? stamp(ANY_STAMP, false, true) : undefined;
}

/** The job's and the step's name in a line's stamp. They stay when the time goes. */
export function columnsBefore(stamp: string): string {
  return stamp === '' ? '' : stamp.slice(0, stamp.lastIndexOf('\t') + 1);
}
