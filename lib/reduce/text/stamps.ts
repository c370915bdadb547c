const DATE_TIME = '\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d';
const FRACTION = '(?:\\.\\d{1,9})?';
const ZONED_TIME = `${DATE_TIME}${FRACTION}(?:Z|[+-]\\d\\d:?\\d\\d)`;
const CLOCK = '\\d\\d:\\d\\d:\\d\\d';

/** Only a runner counts in ten-millionths of a second, or follows the time with a stream's number. */
const SEVEN_DIGITS = `\\ufeff?${DATE_TIME}\\.\\d{7}Z ?`;
const RUNNER_STAMPS = [
  SEVEN_DIGITS,
  `[^\\t\\n]{1,200}\\t[^\\t\\n]{1,200}\\t${SEVEN_DIGITS}`,
  `${ZONED_TIME} \\d\\d[OE][ +]`,
];
const ANY_STAMP = `(?:\\[(?:${DATE_TIME}${FRACTION}Z?|${CLOCK})\\](?:[ iWEF]:)?|${ZONED_TIME}|${CLOCK})(?: |(?=\\r?$))`;
const LEVEL = /^.{0,60}?\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|level)\b/i;
const SHARE_OF_LINES = 0.7;

export interface Stamp {
  /** Sticky. */
  readonly pattern: RegExp;
  /** Its form is a CI runner's own. Any other may be data, and is removed only from what turns out to be a log. */
  readonly isRunners: boolean;
}

/** The time stamp that leads these lines. A program's own, which comes with a log level, is a fact and no stamp. */
export function findStamp(firstLines: readonly string[]): Stamp | undefined {
  const lines = firstLines.filter((line) => line.trim() !== '');
  const leadsMost = (pattern: RegExp): boolean =>
    lines.filter((line) => pattern.test(line)).length >= SHARE_OF_LINES * lines.length;
  if (lines.length === 0 || !leadsMost(/\d:\d\d:\d/)) return undefined;
  const source = [...RUNNER_STAMPS, ANY_STAMP].find((candidate) => leadsMost(new RegExp(`^${candidate}`)));
  if (source === undefined || (source === ANY_STAMP && leadsMost(LEVEL))) return undefined;
  return { pattern: new RegExp(source, 'my'), isRunners: source !== ANY_STAMP };
}
