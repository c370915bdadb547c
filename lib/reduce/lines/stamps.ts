const DATE_TIME = '\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d';
const TIME = `(?:${DATE_TIME}(?:\\.\\d{1,9})?Z|\\d\\d:\\d\\d:\\d\\d)`;
/** Only a runner counts in ten-millionths of a second. */
const RUNNER_STAMP = `\\ufeff?${DATE_TIME}\\.\\d{7}Z ?`;
const AFTER_JOB_AND_STEP = `[^\\t\\n]{1,200}\\t[^\\t\\n]{1,200}\\t${RUNNER_STAMP}`;
const ANY_STAMP = `(?:\\[${TIME}\\]|${TIME})(?: \\d\\d[OE][ +]| |(?=\\r?$))`;
const LEVEL = /^.{0,60}?\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|level)\b/i;
const SHARE_OF_LINES = 0.7;

/**
 * A sticky pattern for the time stamp that a CI runner put on these lines, if one did. A program's own stamps, which
 * come with a log level, stay: when a thing happened is a fact of its log.
 */
export function findStamp(firstLines: readonly string[]): RegExp | undefined {
  const lines = firstLines.filter((line) => line.trim() !== '');
  const leadsMost = (pattern: RegExp): boolean =>
    lines.length > 0 && lines.filter((line) => pattern.test(line)).length >= SHARE_OF_LINES * lines.length;
  const stamp = [RUNNER_STAMP, AFTER_JOB_AND_STEP, ANY_STAMP].find((source) => leadsMost(new RegExp(`^${source}`)));
  return stamp === undefined || (stamp === ANY_STAMP && leadsMost(LEVEL)) ? undefined : new RegExp(stamp, 'my');
}
